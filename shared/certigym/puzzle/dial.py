"""The difficulty dial, and quantities that follow it."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence

MIN_DIFFICULTY = -1.0
MAX_DIFFICULTY = 3.0
STANDARD_RANGE = (0.0, 1.0)
WHOLE_DIAL = (MIN_DIFFICULTY, MAX_DIFFICULTY)
BANDS = {"on-ramp": (-1.0, 0.0), "standard": (0.0, 1.0), "hard": (1.0, 2.0), "frontier": (2.0, 3.0)}
DECIMALS = 4
"""A difficulty is rounded to this many, so that it can be written down and given again."""


class Dial:
    """A quantity given at some difficulties: straight between them, and flat beyond the ends."""

    def __init__(self, stops: Mapping[float, float]) -> None:
        self._difficulties = sorted(stops)
        self._values = [stops[difficulty] for difficulty in self._difficulties]

    def at(self, difficulty: float) -> float:
        return _interpolate(difficulty, self._difficulties, self._values)

    def whole(self, difficulty: float) -> int:
        return round(self.at(difficulty))

    def difficulty_of(self, value: float) -> float:
        """The first difficulty at which a quantity that never falls reaches `value`."""
        return round(float(_interpolate(value, self._values, self._difficulties)), DECIMALS)


def _interpolate(x: float, xs: Sequence[float], ys: Sequence[float]) -> float:
    right = bisect_left(xs, x)
    if right == 0:
        return ys[0]
    if right == len(xs):
        return ys[-1]
    share = (x - xs[right - 1]) / (xs[right] - xs[right - 1])
    return ys[right - 1] + (ys[right] - ys[right - 1]) * share
