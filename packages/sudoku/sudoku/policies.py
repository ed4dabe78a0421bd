"""Players that do not search."""

from functools import cache

from certigym.puzzle.seeding import Rng
from sudoku import engine
from sudoku.engine import Filled
from sudoku.grid import BLANK, Geometry
from sudoku.model import FREE, Sudoku
from sudoku.prompt import reply_for
from sudoku.symmetry import rearrangement

SHUFFLES = 200


def constant(sudoku: Sudoku, rng: Rng) -> str:
    """One memorised answer, whatever the task."""
    memorised = _memorised(sudoku.geometry)
    return reply_for(memorised.puzzle if sudoku.pins else memorised.solution)


def random_digits(sudoku: Sudoku, rng: Rng) -> str:
    symbols = sudoku.geometry.symbols
    grid = "".join(rng.choice(symbols) if given == BLANK else given for given in _given(sudoku))
    return _answer(sudoku, grid, rng)


def clues_plus_ones(sudoku: Sudoku, rng: Rng) -> str | None:
    return None if sudoku.pins else reply_for(sudoku.puzzle.replace(BLANK, "1"))


def singles(sudoku: Sudoku, rng: Rng) -> str:
    """Fill singles while there are any; then each cell left takes its lowest candidate.

    Pins leave few singles, so in generate mode the narrowest cell is guessed in between.
    """
    sheet = Sheet(sudoku.geometry, _given(sudoku))
    while move := sheet.single() or (sheet.guess() if sudoku.pins else None):
        sheet.write(*move)
    for cell, candidates in sheet.open.items():
        sheet.grid[cell] = min(candidates, default="1")
    return _answer(sudoku, "".join(sheet.grid), rng)


def relabel_and_shuffle(sudoku: Sudoku, rng: Rng) -> str | None:
    """Shuffle one memorised puzzle until some relabelling fits the pins, and add them to it."""
    if sudoku.pins is None:
        return None
    memorised = _memorised(sudoku.geometry)
    for _ in range(SHUFFLES):
        shuffle = rearrangement(sudoku.geometry, rng)
        if fitted := _fitted(sudoku, sudoku.pins, *map(shuffle, memorised)):
            return reply_for(fitted)
    return reply_for(memorised.puzzle)


class Sheet:
    """A partly filled grid and the candidates of each open cell."""

    def __init__(self, geometry: Geometry, grid: str) -> None:
        self.geometry = geometry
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

    def guess(self) -> tuple[int, str] | None:
        choices = [(len(digits), cell, min(digits)) for cell, digits in self.open.items() if digits]
        return min(choices)[1:] if choices else None


@cache
def _memorised(geometry: Geometry) -> Filled:
    rng = Rng("memorised")
    while (filled := engine.dig(geometry.empty, rng)) is None:
        pass
    return filled


def _given(sudoku: Sudoku) -> str:
    return sudoku.pins.replace(FREE, BLANK) if sudoku.pins else sudoku.puzzle


def _answer(sudoku: Sudoku, grid: str, rng: Rng) -> str:
    """The full grid, or in generate mode its pins and as many random cells as the cap allows."""
    if sudoku.pins is None or sudoku.max_clues is None:
        return reply_for(grid)
    cells = list(_given(sudoku))
    spare = sudoku.max_clues - len(cells) + cells.count(BLANK)
    for cell in rng.shuffled(cell for cell, pin in enumerate(sudoku.pins) if pin == FREE)[:spare]:
        cells[cell] = grid[cell]
    return reply_for("".join(cells))


def _fitted(sudoku: Sudoku, pins: str, puzzle: str, solution: str) -> str | None:
    pairs = {(old, pin) for old, pin in zip(solution, pins, strict=True) if pin not in FREE + BLANK}
    labels = dict(pairs)
    if len(set(labels.values())) < len(pairs):
        return None
    unused = (digit for digit in sudoku.geometry.symbols if digit not in labels.values())
    for digit in sudoku.geometry.symbols:
        if digit not in labels:
            labels[digit] = next(unused)
    cells = list(zip(puzzle, pins, strict=True))
    if any(clue != BLANK and pin == BLANK for clue, pin in cells):
        return None
    fitted = "".join(labels.get(clue, BLANK) if pin == FREE else pin for clue, pin in cells)
    return fitted if len(fitted) - fitted.count(BLANK) <= (sudoku.max_clues or 0) else None


POLICIES = {
    "constant": constant,
    "random": random_digits,
    "clues_plus_ones": clues_plus_ones,
    "singles": singles,
    "relabel_and_shuffle": relabel_and_shuffle,
}
