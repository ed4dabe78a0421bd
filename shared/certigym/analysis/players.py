"""The scripted players: an environment's lazy policies, and three that every puzzle has."""

from collections.abc import Iterable, Mapping
from typing import Any

from certigym.puzzle.seeding import Rng
from certigym.puzzle.spec import AnyPuzzle
from certigym.tasks.task import Job, Task

EVAL_PLAYERS = ("optimal", "greedy", "random")
MODEL_PREFIX = "scripted/"


def lazy_replies(puzzle: AnyPuzzle, instance: Any, prompt: str) -> dict[str, str]:
    """The reply of every lazy policy that applies to the task."""
    replies = {name: policy(instance, Rng(prompt)) for name, policy in puzzle.policies.items()}
    applying = {name: reply for name, reply in replies.items() if reply is not None}
    return {"empty": "", "echo": prompt, **applying}


def eval_replies(job: Job) -> tuple[Task, dict[str, str]]:
    task, puzzle = job.make(), job.puzzle
    lazy = lazy_replies(puzzle, puzzle.parse(task.instance), task.prompt[-1]["content"])
    replies = (
        puzzle.solve(task.instance).reply,
        lazy[puzzle.greedy or "empty"],
        lazy.get("random", ""),
    )
    return task, dict(zip(EVAL_PLAYERS, replies, strict=True))


class Script:
    """Prepared replies, looked up by a request's prompt and model name."""

    def __init__(self, prepared: Iterable[tuple[Task, Mapping[str, str]]]) -> None:
        self._by_prompt = {task.prompt[-1]["content"]: replies for task, replies in prepared}

    def reply(self, request: Mapping[str, Any]) -> str:
        contents = (message["content"] for message in request["messages"])
        prompt = next(content for content in contents if content in self._by_prompt)
        return self._by_prompt[prompt][request["model"].removeprefix(MODEL_PREFIX)]
