"""Random changes that keep a sudoku's logic: new places for its cells, new names for its digits."""

from collections.abc import Callable
from operator import itemgetter

from certigym.puzzle.seeding import Rng
from sudoku.grid import Geometry

Symmetry = Callable[[str], str]


def rearrangement(geometry: Geometry, rng: Rng) -> Symmetry:
    """Shuffle bands, stacks and the lines within each; transpose too where boxes are square."""
    size = geometry.size
    rows, columns = _lines(size, geometry.box_rows, rng), _lines(size, geometry.box_columns, rng)
    transposed = geometry.box_rows == geometry.box_columns and rng.below(2)
    down, across = (1, size) if transposed else (size, 1)
    pick = itemgetter(*[row * down + column * across for row in rows for column in columns])
    return lambda grid: "".join(pick(grid))


def relabelling(geometry: Geometry, rng: Rng) -> Symmetry:
    symbols = geometry.symbols.encode()
    table = bytes.maketrans(symbols, bytes(rng.shuffled(symbols)))
    return lambda grid: grid.encode().translate(table).decode()


def _lines(size: int, group: int, rng: Rng) -> list[int]:
    starts = rng.shuffled(range(0, size, group))
    return [line for start in starts for line in rng.shuffled(range(start, start + group))]
