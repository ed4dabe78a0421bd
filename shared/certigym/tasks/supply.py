"""An environment's tasks: from its options to jobs, and from jobs to tasks."""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from certigym.errors import BadInput
from certigym.puzzle.options import MAX_CURRICULUM, Options
from certigym.puzzle.spec import AnyPuzzle
from certigym.tasks.adaptive import MAX_AHEAD
from certigym.tasks.config import Config, OptionGroups
from certigym.tasks.generation import Entry
from certigym.tasks.lookahead import Lookahead
from certigym.tasks.task import Job, Task, make_task

R = TypeVar("R")


@dataclass(frozen=True, eq=False, kw_only=True)
class Supply:
    name: str
    summary: str
    groups: OptionGroups
    entries: Callable[[Config], Sequence[Entry]]
    """The puzzles that it draws on, each with its own options. Raises `BadInput`."""
    stream: Callable[[Config, int], Iterator[Job]]
    """Every job from the given index on, whatever the count."""
    puzzle: AnyPuzzle | None = None
    """None for an environment that draws on others."""

    @property
    def module(self) -> str:
        return self.name.replace("-", "_")

    def configure(self, given: Mapping[str, Any]) -> Config:
        """Sort flat options into their groups, and refuse any that cannot be served."""
        config = self.groups.parse(given)
        for entry in self.entries(config):
            entry.config.turns.require_allowed(entry.puzzle)
            if entry.config.turns.max_turns > 1:
                entry.config.tasks.check_moves()
        return config

    def may_carry_scoring(self, config: Config) -> bool:
        """Whether some task may have reward or turn options; a source's rows may bring theirs."""
        configs = [config, *(entry.config for entry in self.entries(config))]
        return any(one.scoring or one.tasks.source for one in configs)

    def jobs(self, config: Config) -> Iterator[Job]:
        """The tasks that the options ask for, in order but not yet made."""
        options = config.tasks
        if options.adaptive:
            from certigym.tasks.adaptive.jobs import adaptive_jobs

            def stream(further: int) -> Iterator[Job]:
                return self.stream(config, options.seed_offset + further)

            return adaptive_jobs(options.adaptive, self.entries(config), stream)
        jobs = self.stream(config, options.seed_offset)
        if (count := options.count()) is not None:
            jobs = _exactly(jobs, count, options)
        return _easiest_first(jobs) if options.curriculum else jobs

    def map(
        self, function: Callable[[Job], R], config: Config, *, ray: str | None = None
    ) -> Generator[R, None, None]:
        return _map(function, self.jobs(config), config, ray)

    def map_on_demand(
        self, function: Callable[[Job], R], config: Config
    ) -> Iterator[Callable[[], R]]:
        """Like `map`, but a result is made only if it, or one a little before it, is called for."""
        return Lookahead(function, self.jobs(config), partial(_map, config=config))

    def tasks(self, config: Config) -> Generator[Task, None, None]:
        return self.map(make_task, config)


def _map(
    function: Callable[[Job], R], jobs: Iterable[Job], config: Config, ray: str | None = None
) -> Generator[R, None, None]:
    from certigym.tasks.workers import ordered_map

    return ordered_map(
        function,
        jobs,
        total=config.tasks.count(),
        workers=config.work.workers,
        ray=ray,
        max_ahead=MAX_AHEAD if config.tasks.adaptive else None,
    )


def _exactly(jobs: Iterator[Job], count: int, options: Options) -> Iterator[Job]:
    for taken in range(count):
        job = next(jobs, None)
        if job is None:
            raise BadInput(f"num_examples is {count}, but {options.source} has only {taken} tasks")
        yield job


def _easiest_first(jobs: Iterator[Job]) -> Iterator[Job]:
    held = list(islice(jobs, MAX_CURRICULUM + 1))
    if len(held) > MAX_CURRICULUM:
        raise BadInput(f"curriculum can order at most {MAX_CURRICULUM:,} tasks; give num_examples")
    return iter(sorted(held, key=_stated_difficulty))


def _stated_difficulty(job: Job) -> float:
    if (difficulty := job.difficulty) is None:
        raise BadInput(f"{job.origin}: field difficulty: curriculum needs one to order by")
    return difficulty
