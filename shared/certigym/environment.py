"""A stream of tasks with options, and the public functions derived from it."""

from __future__ import annotations

import itertools
import logging
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from certigym.errors import BadInput
from certigym.generation import GeneratedJob
from certigym.options import Options
from certigym.puzzle import AnyPuzzle, OptionsT, Puzzle
from certigym.rows import STANDARD_INPUT
from certigym.sources import stored_jobs
from certigym.task import Job, Task
from certigym.validation import confirm

if TYPE_CHECKING:
    import datasets
    import verifiers.v1 as vf

R = TypeVar("R")

VERIFIERS_CLASSES = ("Env", "Harness", "Taskset", "TasksetConfig")

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Environment(Generic[OptionsT]):
    name: str
    summary: str
    options: type[OptionsT]
    stream: Callable[[OptionsT], Iterator[Job]]
    """The endless generated tasks from `seed_offset` on."""
    puzzle: AnyPuzzle | None = None
    """None for an environment that draws on others."""

    @staticmethod
    def of(puzzle: Puzzle[Any, OptionsT, Any], summary: str) -> Environment[OptionsT]:
        def stream(options: OptionsT) -> Iterator[Job]:
            return (GeneratedJob(puzzle, options, i) for i in itertools.count(options.seed_offset))

        return Environment(puzzle.name, summary, puzzle.options, stream, puzzle)

    @property
    def module(self) -> str:
        return self.name.replace("-", "_")

    def jobs(self, options: OptionsT) -> Iterator[Job]:
        """The tasks that the options ask for, in order but not yet made."""
        jobs: Iterator[Job] = (
            stored_jobs(self.puzzle, options, options.source)
            if options.source
            else self.stream(options)
        )
        if (count := options.count()) is not None:
            jobs = _exactly(jobs, count, options)
        return iter(sorted(jobs, key=_stated_difficulty)) if options.curriculum else jobs

    def map(
        self, function: Callable[[Job], R], options: OptionsT, *, ray: str | None = None
    ) -> Generator[R, None, None]:
        from certigym.parallel import ordered_map

        return ordered_map(
            function, self.jobs(options), total=options.count(), workers=options.workers, ray=ray
        )

    def tasks(self, options: OptionsT) -> Generator[Task, None, None]:
        return self.map(make_task, options)

    def load_environment(self, num_examples: int | None = None, **options: Any) -> vf.Env[Any]:
        """A verifiers environment whose `.taskset` iterates the tasks."""
        from certigym.adapter.classes import load_environment

        env = load_environment(self, _with_count(options, num_examples))
        parsed = env.taskset.options  # type: ignore[attr-defined]
        if parsed.source not in (None, STANDARD_INPUT):
            next(stored_jobs(self.puzzle, parsed, parsed.source))  # refuse a bad file now
        return env

    def load_dataset(self, num_examples: int | None = None, **options: Any) -> datasets.Dataset:
        """The tasks, with columns `id`, `env`, `difficulty`, `prompt` and `instance`."""
        parsed = self.options.parse(_with_count(options, num_examples))
        if parsed.is_endless():
            raise BadInput("num_examples: a dataset cannot be endless; give a count")
        warn_if_rewards_are_lost(parsed)
        from certigym.dataset import to_dataset

        return to_dataset(self.tasks(parsed))

    def verifiers_class(self, name: str) -> Any:
        """A package's `__getattr__`: verifiers is imported only when one of these is asked for."""
        if name not in VERIFIERS_CLASSES:
            raise AttributeError(f"module {self.module!r} has no attribute {name!r}")
        from certigym.adapter.classes import classes_for

        return classes_for(self)[name]


def make_task(job: Job) -> Task:
    task = job.make()
    if job.options.cross_check:
        confirm(task)
    return task


def make_with_options(job: Job) -> tuple[Task, Options]:
    """The options too, because each entry of a mix has its own."""
    return make_task(job), job.options


def warn_if_rewards_are_lost(options: Options) -> None:
    if options.changes_reward():
        logger.warning(
            "rows hold tasks only: give reward options and max_attempts to whatever grades them"
        )


def _with_count(options: dict[str, Any], num_examples: int | None) -> dict[str, Any]:
    return options if num_examples is None else {"num_examples": num_examples, **options}


def _exactly(jobs: Iterator[Job], count: int, options: Options) -> Iterator[Job]:
    for taken in range(count):
        job = next(jobs, None)
        if job is None:
            raise BadInput(f"num_examples is {count}, but {options.source} has only {taken} tasks")
        yield job


def _stated_difficulty(job: Job) -> float:
    if (difficulty := job.difficulty) is None:
        raise BadInput(f"{job.origin}: field difficulty: curriculum needs one to order by")
    return difficulty
