"""What each difficulty asks for, and the difficulty of a given puzzle."""

import math
from dataclasses import dataclass
from statistics import fmean
from typing import Final

from certigym import Dial
from certigym.puzzle.seeding import Rng
from sudoku import engine
from sudoku.grid import BLANK, BY_SIZE
from sudoku.model import Sudoku, Technique
from sudoku.symmetry import rearrangement


@dataclass(frozen=True, slots=True)
class Scale:
    """How the dial works on one size of grid."""

    singles_end: float
    """The last difficulty at which singles suffice."""
    singles_blanks: Dial
    """The blanks, from the foot of the on-ramp to `singles_end`."""
    most_blanks: int
    """The most that digging reaches in reasonable time."""
    clue_caps: tuple[int, ...]
    """Generate mode, at evenly spaced difficulties from 0 to 2."""
    pinned_digits: int
    """Generate mode. Too few to fix a solution, so the pins alone are never an answer."""


SINGLES_END: Final = 0.5
SUBSETS_START: Final = 0.65
TRIAL_START: Final = 0.8
BANK_SIZE: Final = 9
BANK_GUESSES: Final = (5.5, 37)
"""Roughly the mean guesses just above difficulty 1, and at 2."""

SCALES: Final = {
    4: Scale(1.0, Dial({-1: 1, 0: 6, 1: 12}), 12, (16, 9, 6, 5, 4), 3),  # singles solve every 4x4
    6: Scale(SINGLES_END, Dial({-1: 1, -0.5: 5, 0: 15, 0.5: 26}), 28, (36, 16, 12, 10, 9), 7),
    9: Scale(
        SINGLES_END, Dial({-1: 1, -0.75: 3, -0.5: 8, 0: 35, 0.5: 54}), 60, (81, 45, 30, 25, 22), 14
    ),
    16: Scale(
        SINGLES_END,
        Dial({-1: 1, -0.75: 5, -0.5: 20, 0: 110, 0.5: 140}),
        164,
        (256, 160, 125, 105, 96),
        40,
    ),
}
NAMED_RANGES: Final = {"easy": (0.0, SINGLES_END), "hard": (TRIAL_START, 1.0)}

_VIEWS = [rearrangement(BY_SIZE[BANK_SIZE], Rng(f"view {number}")) for number in range(4)]
"""A solver's luck depends on the order of the cells, so guesses are averaged over a few."""
_VIEW_BUDGET = 500
_SHARE_TO_SOLVE = 0.7
"""How far into a proof of uniqueness the solution turns up, as measured on the bank."""


def technique_at(difficulty: float, size: int) -> Technique:
    if min(difficulty, 1) <= SCALES[size].singles_end:
        return "singles"
    if difficulty < SUBSETS_START:
        return "locked_candidates"
    return "subsets" if difficulty < TRIAL_START else "trial"


def singles_blanks_at(difficulty: float, size: int) -> int:
    return SCALES[size].singles_blanks.whole(difficulty)


def clue_cap_at(difficulty: float, size: int) -> int:
    return Dial({step / 2: cap for step, cap in enumerate(SCALES[size].clue_caps)}).whole(
        difficulty
    )


def difficulty_of_blanks(blanks: int, size: int) -> float:
    """Where a puzzle of singles with this many blanks lies."""
    return SCALES[size].singles_blanks.difficulty_of(blanks)


def difficulty_of(sudoku: Sudoku) -> float:
    """Where on the dial a rated puzzle would be made; the middle of its band where that is flat."""
    size = sudoku.geometry.size
    if sudoku.technique == "singles":
        return difficulty_of_blanks(sudoku.puzzle.count(BLANK), size)
    if sudoku.technique == "locked_candidates":
        return round((SINGLES_END + SUBSETS_START) / 2, 4)
    if sudoku.technique == "subsets":
        return round((SUBSETS_START + TRIAL_START) / 2, 4)
    fewest, most = BANK_GUESSES
    if size != BANK_SIZE or (guesses := _expected_guesses(sudoku.puzzle)) < fewest:
        return round((TRIAL_START + 1) / 2, 4)
    return round(1 + _clamped(math.log(guesses / fewest, most / fewest)), 4)


def _expected_guesses(puzzle: str) -> float:
    """From the guesses that prove it unique, which vary far less than those that solve it."""
    proofs = [engine.census(view(puzzle), _VIEW_BUDGET).guesses for view in _VIEWS]
    return _SHARE_TO_SOLVE * fmean(proofs)


def _clamped(share: float) -> float:
    return min(max(share, 0.0), 1.0)
