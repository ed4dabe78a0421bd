"""What the outcomes so far say about a model's ability: a posterior on a grid, with drift.

A rollout succeeds with probability `floor + (1 - floor) * sigmoid(slope * (ability - difficulty))`.
Ability is thus the difficulty at which the model solves half of what guessing leaves. Each outcome
is weighed at its own task's difficulty, so one that arrives late cannot make the level overshoot.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from certigym.puzzle.dial import MAX_DIFFICULTY, MIN_DIFFICULTY

STEP = 0.025
ABILITIES = np.arange(MIN_DIFFICULTY - 0.5, MAX_DIFFICULTY + 0.5 + STEP / 2, STEP)
SLOPES = np.array([3.0, 9.0])[:, None]
FLOORS = np.array([0.01, 0.2, 0.5])[:, None, None]
"""Guessing that the puzzle does not declare is found from the outcomes."""
FLOOR_PRIOR = np.array([0.9, 0.09, 0.01])[:, None, None]
SLIP = 0.02
"""The share of the easiest tasks that a model still fails."""

DRIFT = 0.006
"""The standard deviation of the change in ability from one task to the next."""
JUMP = 1e-4
"""The chance, for each task, that the model has changed altogether, as after a collapse."""
OUTSIDE = 0.02
"""How likely an ability outside the range is thought to be, beside one inside it."""
EASY_FIRST = 1.5
"""Before any outcome, a level this much harder is 1/e as likely. Easy tasks are cheap to try."""

_SHAPE = (len(FLOORS), len(SLOPES), len(ABILITIES))


class Belief:
    def __init__(self, low: float, high: float, weights: Sequence[float] = ()) -> None:
        """About a model that is taught from `low` to `high`; without `weights`, a new one."""
        inside = abs(ABILITIES - (low + high) / 2) <= (high - low) / 2 + STEP
        anywhere = np.ones(_SHAPE) * FLOOR_PRIOR * np.where(inside, 1, OUTSIDE)
        self._jumps = JUMP * anywhere / anywhere.sum()
        start = (
            np.reshape(weights, _SHAPE) if weights else anywhere * np.exp(-ABILITIES / EASY_FIRST)
        )
        self._weights = start / start.sum()
        self._cumulative: NDArray[np.float64] | None = None

    def weights(self) -> list[float]:
        return [float(f"{weight:.4g}") for weight in self._weights.ravel().tolist()]

    def drift(self) -> None:
        """Let one task's time pass."""
        weights = self._weights
        flow = (DRIFT / STEP) ** 2 / 2 * (weights[..., 1:] - weights[..., :-1])
        weights[..., :-1] += flow
        weights[..., 1:] -= flow
        weights += self._jumps

    def observe(self, difficulty: float, blind_rate: float, solved: float, failed: float) -> None:
        """Weigh one task's rollouts. The counts may be fractions."""
        floor = np.maximum(FLOORS, blind_rate)
        skill = (1 - SLIP) / (1 + np.exp(SLOPES * (difficulty - ABILITIES)))
        chance = floor + (1 - floor) * skill
        self._weights *= np.exp(solved * np.log(chance) + failed * np.log1p(-chance))
        self._weights /= self._weights.sum()
        self._cumulative = None

    def quantile(self, share: float) -> float:
        """The ability that the model is below with this probability."""
        if self._cumulative is None:
            self._cumulative = self._weights.sum(axis=(0, 1)).cumsum()
        return float(np.interp(share, self._cumulative, ABILITIES)) + STEP / 2
