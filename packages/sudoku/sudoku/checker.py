"""Judge a filled grid, or a written puzzle. No violation depends on the stored solution."""

from collections.abc import Iterator

from certigym.errors import Unreadable, WrongInstance
from certigym.puzzle.verdict import Verdict, Violation
from certigym.text import listing
from sudoku import engine
from sudoku.grid import BLANK, Geometry, changed_clues, clue_count
from sudoku.model import Sudoku, broken_pins
from sudoku.reader import Answer, read

GRADING_GUESSES = 10_000
"""The work allowed to the uniqueness check. A clock would make the reward depend on the machine."""

_NOT_UNIQUE = {
    "none": Violation("no_solution", "The puzzle has no solution."),
    "several": Violation("several_solutions", "The puzzle has more than one solution."),
    "unknown": Violation(
        "undecided", f"{GRADING_GUESSES:,} guesses did not show that the puzzle has one solution."
    ),
}
VIOLATION_KINDS = (
    "repeat",
    "changed_clue",
    "broken_pin",
    "too_many_clues",
    *(violation.kind for violation in _NOT_UNIQUE.values()),
)


def read_grid(sudoku: Sudoku, text: str) -> Answer:
    geometry = sudoku.geometry
    answer = read(text, geometry)
    if sudoku.pins is None and BLANK in answer.grid:
        blank = geometry.names[answer.grid.index(BLANK)]
        raise Unreadable(f"The grid is unfinished: {blank} is blank.")
    return answer


def judge(sudoku: Sudoku, answer: Answer) -> Verdict:
    if sudoku.pins is None or sudoku.max_clues is None:
        return _check_solution(sudoku, answer.grid)
    return _check_puzzle(answer.grid, sudoku.pins, sudoku.max_clues, sudoku.geometry)


def _check_solution(sudoku: Sudoku, grid: str) -> Verdict:
    geometry = sudoku.geometry
    found = []
    if grid != sudoku.solution:
        if changed := changed_clues(sudoku.puzzle, grid):
            found.append(_not_kept("changed_clue", "clues", changed, sudoku.puzzle, geometry))
        found += _repeats(grid, geometry)
        if not found:
            raise WrongInstance(f"the puzzle has a second solution, {grid}")
    return Verdict.of(found)


def _check_puzzle(grid: str, pins: str, max_clues: int, geometry: Geometry) -> Verdict:
    found = []
    if broken := broken_pins(pins, grid):
        found.append(_not_kept("broken_pin", "cells of the pattern", broken, pins, geometry))
    if (clues := clue_count(grid)) > max_clues:
        message = f"The puzzle has {clues} clues, but may have at most {max_clues}."
        found.append(Violation("too_many_clues", message))
    found += _repeats(grid, geometry)
    if not found and (solutions := engine.census(grid, GRADING_GUESSES).solutions) != "one":
        found.append(_NOT_UNIQUE[solutions])
    return Verdict.of(found)


def _not_kept(kind: str, what: str, cells: list[int], given: str, geometry: Geometry) -> Violation:
    names = geometry.names
    asked = [f"{names[at]} must be {'blank' if given[at] == BLANK else given[at]}" for at in cells]
    message = f"Some {what} are changed: {listing(asked)}."
    return Violation(kind, message, tuple([names[cell] for cell in cells]))


def _repeats(grid: str, geometry: Geometry) -> Iterator[Violation]:
    names = geometry.names
    for unit in geometry.units:
        held = "".join(unit.pick(grid)).replace(BLANK, "")
        if len(digits := set(held)) < len(held):
            repeated = sorted([digit for digit in digits if held.count(digit) > 1])
            cells = tuple([names[cell] for cell in unit.cells if grid[cell] in repeated])
            yield Violation("repeat", f"{unit.name} repeats {listing(repeated)}.", cells)
