"""The tasks that a calibration plays in each band."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from certigym.analysis.bands import BAND_WIDTH, Band, band_at
from certigym.puzzle.dial import BANDS, WHOLE_DIAL
from certigym.puzzle.options import ENDLESS, Options
from certigym.tasks import registry
from certigym.tasks.config import Config
from certigym.tasks.generation import Entry
from certigym.tasks.supply import Supply

TASKS_PER_BAND = 20
RANGE_OPTIONS = {"min_difficulty", "max_difficulty"}


@dataclass(frozen=True)
class BandSample:
    """One band of one puzzle's generated tasks, or all of a source."""

    environment: Supply
    config: Config
    name: str | None
    """What to report it under, if not its tasks' own puzzles."""

    @property
    def label(self) -> str:
        return f"{self.name or self.environment.name} {Band(*self.config.difficulty_range)}"

    def blind_rate(self, difficulty: float | None) -> float:
        """What guessing usually solves of such tasks. That is not known for a source."""
        puzzle, options = self.environment.puzzle, self.config.tasks
        if puzzle is None or difficulty is None or options.source:
            return 0.0
        return puzzle.blind_rate(difficulty, options)

    def place(self, env: str, difficulty: float | None) -> tuple[str, Band]:
        """Where one of its tasks is reported."""
        stated = self.config.tasks.source and difficulty is not None
        band = band_at(difficulty or 0) if stated else Band(*self.config.difficulty_range)
        return self.name or env, band


def samples_of(
    environment: Supply, config: Config, frontier_tasks: int = TASKS_PER_BAND
) -> Iterator[BandSample]:
    """The whole dial, unless the options narrow it. Each entry of a mix keeps its own range.

    The count in `config` is for each band. Without one, a frontier band has `frontier_tasks`.
    """
    if config.tasks.source:
        yield BandSample(environment, config, None)
        return
    entries, count = environment.entries(config), config.tasks.requested()
    for entry in entries:
        own, options = registry.environment(entry.puzzle.name), entry.config.tasks
        name = None if _alone_of_its_kind(entry, entries) else entry.name
        given = _without(entry, set(options.COUNT_OPTIONS)) | {
            "seed_offset": config.tasks.seed_offset,
            "workers": config.work.workers,
        }
        if options.source:
            yield BandSample(own, own.configure(given | {"num_examples": count or ENDLESS}), name)
            continue
        for band in _bands(options):
            in_frontier = band.min_difficulty >= BANDS["frontier"][0]
            tasks = count or (frontier_tasks if in_frontier else TASKS_PER_BAND)
            in_band = own.configure(given | band._asdict() | {"num_examples": tasks})
            yield BandSample(own, in_band, name)


def _bands(options: Options) -> list[Band]:
    if options.bounds_difficulty():
        low, high = options.difficulty_range()
    else:
        low, high = (options.span() or WHOLE_DIAL)[:2]
    inner = range(math.floor(low / BAND_WIDTH) + 1, math.ceil(high / BAND_WIDTH))
    return [Band(*ends) for ends in pairwise([low, *(step * BAND_WIDTH for step in inner), high])]


def _alone_of_its_kind(entry: Entry, entries: Sequence[Entry]) -> bool:
    """Entries of one puzzle that differ only in their range and seed lie on one curve."""
    shaping = [
        _without(one, RANGE_OPTIONS | {"seed"}) for one in entries if one.puzzle is entry.puzzle
    ]
    return all(options == shaping[0] for options in shaping)


def _without(entry: Entry, names: set[str]) -> dict[str, Any]:
    return {name: value for name, value in entry.config.given().items() if name not in names}
