"""CP-SAT's opinion of a sudoku. It shares no code with the solver, not even the grid's geometry."""

from __future__ import annotations

import time
from math import isqrt
from typing import TYPE_CHECKING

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
    model, cells = _rules(sudoku.puzzle)

    first = cpsat.search(model, deadline - time.monotonic(), **PARAMETERS)
    if first.result == "timeout":
        return CrossCheck("unchecked", "CP-SAT ran out of time before it found a solution")
    if first.result == "infeasible":
        return CrossCheck("disagreed", "the puzzle has no solution")
    values = [first.solver.value(cell) for cell in cells]
    solution = "".join(DIGITS[value] for value in values)

    model.add_forbidden_assignments(cells, [values])
    second = cpsat.search(model, deadline - time.monotonic(), **PARAMETERS)
    if second.result == "solved":
        other = "".join(DIGITS[second.solver.value(cell)] for cell in cells)
        return CrossCheck("disagreed", f"the puzzle has several solutions: {solution} and {other}")
    if sudoku.solution not in (None, solution):
        return CrossCheck("disagreed", f"CP-SAT finds {solution}, not {sudoku.solution}")
    if second.result == "timeout":
        return CrossCheck("unchecked", "CP-SAT ran out of time before it refuted a second solution")
    return CrossCheck("agreed", refutations=1)


def _witness_fault(sudoku: Sudoku) -> str | None:
    if sudoku.pins is None or sudoku.max_clues is None:
        return None
    if any(pin not in ("?", cell) for pin, cell in zip(sudoku.pins, sudoku.puzzle, strict=True)):
        return "the witness breaks a pin"
    if (clues := sum(cell in DIGITS for cell in sudoku.puzzle)) > sudoku.max_clues:
        return f"the witness has {clues} clues, but the cap is {sudoku.max_clues}"
    return None


def _rules(puzzle: str) -> tuple[CpModel, list[IntVar]]:
    """The model and its cells, row by row; a cell's value is an index into `DIGITS`."""
    size = isqrt(len(puzzle))
    height, width = BOX_SHAPES[size]
    model = cpsat.new_model()
    cells = [
        model.new_constant(DIGITS.index(clue))
        if clue in DIGITS
        else model.new_int_var(0, size - 1, "")
        for clue in puzzle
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
    return model, cells
