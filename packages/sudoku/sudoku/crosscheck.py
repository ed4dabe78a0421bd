"""CP-SAT's opinion of a sudoku. It shares no code with the solver, not even the grid's geometry."""

from __future__ import annotations

import time
from itertools import pairwise
from math import isqrt
from typing import TYPE_CHECKING

from certigym.errors import BadInput, Unproved, WrongInstance
from certigym.puzzle import cpsat
from certigym.puzzle.verdict import CrossCheck
from sudoku.model import Sudoku

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, IntVar

DIGITS = "123456789ABCDEFG"
BOX_SHAPES = {4: (2, 2), 6: (2, 3), 9: (3, 3), 16: (4, 4)}
"""Rows and columns of a box, by the size of the grid."""

# On models this small, each of these costs more than it saves.
PARAMETERS = {"cp_model_probing_level": 0, "linearization_level": 0, "symmetry_level": 0}


def cross_check(sudoku: Sudoku, time_limit: float) -> CrossCheck:
    """Solve the puzzle (in generate mode, the witness) afresh and refute any second solution."""
    deadline = time.monotonic() + time_limit
    if fault := _witness_fault(sudoku):
        return CrossCheck("disagreed", fault)
    model, cells = _rules(sudoku)
    if sudoku.solution:
        # A hint only saves time: CP-SAT drops one that breaks a rule.
        for cell, clue, value in zip(cells, sudoku.puzzle, _values(sudoku.solution), strict=True):
            if clue not in DIGITS:
                model.add_hint(cell, value)

    first = cpsat.search(model, deadline - time.monotonic(), **PARAMETERS)
    if first.result == "timeout":
        return CrossCheck("unchecked", "CP-SAT ran out of time before it found a solution")
    if first.result == "infeasible":
        return CrossCheck("disagreed", "the puzzle has no solution")
    solution = _grid(first, cells)

    model.clear_hints()  # type: ignore[no-untyped-call]
    model.add_forbidden_assignments(cells, [_values(solution)])
    second = cpsat.search(model, deadline - time.monotonic(), **PARAMETERS)
    if second.result == "solved":
        other = _grid(second, cells)
        return CrossCheck("disagreed", f"the puzzle has several solutions: {solution} and {other}")
    if sudoku.solution not in (None, solution):
        return CrossCheck("disagreed", f"CP-SAT finds {solution}, not {sudoku.solution}")
    if second.result == "timeout":
        return CrossCheck("unchecked", "CP-SAT ran out of time before it refuted a second solution")
    return CrossCheck("agreed", refutations=1)


def refutation_conflicts(sudoku: Sudoku, time_limit: float, **parameters: float) -> int:
    """The conflicts that one CP-SAT worker needs to show that the stored solution is the only one.

    It runs with CP-SAT's own settings; `**PARAMETERS` gives those of the cross-check.
    """
    if sudoku.solution is None:
        raise BadInput("this sudoku has no stored solution; `solve` fills it in")
    model, cells = _rules(sudoku)
    model.add_forbidden_assignments(cells, [_values(sudoku.solution)])
    search = cpsat.search(model, time_limit, **parameters)
    if search.result == "solved":
        raise WrongInstance(f"the puzzle has another solution, {_grid(search, cells)}")
    if search.result == "timeout":
        raise Unproved("CP-SAT ran out of time before it refuted a second solution")
    return search.solver.num_conflicts


def _witness_fault(sudoku: Sudoku) -> str | None:
    if sudoku.pins is None or sudoku.max_clues is None:
        return None
    if any(pin not in ("?", cell) for pin, cell in zip(sudoku.pins, sudoku.puzzle, strict=True)):
        return "the witness breaks a pin"
    if (clues := sum(cell in DIGITS for cell in sudoku.puzzle)) > sudoku.max_clues:
        return f"the witness has {clues} clues, but the cap is {sudoku.max_clues}"
    return None


def _rules(sudoku: Sudoku) -> tuple[CpModel, list[IntVar]]:
    """The model and its cells, row by row."""
    size = isqrt(len(sudoku.puzzle))
    height, width = BOX_SHAPES[size]
    model = cpsat.new_model()
    cells = [
        model.new_constant(DIGITS.index(clue) + 1)
        if clue in DIGITS
        else model.new_int_var(1, size, "")
        for clue in sudoku.puzzle
    ]
    rows = [cells[start : start + size] for start in range(0, len(cells), size)]
    columns = [cells[start::size] for start in range(size)]
    boxes = [
        [cell for row in rows[top : top + height] for cell in row[left : left + width]]
        for top in range(0, size, height)
        for left in range(0, size, width)
    ]
    for unit in rows + columns + boxes:
        model.add_all_different(unit)

    named = {f"r{r}c{c}": cell for r, row in enumerate(rows, 1) for c, cell in enumerate(row, 1)}
    for cage in sudoku.cages or ():
        model.add_all_different(named[name] for name in cage.cells)
        model.add(sum(named[name] for name in cage.cells) == cage.sum)
    for thermo in sudoku.thermos or ():
        for earlier, later in pairwise(thermo):
            model.add(named[earlier] < named[later])
    for first, *rest in sudoku.arrows or ():
        model.add(named[first] == sum(named[name] for name in rest))
    return model, cells


def _values(grid: str) -> list[int]:
    return [DIGITS.index(digit) + 1 for digit in grid]


def _grid(search: cpsat.Finding, cells: list[IntVar]) -> str:
    return "".join(DIGITS[search.solver.value(cell) - 1] for cell in cells)
