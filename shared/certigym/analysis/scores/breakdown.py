"""Scores of the parts of a run: by difficulty, by trait, and by puzzle and named band."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from certigym.analysis.bands import Band, band_at, named_band_at
from certigym.analysis.runs.traces import Rollout
from certigym.analysis.scores.facts import Facts
from certigym.analysis.scores.score import Score, score
from certigym.analysis.statistics import Interval, grouped, wilson
from certigym.puzzle.dial import BANDS


@dataclass(frozen=True)
class Overall:
    """One score for several puzzles and bands: the mean solve rate of the cells that they make."""

    score: float | None
    """None unless every cell has a scored rollout."""
    interval: Interval | None
    bounds: Interval
    """What errored rollouts leave open, as in `Score.solve_bounds`."""
    cells: dict[str, dict[str, Score]]
    """By puzzle, then by named band."""


def by_difficulty(rollouts: Sequence[Rollout], facts: Facts) -> dict[Band, Score]:
    parts = defaultdict(list)
    for rollout in rollouts:
        if rollout.task.difficulty is not None:
            parts[band_at(rollout.task.difficulty)].append(rollout)
    return {band: score(parts[band], facts) for band in sorted(parts)}


def by_trait(rollouts: Sequence[Rollout], facts: Facts) -> dict[str, dict[str, Score]]:
    parts = defaultdict(list)
    for rollout in rollouts:
        for trait_and_label in facts[rollout.task_key].labels.items():
            parts[trait_and_label].append(rollout)
    scores: dict[str, dict[str, Score]] = {}
    for trait, label in sorted(parts):
        scores.setdefault(trait, {})[label] = score(parts[trait, label], facts)
    return scores


def overall(rollouts: Sequence[Rollout], facts: Facts) -> Overall | None:
    """None unless every task has a difficulty, and they span several puzzles and named bands."""
    if any(rollout.task.difficulty is None for rollout in rollouts):
        return None
    parts = grouped(rollouts, lambda one: (one.task.env, named_band_at(one.task.difficulty or 0)))
    envs, bands = {env for env, _ in parts}, {band for _, band in parts}
    if len(envs) < 2 or len(bands) < 2:
        return None
    cells = {
        env: {band: score(parts[env, band], facts) for band in BANDS if (env, band) in parts}
        for env in sorted(envs)
    }
    scores = [cell for row in cells.values() for cell in row.values()]
    low, high = map(fmean, zip(*(cell.solve_bounds for cell in scores), strict=True))
    rates = [cell.solve_rate for cell in scores if cell.solve_rate is not None]
    if len(rates) < len(scores):
        return Overall(None, None, (low, high), cells)
    # Cells count equally, so a small one is noisier than its share of the tasks suggests.
    effective_tasks = len(scores) ** 2 / sum(1 / cell.tasks for cell in scores)
    return Overall(fmean(rates), wilson(fmean(rates), effective_tasks), (low, high), cells)
