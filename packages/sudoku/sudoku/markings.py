"""Cages, thermometers and arrows: what a variant sudoku draws on its grid."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Final, Literal, get_args

Variant = Literal["killer", "thermo", "arrow"]
VARIANTS: Final[tuple[Variant, ...]] = get_args(Variant)


@dataclass(frozen=True, slots=True)
class Marking:
    """One cage, thermometer or arrow, on cells numbered row by row from 0."""

    variant: Variant
    cells: tuple[int, ...]
    total: int = 0
    """A cage's sum."""

    def is_kept(self, numbers: Sequence[int]) -> bool:
        """Whether a grid, given as one number a cell, keeps this marking's rule."""
        digits = [numbers[cell] for cell in self.cells]
        if self.variant == "killer":
            return sum(digits) == self.total and len(set(digits)) == len(digits)
        if self.variant == "thermo":
            return all(lower < higher for lower, higher in pairwise(digits))
        return digits[0] == sum(digits[1:])


def variants_of(markings: Iterable[Marking]) -> tuple[Variant, ...]:
    used = {marking.variant for marking in markings}
    return tuple(variant for variant in VARIANTS if variant in used)
