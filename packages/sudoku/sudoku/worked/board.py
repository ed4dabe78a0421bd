"""A grid with pencil marks. A digit is one bit, so a set of digits is a number."""

from collections.abc import Iterable, Mapping
from copy import copy
from functools import cache, lru_cache
from typing import Self

from certigym.text import listing
from sudoku.grid import BLANK, SYMBOLS, Geometry

SYMBOL_OF = {0: BLANK} | {1 << index: symbol for index, symbol in enumerate(SYMBOLS)}
DIGIT_OF = {symbol: digit for digit, symbol in SYMBOL_OF.items()}


class Board:
    """Units go by their index in `Geometry.units`, where the rows come first."""

    def __init__(self, geometry: Geometry, puzzle: str) -> None:
        self.geometry = geometry
        self.all_digits = (1 << geometry.size) - 1
        self.units_of = _units_of(geometry)
        """Each cell's row, column and box."""
        self.peers = _peers(geometry)
        self.digits = [DIGIT_OF[symbol] for symbol in puzzle]
        """0 for a blank."""
        self.held: list[int] = [sum(unit.pick(self.digits)) for unit in geometry.units]
        """The digits that each unit has."""
        held = self.held
        self.candidates = [
            0 if digit else self.all_digits & ~(held[row] | held[column] | held[box])
            for digit, (row, column, box) in zip(self.digits, self.units_of, strict=True)
        ]
        """The digits that each blank may still take; 0 for a filled cell."""

    def branch(self) -> Self:
        other = copy(self)
        other.digits, other.held = self.digits.copy(), self.held.copy()
        other.candidates = self.candidates.copy()
        return other

    def place(self, cell: int, digit: int) -> None:
        candidates, others = self.candidates, ~digit
        self.digits[cell], candidates[cell] = digit, 0
        for unit in self.units_of[cell]:
            self.held[unit] |= digit
        for peer in self.peers[cell]:
            candidates[peer] &= others

    def rule_out(self, digits_by_cell: Mapping[int, int]) -> None:
        for cell, digits in digits_by_cell.items():
            self.candidates[cell] &= ~digits

    def blanks(self, unit: int) -> list[int]:
        return [cell for cell in self.geometry.units[unit].cells if not self.digits[cell]]

    def missing(self, unit: int) -> int:
        return self.all_digits & ~self.held[unit]

    def row_text(self, row: int) -> str:
        return " ".join([SYMBOL_OF[digit] for digit in self.geometry.units[row].pick(self.digits)])

    def unit_name(self, unit: int) -> str:
        return self.geometry.units[unit].name.lower()

    def cell_names(self, cells: Iterable[int]) -> str:
        return listing([self.geometry.names[cell] for cell in cells], limit=self.geometry.cells)


@lru_cache(maxsize=4096)
def each_digit(digits: int) -> tuple[int, ...]:
    return tuple([digit for digit in SYMBOL_OF if digit & digits])


@lru_cache(maxsize=4096)
def spell(digits: int) -> str:
    return " ".join([SYMBOL_OF[digit] for digit in each_digit(digits)])


@cache
def _units_of(geometry: Geometry) -> list[tuple[int, ...]]:
    return [
        tuple(index for index, unit in enumerate(geometry.units) if cell in unit.cells)
        for cell in range(geometry.cells)
    ]


@cache
def _peers(geometry: Geometry) -> list[list[int]]:
    return [
        sorted({peer for unit in units for peer in geometry.units[unit].cells} - {cell})
        for cell, units in enumerate(_units_of(geometry))
    ]
