"""Stretches of the difficulty dial."""

import math
from typing import NamedTuple

from certigym.puzzle.dial import BANDS, STANDARD_RANGE

BAND_WIDTH = 0.25


class Band(NamedTuple):
    min_difficulty: float
    max_difficulty: float

    def __str__(self) -> str:
        low, high = self
        return f"{low:g}" if low == high else f"{low:g} to {high:g}"


def band_at(difficulty: float) -> Band:
    """The narrow band that holds a difficulty. It lies within that difficulty's named band."""
    start = math.floor(difficulty / BAND_WIDTH) * BAND_WIDTH
    ends_named_band = any(difficulty == high > STANDARD_RANGE[0] for _, high in BANDS.values())
    if ends_named_band:
        start -= BAND_WIDTH
    return Band(start, start + BAND_WIDTH)


def named_band_at(difficulty: float) -> str:
    """0 and 1 are both standard, as in the default range; 2 is hard."""
    start = band_at(difficulty).min_difficulty
    return next(name for name, (low, high) in BANDS.items() if low <= start < high)
