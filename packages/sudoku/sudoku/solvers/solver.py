"""Solve any puzzle, and prove that it has no other solution."""

from math import comb

from certigym.errors import Unproved, Unsolvable
from sudoku.checker import GRADING_GUESSES
from sudoku.model import Sudoku
from sudoku.prompt import reply_for
from sudoku.solvers import engine

LONGEST_SECONDS = 86_400


def solve(sudoku: Sudoku, time_limit: float) -> tuple[Sudoku, str]:
    puzzle = sudoku.puzzle
    budget = int(min(time_limit, LONGEST_SECONDS) * 1e6 / _microseconds_per_guess(sudoku))
    if sudoku.pins is not None:
        # The puzzle is the reply, so grading too must be able to prove it unique.
        solution = _only_solution(sudoku, min(budget, GRADING_GUESSES))
        return sudoku.model_copy(update={"solution": solution}), reply_for(puzzle)
    solution = _only_solution(sudoku, budget)
    technique = None if sudoku.is_variant else engine.technique(puzzle)
    truth = {"solution": solution, "technique": technique}
    return sudoku.model_copy(update=truth), reply_for(solution)


def _microseconds_per_guess(sudoku: Sudoku) -> float:
    """Turns a time limit into work, at a pace that a slow machine keeps."""
    cells, size = len(sudoku.puzzle), sudoku.geometry.size
    if not sudoku.is_variant:
        return cells
    digit_sets = sum(comb(size, len(cage.cells)) for cage in sudoku.cages or ()) / size
    marked = sum(len(marking.cells) for marking in sudoku.markings)
    return (cells + marked + digit_sets) * size / 160


def _only_solution(sudoku: Sudoku, budget: int) -> str:
    census = engine.count_solutions(sudoku, budget)
    if census.solutions == "none":
        raise Unsolvable("the puzzle has no solution")
    if census.solutions == "several":
        raise Unsolvable("the puzzle has several solutions")
    if census.solutions == "unknown":
        raise Unproved(f"{budget:,} guesses did not show whether the puzzle has one solution")
    return census.solution
