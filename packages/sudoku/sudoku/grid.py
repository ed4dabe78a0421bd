"""The geometry of each size of grid, and grids as text."""

from dataclasses import dataclass
from operator import itemgetter
from typing import Final

BLANK: Final = "."
SYMBOLS: Final = "123456789ABCDEFG"

_TO_NUMBERS = bytes.maketrans((BLANK + SYMBOLS).encode(), bytes(range(len(SYMBOLS) + 1)))
_TO_TEXT = bytes.maketrans(bytes(range(len(SYMBOLS) + 1)), (BLANK + SYMBOLS).encode())


@dataclass(frozen=True, slots=True)
class Unit:
    """A row, column or box."""

    name: str
    cells: tuple[int, ...]
    pick: "itemgetter[tuple[int, ...]]"


class Geometry:
    """Cells are numbered row by row from 0."""

    def __init__(self, box_rows: int, box_columns: int) -> None:
        self.box_rows, self.box_columns = box_rows, box_columns
        self.size = size = box_rows * box_columns
        self.cells = size * size
        self.symbols = SYMBOLS[:size]
        self.empty = BLANK * self.cells
        self.names = tuple(f"r{cell // size + 1}c{cell % size + 1}" for cell in range(self.cells))
        self.cell_named = {name: cell for cell, name in enumerate(self.names)}
        members: dict[str, list[int]] = {
            f"{kind} {number + 1}": []
            for kind in ("Row", "Column", "Box")
            for number in range(size)
        }
        for cell in range(self.cells):
            row, column = divmod(cell, size)
            box = row // box_rows * box_rows + column // box_columns
            for name in (f"Row {row + 1}", f"Column {column + 1}", f"Box {box + 1}"):
                members[name].append(cell)
        self.units = tuple(
            Unit(name, tuple(cells), itemgetter(*cells)) for name, cells in members.items()
        )

    def rows(self, grid: str) -> list[str]:
        return [grid[start : start + self.size] for start in range(0, self.cells, self.size)]

    def is_solution(self, grid: str) -> bool:
        """Whether a full grid repeats no symbol in a row, column or box."""
        return all(len(set(unit.pick(grid))) == self.size for unit in self.units)


BY_SIZE: Final = {4: Geometry(2, 2), 6: Geometry(2, 3), 9: Geometry(3, 3), 16: Geometry(4, 4)}
BY_CELLS: Final = {geometry.cells: geometry for geometry in BY_SIZE.values()}


def normalised(grid: str) -> str:
    """Blanks as dots and letters as capitals."""
    return grid.replace("0", BLANK).upper()


def clue_count(grid: str) -> int:
    return len(grid) - grid.count(BLANK)


def changed_clues(puzzle: str, grid: str) -> list[int]:
    """The cells where `grid` does not keep a clue of `puzzle`."""
    return [cell for cell, clue in enumerate(puzzle) if clue != BLANK and clue != grid[cell]]


def to_numbers(grid: str) -> bytearray:
    """One byte a cell, 0 for a blank."""
    return bytearray(grid, "ascii").translate(_TO_NUMBERS)


def to_text(numbers: bytearray) -> str:
    return numbers.translate(_TO_TEXT).decode()
