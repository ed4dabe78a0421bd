"""A variant's rules as the tables that its kernel reads.

A generator searches dozens of times under nearly the same rules, so each row is laid out once.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, chain, combinations, pairwise

import numpy as np

from sudoku.grid import BY_CELLS, Geometry, to_numbers, to_text
from sudoku.markings import Marking
from sudoku.variants import kernel

_KINDS = {"killer": kernel.CAGE, "thermo": kernel.THERMO, "arrow": kernel.ARROW}
_NO_SETS = (0, 0)


def search(
    puzzle: str, markings: Sequence[Marking], budget: int, likely: str
) -> tuple[int, str, int]:
    """The solutions, up to two (or GAVE_UP); the last one found; and the guesses made."""
    geometry = BY_CELLS[len(puzzle)]
    size = geometry.size
    rows = [
        *_unit_rows(geometry),
        *[_marking_row(marking, size) for marking in markings],
        *filter(None, _leftover_rows(markings, geometry)),
    ]
    rules = np.frombuffer(bytearray().join(rows), np.int64).reshape(len(rows), -1)
    grid, (digit_sets, _) = to_numbers(likely), _digit_sets(size)
    found, guesses = kernel.search(size, to_numbers(puzzle), rules, digit_sets, grid, budget)
    return found, to_text(grid), guesses


def _row(kind: int, cells: Sequence[int], sets: tuple[int, int], size: int) -> bytes:
    padding = [0] * (size + 1 - len(cells))
    return array("q", [kind, len(cells), *sets, *cells, *padding]).tobytes()


@cache
def _unit_rows(geometry: Geometry) -> list[bytes]:
    return [_row(kernel.UNIT, unit.cells, _NO_SETS, geometry.size) for unit in geometry.units]


@lru_cache(maxsize=1024)
def _marking_row(marking: Marking, size: int) -> bytes:
    _, places = _digit_sets(size)
    sets = places.get((len(marking.cells), marking.total), _NO_SETS)  # a line's total is 0
    return _row(_KINDS[marking.variant], marking.cells, sets, size)


def _leftover_rows(markings: Sequence[Marking], geometry: Geometry) -> Iterator[bytes]:
    inside: defaultdict[int, list[Marking]] = defaultdict(list)
    for marking in markings:
        if marking.variant == "killer":
            for unit in _units_around(marking.cells, geometry):
                inside[unit].append(marking)
    return (_leftover_row(unit, tuple(inside[unit]), geometry) for unit in sorted(inside))


@lru_cache(maxsize=1024)
def _units_around(cells: tuple[int, ...], geometry: Geometry) -> list[int]:
    held = set(cells)
    return [number for number, unit in enumerate(geometry.units) if held.issubset(unit.cells)]


@lru_cache(maxsize=1024)
def _leftover_row(unit: int, cages: Sequence[Marking], geometry: Geometry) -> bytes:
    """What the cages inside a row, column or box leave of it is a cage too, of a known sum."""
    size = geometry.size
    left, total = set(geometry.units[unit].cells), size * (size + 1) // 2
    for cage in cages:
        if left.issuperset(cage.cells):
            left.difference_update(cage.cells)
            total -= cage.total
    return _marking_row(Marking("killer", tuple(sorted(left)), total), size) if left else b""


@cache
def _digit_sets(size: int) -> tuple[kernel.Ints, dict[tuple[int, int], tuple[int, int]]]:
    """Every set of digits, and where those of each length and sum start and stop."""
    groups = defaultdict(list)
    for length in range(1, size + 1):
        for digits in combinations(range(1, size + 1), length):
            groups[length, sum(digits)].append(sum(1 << digit for digit in digits))
    places = pairwise(accumulate(map(len, groups.values()), initial=0))
    every = np.fromiter(chain.from_iterable(groups.values()), np.int64)
    return every, dict(zip(groups, places, strict=True))
