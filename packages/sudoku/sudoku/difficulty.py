"""What each difficulty asks for, and the difficulty of a given puzzle."""

import math
from dataclasses import dataclass
from typing import Final

from certigym import Dial
from certigym.puzzle.seeding import Rng
from sudoku.grid import BLANK
from sudoku.markings import Variant
from sudoku.model import Sudoku, Technique
from sudoku.solvers import engine

THERMO_CELLS: Final = Dial({2.5: 5, 3: 4})
ARROW_CELLS: Final = Dial({2.5: 4, 3: 3})
"""The longest lines. A long one all but fixes its digits, which is where a model starts."""


@dataclass(frozen=True, slots=True)
class Scale:
    """How the dial works on one size of grid."""

    singles_end: float
    """The last difficulty at which singles suffice."""
    singles_blanks: Dial
    """The blanks, from the foot of the on-ramp to `singles_end`."""
    most_blanks: int
    """The most that digging reaches in reasonable time."""
    clue_cap: Dial
    """Generate mode. From 0 up it is tight enough that clues spread blindly seldom do."""
    pinned_digits: int
    """Generate mode. Too few to fix a solution, so the pins alone are never an answer."""


@dataclass(frozen=True, slots=True)
class VariantScale:
    """How the dial works for variants on one size of grid."""

    blanks: Dial
    """As far as uniqueness allows, and never fewer than four for each variant."""
    budget_bits: Dial
    """The proof of uniqueness may take 2 ** this - 1 guesses."""
    cage_cells: Dial
    """The largest cage. A large one says less about each of its cells."""

    def longest(self, difficulty: float) -> dict[Variant, int]:
        return {
            "killer": self.cage_cells.whole(difficulty),
            "thermo": THERMO_CELLS.whole(difficulty),
            "arrow": ARROW_CELLS.whole(difficulty),
        }


SINGLES_END: Final = 0.5
SUBSETS_START: Final = 0.65
TRIAL_START: Final = 0.8
BANK_SIZE: Final = 9
BANK_ODDS: Final = Dial({1: 10, 1.25: 15, 1.5: 22, 1.75: 35, 2: 66})
"""Blind guessing solves the bank's median puzzle one time in this many."""
PLAIN_END: Final = 2.0
"""Above this, every puzzle is a variant."""

SCALES: Final = {
    4: Scale(
        singles_end=1.0,  # singles solve every 4x4
        singles_blanks=Dial({-1: 1, 0: 6, 1: 12}),
        most_blanks=12,
        clue_cap=Dial({-1: 16, -0.5: 8, 0: 4}),  # no 4x4 has fewer clues
        pinned_digits=3,
    ),
    6: Scale(
        singles_end=SINGLES_END,
        singles_blanks=Dial({-1: 1, -0.5: 5, 0: 15, SINGLES_END: 26}),
        most_blanks=28,
        clue_cap=Dial({-1: 36, -0.5: 17, 0: 11, 2: 9}),
        pinned_digits=7,
    ),
    9: Scale(
        singles_end=SINGLES_END,
        singles_blanks=Dial({-1: 1, -0.75: 3, -0.5: 8, 0: 35, SINGLES_END: 54}),
        most_blanks=60,
        clue_cap=Dial({-1: 81, -0.5: 45, 0: 31, 1: 26, 2: 22}),
        pinned_digits=14,
    ),
    16: Scale(
        singles_end=SINGLES_END,
        singles_blanks=Dial({-1: 1, -0.75: 5, -0.5: 20, 0: 110, SINGLES_END: 140}),
        most_blanks=164,
        clue_cap=Dial({-1: 256, -0.5: 160, 0: 122, 1: 108, 2: 96}),
        pinned_digits=40,
    ),
}
VARIANT_SCALES: Final = {
    4: VariantScale(
        blanks=Dial({-1: 4, 0: 12, 2: 14, 3: 16}),
        budget_bits=Dial({1: 0, 3: 4}),
        cage_cells=Dial({0: 2, 3: 4}),
    ),
    6: VariantScale(
        blanks=Dial({-1: 4, 0: 22, 1: 27, 2: 31, 3: 36}),
        budget_bits=Dial({SINGLES_END: 0, 2: 3, 3: 8}),
        cage_cells=Dial({0: 3, 3: 5}),
    ),
    9: VariantScale(
        blanks=Dial({-1: 4, -0.5: 16, 0: 48, 1: 60, 2: 68, 2.9: 81}),
        budget_bits=Dial({SINGLES_END: 0, 2: 5, 2.5: 10.5, 3: 14.75}),
        cage_cells=Dial({0: 3, 2.5: 5, 3: 6}),
    ),
}
NAMED_RANGES: Final = {"easy": (0.0, SINGLES_END), "hard": (TRIAL_START, 1.0)}

_LUCK_RUNS = 64


def technique_at(difficulty: float, size: int) -> Technique:
    if min(difficulty, 1) <= SCALES[size].singles_end:
        return "singles"
    if difficulty < SUBSETS_START:
        return "locked_candidates"
    return "subsets" if difficulty < TRIAL_START else "trial"


def singles_blanks_at(difficulty: float, size: int) -> int:
    return SCALES[size].singles_blanks.whole(difficulty)


def difficulty_of_blanks(blanks: int, size: int) -> float:
    """Where a puzzle of singles with this many blanks lies."""
    return SCALES[size].singles_blanks.difficulty_of(blanks)


def difficulty_of(sudoku: Sudoku) -> float:
    """Where on the dial a solved plain puzzle lies; the middle of its band where that is flat."""
    size = sudoku.geometry.size
    if sudoku.technique == "singles":
        return difficulty_of_blanks(sudoku.puzzle.count(BLANK), size)
    if sudoku.technique == "locked_candidates":
        return round((SINGLES_END + SUBSETS_START) / 2, 4)
    if sudoku.technique == "subsets":
        return round((SUBSETS_START + TRIAL_START) / 2, 4)
    if size == BANK_SIZE and sudoku.solution:
        luck = engine.luck(engine.Filled(sudoku.puzzle, sudoku.solution), _LUCK_RUNS, Rng("luck"))
        if luck * BANK_ODDS.at(1) < 1:
            return BANK_ODDS.difficulty_of(1 / luck if luck else math.inf)
    return round((TRIAL_START + 1) / 2, 4)
