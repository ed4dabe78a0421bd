"""Lazy ways to fill in a puzzle. Each returns a grid."""

from functools import cache

from certigym.puzzle.seeding import Rng
from sudoku.grid import BLANK, Geometry
from sudoku.model import Sudoku
from sudoku.policies.sheet import fill
from sudoku.solvers import engine
from sudoku.solvers.engine import Filled

COMPLETION_TRIES = 20


def constant(sudoku: Sudoku, rng: Rng) -> str:
    return memorised(sudoku.geometry).solution


def ones(sudoku: Sudoku, rng: Rng) -> str:
    return "1" * len(sudoku.puzzle)


def clues_plus_ones(sudoku: Sudoku, rng: Rng) -> str:
    return sudoku.puzzle.replace(BLANK, "1")


def clues_plus_noise(sudoku: Sudoku, rng: Rng) -> str:
    symbols = sudoku.geometry.symbols
    return "".join(rng.choice(symbols) if clue == BLANK else clue for clue in sudoku.puzzle)


def commonest_missing(sudoku: Sudoku, rng: Rng) -> str:
    return sudoku.puzzle.replace(BLANK, min(sudoku.geometry.symbols, key=sudoku.puzzle.count))


def shuffled_rows(sudoku: Sudoku, rng: Rng) -> str:
    """Each row takes the digits that it lacks, in a random order."""
    cells = []
    for row in sudoku.geometry.rows(sudoku.puzzle):
        missing = rng.shuffled(digit for digit in sudoku.geometry.symbols if digit not in row)
        cells += [missing.pop() if clue == BLANK else clue for clue in row]
    return "".join(cells)


def guessed_rows(sudoku: Sudoku, rng: Rng) -> str:
    """The wins of `shuffled_rows` that are luck: it is noise where rows alone leave no choice."""
    must_guess = any(row.count(BLANK) > 1 for row in sudoku.geometry.rows(sudoku.puzzle))
    return (shuffled_rows if must_guess else clues_plus_noise)(sudoku, rng)


def singles(sudoku: Sudoku, rng: Rng) -> str:
    return fill(sudoku.puzzle)


def singles_and_guesses(sudoku: Sudoku, rng: Rng) -> str:
    return fill(sudoku.puzzle, rng)


def ignore_variants(sudoku: Sudoku, rng: Rng) -> str | None:
    return any_completion(sudoku.puzzle, rng) if sudoku.is_variant else None


def any_completion(grid: str, rng: Rng) -> str:
    """Some full grid that keeps these clues and the plain rules; a poor fill if none turns up."""
    tries = (engine.dig(grid, rng, blanks=0) for _ in range(COMPLETION_TRIES))
    return next((filled.solution for filled in tries if filled), None) or fill(grid)


@cache
def memorised(geometry: Geometry) -> Filled:
    """One puzzle and its solution, the same whatever the task."""
    rng = Rng("memorised")
    while (filled := engine.dig(geometry.empty, rng)) is None:
        pass
    return filled
