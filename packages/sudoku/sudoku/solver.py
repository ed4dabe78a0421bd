"""Solve any puzzle, and prove that it has no other solution."""

from certigym.errors import Unproved, Unsolvable
from sudoku import engine
from sudoku.checker import GRADING_GUESSES
from sudoku.engine import Census
from sudoku.model import Sudoku
from sudoku.prompt import reply_for

CELL_GUESSES_A_SECOND = 1_000_000
"""Turns a time limit into work, at a pace that a slow machine keeps. A guess costs by the cell."""
LONGEST_SECONDS = 86_400


def solve(sudoku: Sudoku, time_limit: float) -> tuple[Sudoku, str]:
    if sudoku.pins is None:
        solved, _ = rated(sudoku, time_limit)
        return solved, reply_for(solved.solution or "")
    solution = _unique(sudoku.puzzle, min(_budget(sudoku, time_limit), GRADING_GUESSES)).solution
    return sudoku.model_copy(update={"solution": solution}), reply_for(sudoku.puzzle)


def rated(sudoku: Sudoku, time_limit: float) -> tuple[Sudoku, Census]:
    """The instance with its true solution and technique, and the search that proved them."""
    census = _unique(sudoku.puzzle, _budget(sudoku, time_limit))
    truth = {"solution": census.solution, "technique": engine.technique(sudoku.puzzle)}
    return sudoku.model_copy(update=truth), census


def _budget(sudoku: Sudoku, time_limit: float) -> int:
    return int(min(time_limit, LONGEST_SECONDS) * CELL_GUESSES_A_SECOND / len(sudoku.puzzle))


def _unique(puzzle: str, budget: int) -> Census:
    census = engine.census(puzzle, budget)
    if census.solutions == "none":
        raise Unsolvable("the puzzle has no solution")
    if census.solutions == "several":
        raise Unsolvable("the puzzle has several solutions")
    if census.solutions == "unknown":
        raise Unproved(f"{budget:,} guesses did not show whether the puzzle has one solution")
    return census
