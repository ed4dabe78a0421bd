"""Which split a sudoku belongs to, by a form that no symmetry or relabelling changes.

A puzzle to solve goes by the family of its solution. The kernel steers a full grid into a family
before it digs, so an eval task costs little more than a train task. A puzzle to write goes by how
its pinned digits are spread, since the witness is no part of the task.
"""

from collections.abc import Iterable
from functools import cache

from certigym.puzzle.seeding import Split, split_of
from sudoku.grid import BLANK, Geometry
from sudoku.model import FREE, Sudoku
from sudoku.solvers import engine

BUDGET = 1_000_000
"""Guesses to find the solution of a puzzle that comes without one."""


def split_key(sudoku: Sudoku) -> str:
    if sudoku.pins is None:
        return solution_key(sudoku.solution or engine.count_solutions(sudoku, BUDGET).solution)
    pinned = [cell for cell, pin in enumerate(sudoku.pins) if pin not in (FREE, BLANK)]
    return spread_key(pinned, sudoku.geometry)


def solution_key(solution: str) -> str:
    return _family_key(engine.family(solution))


@cache
def families_of(split: Split) -> int:
    """A bit for each family of solutions that serves this split."""
    families = range(engine.FAMILIES)
    return sum(1 << family for family in families if split_of(_family_key(family)) == split)


def spread_key(cells: Iterable[int], geometry: Geometry) -> str:
    """How many of the cells each line and each box holds, in an order that no symmetry changes.

    A 4x4 has too few such spreads to split, so its cells are taken as they stand.
    """
    size = geometry.size
    if size == 4:
        return str(sorted(cells))
    # Boxes count from 128, which keeps them apart from lines when the counts are sorted.
    start = int.from_bytes(bytes([128]) * size, "little") << 16 * size
    counts = sum(map(_unit_counters(geometry).__getitem__, cells), start)
    return bytes(sorted(counts.to_bytes(3 * size, "little"))).hex()


@cache
def _unit_counters(geometry: Geometry) -> list[int]:
    """For each cell, a number with a byte for each unit, so that a sum counts cells by unit."""
    units = list(enumerate(geometry.units))
    return [
        sum(1 << 8 * number for number, unit in units if cell in unit.cells)
        for cell in range(geometry.cells)
    ]


def _family_key(family: int) -> str:
    return f"family of grids {family}"
