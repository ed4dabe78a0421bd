"""Pencil and paper for a lazy player, who knows singles and the rules of a plain sudoku."""

from certigym.puzzle.seeding import Rng
from sudoku.grid import BLANK, BY_CELLS


def fill(puzzle: str, guesser: Rng | None = None) -> str:
    """Fill singles, with a blind guess whenever they run out if there is a `guesser`.

    Nothing is ever taken back. Each cell left at the end takes its lowest candidate.
    """
    sheet = _Sheet(puzzle)
    while move := sheet.single() or (guesser and sheet.guess(guesser)):
        sheet.write(*move)
    for cell, candidates in sheet.open.items():
        sheet.grid[cell] = min(candidates, default="1")
    return "".join(sheet.grid)


class _Sheet:
    """A partly filled grid and the candidates of each open cell."""

    def __init__(self, grid: str) -> None:
        self.geometry = geometry = BY_CELLS[len(grid)]
        self.grid = list(grid)
        self.open = {cell: set(geometry.symbols) for cell in range(geometry.cells)}
        for cell, digit in enumerate(grid):
            if digit != BLANK:
                self.write(cell, digit)

    def write(self, cell: int, digit: str) -> None:
        self.grid[cell] = digit
        del self.open[cell]
        for unit in self.geometry.units:
            if cell in unit.cells:
                for peer in self.open.keys() & unit.cells:
                    self.open[peer].discard(digit)

    def single(self) -> tuple[int, str] | None:
        for cell, candidates in self.open.items():
            if len(candidates) == 1:
                return cell, min(candidates)
        for unit in self.geometry.units:
            cells = [cell for cell in unit.cells if cell in self.open]
            for digit in self.geometry.symbols:
                places = [cell for cell in cells if digit in self.open[cell]]
                if len(places) == 1:
                    return places[0], digit
        return None

    def guess(self, rng: Rng) -> tuple[int, str] | None:
        """Any candidate of any cell that has the fewest."""
        fewest = min(filter(None, map(len, self.open.values())), default=None)
        if fewest is None:
            return None
        cell = rng.choice([cell for cell, digits in self.open.items() if len(digits) == fewest])
        return cell, rng.choice(sorted(self.open[cell]))
