"""Judge a grid, whole or in part, or a written puzzle. No violation reads the solution."""

from collections.abc import Iterator
from itertools import pairwise

from certigym.errors import WrongInstance
from certigym.puzzle.verdict import Verdict, Violation
from certigym.text import listing
from sudoku.grid import BLANK, SYMBOLS, Geometry, changed_clues, clue_count, to_numbers
from sudoku.model import Line, Sudoku, broken_pins
from sudoku.reader import Answer
from sudoku.solvers import engine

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
    "cage_repeat",
    "cage_sum",
    "thermo_order",
    "arrow_sum",
    "broken_pin",
    "too_many_clues",
    *(violation.kind for violation in _NOT_UNIQUE.values()),
)


def judge(sudoku: Sudoku, answer: Answer) -> Verdict:
    if sudoku.pins is not None and sudoku.max_clues is not None:
        return _check_puzzle(answer.grid, sudoku.pins, sudoku.max_clues, sudoku.geometry)
    if answer.grid == sudoku.solution:
        return Verdict("solved")
    if not (found := broken_rules(sudoku, answer.grid)):
        raise WrongInstance(f"the puzzle has a second solution, {answer.grid}")
    return Verdict.of(found)


def broken_rules(sudoku: Sudoku, grid: str) -> list[Violation]:
    """The rules that the digits of a grid break, whether or not it still has blanks."""
    geometry = sudoku.geometry
    found = []
    if changed := changed_clues(sudoku.puzzle, grid):
        found.append(_not_kept("changed_clue", "clues", changed, sudoku.puzzle, geometry))
    found += _repeats(grid, geometry)
    numbers = to_numbers(grid)
    for marking in sudoku.markings:
        names = tuple([geometry.names[cell] for cell in marking.cells])
        digits = [numbers[cell] for cell in marking.cells]
        if marking.variant == "killer":
            found += _cage_faults(names, digits, marking.total)
        elif marking.variant == "thermo":
            found += _thermo_faults(names, digits)
        else:
            found += _arrow_faults(names, digits)
    return found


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


def _cage_faults(names: Line, digits: list[int], total: int) -> Iterator[Violation]:
    """Here and below, a blank is the digit 0."""
    if repeated := sorted({digit for digit in digits if digit and digits.count(digit) > 1}):
        symbols = listing([SYMBOLS[digit - 1] for digit in repeated])
        cells = tuple([name for name, d in zip(names, digits, strict=True) if d in repeated])
        yield Violation("cage_repeat", f"The cage of {listing(names)} repeats {symbols}.", cells)
    if made := _wrong_sum(digits, total):
        yield Violation("cage_sum", f"The cage of {listing(names)} {made}, not {total}.", names)


def _thermo_faults(names: Line, digits: list[int]) -> Iterator[Violation]:
    placed = [(name, digit) for name, digit in zip(names, digits, strict=True) if digit]
    for (earlier, low), (later, high) in pairwise(placed):
        if low >= high:
            message = (
                f"The thermometer from {names[0]} to {names[-1]} does not rise: "
                f"{earlier} is {SYMBOLS[low - 1]} and {later} is {SYMBOLS[high - 1]}."
            )
            yield Violation("thermo_order", message, (earlier, later))


def _arrow_faults(names: Line, digits: list[int]) -> Iterator[Violation]:
    first, *rest = digits
    if first and (made := _wrong_sum(rest, first)):
        message = (
            f"The rest of the arrow from {names[0]} to {names[-1]} {made}, "
            f"but {names[0]} is {SYMBOLS[first - 1]}."
        )
        yield Violation("arrow_sum", message, names)


def _wrong_sum(digits: list[int], total: int) -> str | None:
    """What the digits make, if that is over `total`, or under it with no blank left."""
    made = sum(digits)
    if all(digits):
        return f"sums to {made}" if made != total else None
    return f"already sums to {made}" if made > total else None
