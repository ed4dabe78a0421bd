"""The kernels for grids as text. numba loads on the first call."""

from collections.abc import Sequence
from typing import Final, Literal, NamedTuple, get_args

from certigym.puzzle.seeding import Rng
from sudoku.grid import BY_SIZE, to_numbers, to_text
from sudoku.markings import Marking
from sudoku.model import Sudoku, Technique

TECHNIQUES: tuple[Technique, ...] = get_args(Technique)
"""From easiest to hardest, as the kernel numbers them."""

FAMILIES: Final = 64

_COUNTS: Final = ("none", "one", "several", "unknown")
"""By the number that a kernel returns, which is -1 if it gave up."""
_BOXES = {
    geometry.cells: ((False,) * geometry.box_rows, (False,) * geometry.box_columns)
    for geometry in BY_SIZE.values()
}


class Filled(NamedTuple):
    puzzle: str
    solution: str


class Census(NamedTuple):
    solutions: Literal["none", "one", "several", "unknown"]
    solution: str
    """Meaningful when there is one."""
    guesses: int


def census(puzzle: str, budget: int) -> Census:
    """How many solutions the puzzle has; `unknown` if `budget` guesses do not tell."""
    from sudoku.solvers import kernel

    solution = bytearray(len(puzzle))
    found, made = kernel.solve(_BOXES[len(puzzle)], to_numbers(puzzle), solution, 2, budget)
    return Census(_COUNTS[found], to_text(solution), made)


def count_solutions(sudoku: Sudoku, budget: int) -> Census:
    """The census of a sudoku under all its rules. It does not read the stored solution."""
    if sudoku.is_variant:
        return variant_census(sudoku.puzzle, sudoku.markings, budget)
    return census(sudoku.puzzle, budget)


def variant_census(
    puzzle: str, markings: Sequence[Marking], budget: int, likely: str | None = None
) -> Census:
    """`likely` is a grid to try first. If it is one of several solutions, another is returned."""
    from sudoku.variants import solver

    found, solution, made = solver.search(puzzle, markings, budget, likely or puzzle)
    return Census(_COUNTS[found], solution, made)


def guesses(puzzle: str, budget: int) -> int:
    """The guesses, up to `budget`, that singles and locked candidates need to find a solution."""
    from sudoku.solvers import kernel

    box = _BOXES[len(puzzle)]
    return kernel.solve(box, to_numbers(puzzle), bytearray(len(puzzle)), 1, budget)[1]


def technique(puzzle: str) -> Technique:
    """The hardest technique that a puzzle with one solution needs."""
    from sudoku.solvers import kernel

    return TECHNIQUES[kernel.rate(_BOXES[len(puzzle)], to_numbers(puzzle))]


def family(solution: str) -> int:
    """A number below FAMILIES that no symmetry of a full grid changes, unless it is a 4x4."""
    from sudoku.solvers import kernel

    return kernel.family(_BOXES[len(solution)], to_numbers(solution))


def luck(filled: Filled, runs: int, rng: Rng) -> float:
    """The chance that singles, and a blind guess whenever they run out, solve it in one go."""
    from sudoku.solvers import kernel

    puzzle, solution = map(to_numbers, filled)
    return kernel.luck(_BOXES[len(puzzle)], puzzle, solution, runs, _seed(rng)) / kernel.CERTAIN


def dig(start: str, rng: Rng, blanks: int | None = None, families: int = 0) -> Filled | None:
    """A puzzle with one solution, dug from a random completion of `start`.

    It has `blanks` blanks, or fewer if no more clues could go; by default as many as possible.
    With an empty `start`, `families` may give a bit for each family that the solution may be of.
    None if no completion was found.
    """
    from sudoku.solvers import kernel

    puzzle, solution = to_numbers(start), bytearray(len(start))
    wanted = len(start) if blanks is None else blanks
    # As a signed word, or numba would compile again for the top bit.
    allowed = families - (families >> FAMILIES - 1 << FAMILIES)
    if not kernel.dig(_BOXES[len(start)], puzzle, solution, wanted, allowed, _seed(rng)):
        return None
    return Filled(to_text(puzzle), to_text(solution))


def ease(filled: Filled, wanted: Technique, rng: Rng) -> Filled | None:
    """The puzzle with clues added until it needs exactly this technique, if that can be done."""
    from sudoku.solvers import kernel

    puzzle, solution = to_numbers(filled.puzzle), to_numbers(filled.solution)
    level = TECHNIQUES.index(wanted)
    if not kernel.ease(_BOXES[len(puzzle)], puzzle, solution, level, _seed(rng)):
        return None
    return Filled(to_text(puzzle), filled.solution)


def _seed(rng: Rng) -> int:
    return rng.below(2**53)
