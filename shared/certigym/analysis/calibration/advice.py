"""Which bands a model should train on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from certigym.analysis.bands import Band
from certigym.analysis.scores.score import Score
from certigym.analysis.statistics import exceeds

LEAST_SKILL = 0.1
"""The share of the way from the blind floor to 100% at which a model has something to build on."""
MOST_SOLVED = 0.9
"""Above this, a group of rollouts seldom holds a failure to learn from."""
RISK = 0.05
"""How often luck may pass for skill."""
BAND_RISK = 0.1
"""How often luck may add a band to a stretch of real skill."""


@dataclass(frozen=True)
class Advice:
    message: str
    min_difficulty: float | None = None
    max_difficulty: float | None = None


def advise(scores: Mapping[Band, Score]) -> Advice:
    """The longest stretch of bands where the model beats guessing, but does not always succeed.

    A band must fit however its errored rollouts would have gone.
    """
    stretches: list[list[Band]] = []
    for band in sorted(scores):
        found = scores[band]
        if _beats_guessing([found], BAND_RISK) and found.solve_bounds[1] <= MOST_SOLVED:
            if not stretches or stretches[-1][-1].max_difficulty < band.min_difficulty:
                stretches.append([])
            stretches[-1].append(band)
    # A guesser has a chance at every stretch, so each must meet a share of the risk.
    risk = RISK / (len(scores) * (len(scores) + 1) / 2)
    sure = [bands for bands in stretches if _beats_guessing([scores[b] for b in bands], risk)]
    if not sure:
        return Advice(f"No band fits: {_why_none_fits(list(scores.values()))}.")
    best = max(sure, key=len)
    start, stop = best[0].min_difficulty, max(band.max_difficulty for band in best)
    return Advice(f"Train at min_difficulty={start:g}, max_difficulty={stop:g}.", start, stop)


def _beats_guessing(scores: Sequence[Score], risk: float) -> bool:
    tasks = [found.tasks for found in scores]
    if not all(tasks):
        return False
    rate = fmean([found.solve_bounds[0] for found in scores], tasks)
    floor = fmean([found.blind_floor or 0 for found in scores], tasks)
    return _skilled(rate, floor) and exceeds(rate, floor, sum(tasks), risk)


def _skilled(rate: float, floor: float) -> bool:
    return rate >= floor + LEAST_SKILL * (1 - floor)


def _why_none_fits(scores: Sequence[Score]) -> str:
    if not all(found.trusted for found in scores):
        return "too many rollouts errored to tell"
    rates = [(found.solve_rate or 0, found.blind_floor or 0) for found in scores]
    if all(rate > MOST_SOLVED for rate, _ in rates):
        return f"the model solves over {MOST_SOLVED:.0%} in every band"
    if all(rate < LEAST_SKILL for rate, _ in rates):
        return f"the model solves under {LEAST_SKILL:.0%} in every band"
    if any(rate <= MOST_SOLVED and _skilled(rate, floor) for rate, floor in rates):
        return "the model's lead over the blind floor may be luck; a larger -n would tell"
    if any(rate > MOST_SOLVED for rate, _ in rates):
        return f"the solve rate jumps from over {MOST_SOLVED:.0%} to about the blind floor"
    return "the model does little or no better than blind guessing in every band"
