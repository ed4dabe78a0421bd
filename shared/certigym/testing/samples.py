"""The tasks that the contract is tested on."""

from functools import cache
from typing import Any, ClassVar, NamedTuple

from certigym.environment import Environment, installed
from certigym.puzzle.spec import AnyPuzzle
from certigym.tasks import registry
from certigym.tasks.task import Task

STANDARD_SAMPLES = 16


class Sample(NamedTuple):
    task: Task
    instance: Any
    reply: str
    """The solver's."""

    @property
    def prompt(self) -> str:
        return self.task.prompt[-1]["content"]


class Subject:
    """The puzzle under test."""

    env: str
    """The name of an installed environment."""
    difficulties: ClassVar[tuple[float, ...]] = (-1, -0.8, -0.5, -0.2, 1.2, 2.1)
    """Where to take one more task, beyond those of the standard range."""

    @property
    def environment(self) -> Environment:
        return installed(self.env)

    @property
    def puzzle(self) -> AnyPuzzle:
        return registry.puzzle(self.env)

    @property
    def samples(self) -> list[Sample]:
        """Tasks of the standard range, then one at each of `difficulties`."""
        return _samples(self.env, self.difficulties)

    @property
    def standard_samples(self) -> list[Sample]:
        return self.samples[:STANDARD_SAMPLES]


def make_tasks(env: str, count: int, **options: Any) -> list[Task]:
    supply = registry.environment(env)
    return list(supply.tasks(supply.configure({"num_examples": count, "workers": 1, **options})))


@cache
def _samples(env: str, difficulties: tuple[float, ...]) -> list[Sample]:
    puzzle, tasks = registry.puzzle(env), make_tasks(env, STANDARD_SAMPLES)
    for difficulty in difficulties:
        tasks += make_tasks(env, 1, min_difficulty=difficulty, max_difficulty=difficulty)
    return [
        Sample(task, puzzle.parse(task.instance), puzzle.solve(task.instance).reply)
        for task in tasks
    ]
