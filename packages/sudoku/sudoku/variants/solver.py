"""A variant's rules as the tables that its kernel reads."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations

import numpy as np

from sudoku.grid import BY_CELLS, Geometry, to_numbers, to_text
from sudoku.markings import Marking
from sudoku.variants import kernel

_KINDS = {"killer": kernel.CAGE, "thermo": kernel.THERMO, "arrow": kernel.ARROW}


def search(
    puzzle: str, markings: Sequence[Marking], budget: int, likely: str
) -> tuple[int, str, int]:
    """The solutions, up to two (or GAVE_UP); the last one found; and the guesses made."""
    geometry = BY_CELLS[len(puzzle)]
    size = geometry.size
    every = [*markings, *_leftover_cages(markings, geometry)]
    rules = np.zeros((len(geometry.units) + len(every), kernel.CELLS + size + 1), np.int64)
    rows = [[kernel.UNIT, size, 0, 0, *unit.cells] for unit in geometry.units]
    digit_sets: list[int] = []
    for marking in every:
        first, length = len(digit_sets), len(marking.cells)
        if marking.variant == "killer":
            digit_sets += _digit_sets(size, length).get(marking.total, ())
        rows.append([_KINDS[marking.variant], length, first, len(digit_sets), *marking.cells])
    for number, row in enumerate(rows):
        rules[number, : len(row)] = row
    grid = to_numbers(likely)
    found, guesses = kernel.search(
        size, to_numbers(puzzle), rules, np.array(digit_sets, np.int64), grid, budget
    )
    return found, to_text(grid), guesses


def _leftover_cages(markings: Sequence[Marking], geometry: Geometry) -> Iterator[Marking]:
    """What the cages inside a row, column or box leave of it is a cage too, of a known sum."""
    cages = [marking for marking in markings if marking.variant == "killer"]
    for unit in geometry.units:
        left, total = set(unit.cells), geometry.size * (geometry.size + 1) // 2
        for cage in cages:
            if left.issuperset(cage.cells):
                left.difference_update(cage.cells)
                total -= cage.total
        if 0 < len(left) < geometry.size:
            yield Marking("killer", tuple(sorted(left)), total)


@cache
def _digit_sets(size: int, length: int) -> dict[int, list[int]]:
    """For each sum, the sets of `length` different digits that make it."""
    by_sum: dict[int, list[int]] = {}
    for digits in combinations(range(1, size + 1), length):
        by_sum.setdefault(sum(digits), []).append(sum(1 << digit for digit in digits))
    return by_sum
