"""Difficulty bands, and which of them a model should train on."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import fmean
from typing import Any

from certigym.analysis.results import Point, Rollout, grouped, summarise
from certigym.puzzle.dial import MAX_DIFFICULTY
from certigym.puzzle.options import Options
from certigym.tasks.config import Config
from certigym.tasks.supply import Supply

Band = tuple[float, float]

BAND_WIDTH = 0.25
LEARNABLE = (0.1, 0.9)
"""Solve rates at which a group of rollouts usually holds both a success and a failure."""


@dataclass(frozen=True)
class Advice:
    message: str
    min_difficulty: float | None = None
    max_difficulty: float | None = None


def split_into_bands(environment: Supply, given: Mapping[str, Any]) -> list[Config]:
    """One set of options for each band, from 0 to 2 unless `given` says otherwise."""
    whole = environment.configure(given)
    low, high = whole.difficulty_range
    if whole.tasks.source or low == high or whole.tasks.span():
        return [whole]
    if not whole.tasks.bounds_difficulty():
        high = 2.0
    inner = range(math.floor(low / BAND_WIDTH) + 1, math.ceil(high / BAND_WIDTH))
    edges = [low, *(step * BAND_WIDTH for step in inner), high]
    return [
        environment.configure({**given, "min_difficulty": start, "max_difficulty": stop})
        for start, stop in pairwise(edges)
    ]


def band_of(difficulty: float | None, options: Options) -> Band:
    """The band asked for, unless a source or an entry of a mix put the task elsewhere."""
    low, high = options.difficulty_range()
    if difficulty is None or (low <= difficulty <= high and not options.source):
        return low, high
    start = min(difficulty // BAND_WIDTH * BAND_WIDTH, MAX_DIFFICULTY - BAND_WIDTH)
    return start, start + BAND_WIDTH


def solve_rate_curve(rollouts: Sequence[Rollout]) -> list[Point]:
    """A point for each band that holds a scored rollout."""
    rated = [one for one in rollouts if one.difficulty is not None]
    points = []
    for band in grouped(rated, lambda one: (one.difficulty or 0) // BAND_WIDTH).values():
        summary = summarise(band)
        if summary.solve_rate is not None:
            centre = fmean(one.difficulty or 0 for one in band)
            points.append(Point(centre, summary.solve_rate, summary.solve_interval))
    return sorted(points)


def advise(solve_rates: Sequence[tuple[Band, float]]) -> Advice:
    """The longest run of bands that the model solves sometimes but not always."""
    low, high = LEARNABLE
    runs = [
        [band for band, _ in run]
        for fits, run in groupby(solve_rates, key=lambda rated: low <= rated[1] <= high)
        if fits
    ]
    if runs:
        best = max(runs, key=len)
        start, stop = best[0][0], best[-1][1]
        return Advice(f"Train at min_difficulty={start:g}, max_difficulty={stop:g}.", start, stop)
    if all(rate < low for _, rate in solve_rates):
        return Advice(f"No band fits: the model solves under {low:.0%} in every band.")
    if all(rate > high for _, rate in solve_rates):
        return Advice(f"No band fits: the model solves over {high:.0%} in every band.")
    return Advice(f"No band fits: the solve rate jumps from over {high:.0%} to under {low:.0%}.")
