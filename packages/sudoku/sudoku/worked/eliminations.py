"""Locked candidates and subsets: the techniques that rate a puzzle, with their reasons."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from sudoku.grid import Geometry
from sudoku.worked.board import Board, each_digit, spell
from sudoku.worked.steps import Elimination

LARGEST_SUBSET = 4


def locked_candidates(board: Board, units: Iterable[int]) -> Elimination | None:
    """A digit that one unit must have where it crosses another leaves the rest of that other."""
    candidates = board.candidates
    for unit in units:
        for other, shared, rest, rest_of_other in _crossings(board.geometry)[unit]:
            confined = _union(candidates, shared) & ~_union(candidates, rest)
            if confined and (useful := confined & _union(candidates, rest_of_other)):
                digit = each_digit(useful)[0]
                places = board.cell_names(cell for cell in shared if candidates[cell] & digit)
                return Elimination(
                    f"In {board.unit_name(unit)}, {spell(digit)} fits only {places}, "
                    f"within {board.unit_name(other)}",
                    _present(board, digit, rest_of_other),
                )
    return None


def subset(board: Board, units: Sequence[int]) -> Elimination | None:
    """Pairs first, then triples, then quads."""
    for count in range(2, LARGEST_SUBSET + 1):
        for unit in units:
            # Past half of the blanks, a subset is the complement of a smaller one.
            if board.missing(unit).bit_count() >= 2 * count and (
                found := _naked(board, unit, count) or _hidden(board, unit, count)
            ):
                return found
    return None


def _naked(board: Board, unit: int, count: int) -> Elimination | None:
    blanks = board.blanks(unit)
    for cells, digits in _tight_groups([(cell, board.candidates[cell]) for cell in blanks], count):
        if found := _present(board, digits, [cell for cell in blanks if cell not in cells]):
            claim = f"{board.cell_names(cells)} can only be {spell(digits)}"
            return Elimination(f"In {board.unit_name(unit)}, {claim}", found)
    return None


def _hidden(board: Board, unit: int, count: int) -> Elimination | None:
    blanks, candidates = board.blanks(unit), board.candidates
    places = [
        (digit, sum([1 << cell for cell in blanks if candidates[cell] & digit]))
        for digit in each_digit(board.missing(unit))
    ]
    for group, where in _tight_groups(places, count):
        digits, cells = sum(group), [cell for cell in blanks if where >> cell & 1]
        if found := _present(board, ~digits, cells):
            claim = f"{spell(digits)} fit only {board.cell_names(cells)}"
            return Elimination(f"In {board.unit_name(unit)}, {claim}", found)
    return None


def _tight_groups(
    options: Sequence[tuple[int, int]], count: int
) -> Iterator[tuple[tuple[int, ...], int]]:
    """Groups of `count` things that have just `count` options between them, and those options."""
    groups: list[tuple[tuple[int, ...], int]] = [((), 0)]
    for thing, own in options:
        if own.bit_count() <= count:
            groups += [
                ((*group, thing), shared | own)
                for group, shared in groups
                if len(group) < count and (shared | own).bit_count() <= count
            ]
    return (
        (group, shared) for group, shared in groups if len(group) == count == shared.bit_count()
    )


def _present(board: Board, digits: int, cells: Iterable[int]) -> dict[int, int]:
    return {cell: found for cell in cells if (found := board.candidates[cell] & digits)}


def _union(candidates: Sequence[int], cells: Iterable[int]) -> int:
    digits = 0
    for cell in cells:
        digits |= candidates[cell]
    return digits


@cache
def _crossings(geometry: Geometry) -> list[list[tuple[int, list[int], list[int], list[int]]]]:
    """For each unit, those that share several cells with it: those cells, and the rest of each."""
    units = [set(unit.cells) for unit in geometry.units]
    return [
        [
            (index, sorted(unit & other), sorted(unit - other), sorted(other - unit))
            for index, other in enumerate(units)
            if 1 < len(unit & other) < len(unit)
        ]
        for unit in units
    ]
