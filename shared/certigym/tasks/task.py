"""A finished task, and the recipe for one."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from certigym.puzzle.episode import Message, move_instructions
from certigym.puzzle.instance import Instance
from certigym.puzzle.spec import AnyPuzzle
from certigym.puzzle.validation import confirm
from certigym.tasks.config import Config


@dataclass(frozen=True, slots=True)
class Task:
    id: str
    env: str
    difficulty: float | None
    """None for a stored task that states none."""
    prompt: list[Message]
    instance: str
    scoring: Mapping[str, Any] = field(default_factory=dict)
    """The reward and turn options that were given, as keywords for `play`."""
    adaptive: str | None = None
    """The folder that is waiting for this task's outcomes."""

    def row(self) -> dict[str, Any]:
        """As in a dataset. `scoring` (JSON text) and `adaptive` are there only if they are set."""
        row = {
            "id": self.id,
            "env": self.env,
            "difficulty": self.difficulty,
            "prompt": self.prompt,
            "instance": self.instance,
        }
        if self.scoring:
            row["scoring"] = json.dumps(self.scoring)
        if self.adaptive:
            row["adaptive"] = self.adaptive
        return row


class Job(Protocol):
    """A task not yet made: cheap to order and to send to another process."""

    @property
    def puzzle(self) -> AnyPuzzle: ...

    @property
    def index(self) -> int:
        """The `seed_offset` at which `config` gives this task first."""

    @property
    def config(self) -> Config:
        """In a mix, that of the task's own entry."""

    @property
    def difficulty(self) -> float | None: ...

    @property
    def origin(self) -> str:
        """Where the task comes from, in words."""

    def make(self) -> Task: ...


def make_task(job: Job) -> Task:
    task = job.make()
    if job.config.work.cross_check:
        confirm(job.puzzle, task.instance, task.id)
    return task


def make_with_config(job: Job) -> tuple[Task, Config]:
    return make_task(job), job.config


def framed(
    prompt: list[Message],
    puzzle: AnyPuzzle,
    instance: Instance,
    system_prompt: str | None,
    max_turns: int,
) -> list[Message]:
    """The prompt as it is sent. A system prompt takes the place of a stored one."""
    if max_turns > 1:
        *earlier, last = prompt
        content = last["content"] + move_instructions(puzzle, instance, max_turns)
        prompt = [*earlier, {"role": last["role"], "content": content}]
    if system_prompt:
        others = [message for message in prompt if message["role"] != "system"]
        prompt = [{"role": "system", "content": system_prompt}, *others]
    return prompt
