"""Finished rollouts, read back from verifiers' traces. Reading them does not need verifiers."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from certigym.errors import BadInput, located
from certigym.puzzle.episode import Episode
from certigym.tasks import dispatch
from certigym.tasks.rows import MAX_LINE_CHARS
from certigym.tasks.task import Task
from certigym.trainers.verifiers import transcript
from certigym.trainers.verifiers.transcript import Json, Reply

TRACES_FILE = "traces.jsonl"
OUTCOMES = ("solved", "suboptimal", "wrong", "unreadable", "cut_off", "errored")
MISHAPS = {
    "reasoning_only": "had all their text in a reasoning field, which is never graded. If the "
    "answers are there, the server's reasoning parser does not suit this model",
    "too_long": "were refused as too long for the model, and count as cut off",
    "later_turn_failed": "met an error on a later turn, and are graded as they stood",
}
"""What the endpoint can do to rollouts that still have a score, by its name in a trace."""


class Error(NamedTuple):
    message: str
    status_code: int | None = None

    @classmethod
    def of(cls, error: Json) -> Error:
        return cls(f"{error['type']}: {error['message']}", error.get("status_code"))


@dataclass(frozen=True, slots=True, kw_only=True)
class Rollout:
    task: Task
    """Its prompt is the one that was sent."""
    task_key: str
    """The same for the rollouts of one task. An id would not do: a source's rows may share one."""
    player: str
    outcome: str
    """One of `OUTCOMES`."""
    reward: float = 0.0
    replies: Sequence[Reply] = ()
    feedback: Sequence[str] = ()
    """What the player was told after each reply but the last."""
    violation_kinds: Sequence[str] = ()
    output_tokens: int | None = None
    error: Error | None = None
    """Why it has no score."""
    mishaps: Sequence[str] = ()
    """Those of `MISHAPS` that befell it."""
    file: Path | None = None
    """Its file of traces, in which it is number `index`, from 0."""
    index: int = 0

    @classmethod
    def of_episode(cls, task: Task, player: str, episode: Episode, replies: list[str]) -> Rollout:
        """An episode that was played without an endpoint."""
        grade = episode.finish()
        return cls(
            task=task,
            task_key=task.id,
            player=player,
            outcome=grade.status,
            reward=episode.reward,
            replies=[Reply(text, cut_off=False) for text in replies],
            violation_kinds=sorted({violation.kind for violation in grade.violations}),
        )

    @property
    def scored(self) -> bool:
        return self.outcome != "errored"

    @property
    def solved(self) -> bool:
        return self.outcome == "solved"

    @property
    def in_moves(self) -> bool:
        return bool(self.task.scoring.get("max_turns", 1) > 1)

    @property
    def faults(self) -> Sequence[str]:
        """Why it did not solve its task: the kinds of rule that it broke, or else its outcome."""
        if self.solved:
            return ()
        broke_rules = self.outcome != "cut_off" and self.violation_kinds
        return self.violation_kinds if broke_rules else (self.outcome,)

    def replay(self, **reward_options: Any) -> Episode:
        """The finished episode. Any `reward_options` replace those that it was played with."""
        episode = self.moments(**reward_options)[-1]
        episode.finish()
        return episode

    def moments(self, **reward_options: Any) -> list[Episode]:
        """The episode at its start, and after each reply."""
        with located(f"task {self.task.id}"):
            episode = dispatch.play(self.task.instance, **{**self.task.scoring, **reward_options})
            moments = [episode]
            for reply in self.replies:
                if not episode.done:
                    episode = copy(episode)
                    episode.step(*reply)
                    moments.append(episode)
        return moments


def task_of(data: Json) -> Task:
    """The task in what verifiers holds of one."""
    return Task(
        id=data["id"],
        env=data["env"],
        difficulty=data.get("difficulty"),
        prompt=transcript.prompt_messages(data),
        instance=data["instance"],
        scoring=data["play_options"],
    )


def trace_files(path: Path) -> list[Path]:
    """The traces at or under a path, which may be a file of them; none if it holds others."""
    path = Path(os.path.expanduser(path))  # noqa: PTH111 - an unknown user is no error here
    if path.is_dir():
        return sorted(path.rglob(TRACES_FILE))
    if not path.is_file():
        return []
    with path.open("rb") as lines:
        try:
            first = json.loads(lines.readline(MAX_LINE_CHARS))
        except (ValueError, RecursionError):
            return []
    return [path] if isinstance(first, dict) and first.keys() >= {"task", "traces"} else []


def read_rollouts(file: Path) -> Iterator[Rollout]:
    tasks: dict[str, Task] = {}  # one copy for all the rollouts of a task
    with file.open("rb") as lines:
        for index, line in enumerate(line for line in lines if not line.isspace()):
            try:
                yield _rollout(json.loads(line), tasks, file, index)
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                if not line.endswith(b"\n") and isinstance(error, ValueError):
                    return  # still being written, or cut short by a kill
                raise BadInput(
                    f"{file}, rollout {index + 1}: not a trace that this release of certigym "
                    f"wrote ({type(error).__name__}: {error})"
                ) from None


def last_error(episode: Json) -> Error:
    trace = episode["traces"][-1] if episode["traces"] else {}
    return Error.of((trace.get("errors") or episode["errors"])[-1])


def _rollout(episode: Json, tasks: dict[str, Task], file: Path, index: int) -> Rollout:
    key = episode["task"]["hash"]
    if key not in tasks:
        tasks[key] = task_of(episode["task"]["data"])
    trace = episode["traces"][-1] if episode["traces"] else {}
    player = trace["agent"]["config"]["model"] if trace else ""
    known = {"task": tasks[key], "task_key": key, "player": player, "file": file, "index": index}
    if not episode["ok"]:
        return Rollout(**known, outcome="errored", error=last_error(episode))
    info, metrics = trace["info"], trace["metrics"]
    told = [node["message"] for node in trace["nodes"][len(tasks[key].prompt) :]]
    usages = [call.get("usage") for call in trace["calls"] if "error" not in call]
    return Rollout(
        **known,
        outcome="cut_off" if metrics["cut_off"] else info["status"],
        reward=math.fsum(part["score"] * part["weight"] for part in trace["rewards"].values()),
        replies=transcript.replies(trace),
        feedback=[message["content"] for message in told if message["role"] == "user"],
        violation_kinds=sorted(kind for kind, count in info["violations"].items() if count),
        output_tokens=sum(usage["completion_tokens"] for usage in usages) if all(usages) else None,
        mishaps=[name for name in MISHAPS if metrics.get(name) or trace["stop_condition"] == name],
    )
