"""Cells as files write them, with any one mark for a blank."""

from functools import lru_cache

from sudoku.grid import BLANK, BY_CELLS, BY_SIZE, Geometry, normalised

SMALLEST = BY_SIZE[min(BY_SIZE)]
STROKES = "-_*"
"""Blanks that also draw ruled lines."""
BLANKS = frozenset(BLANK + "X" + STROKES)

_TO_DOTS = str.maketrans(dict.fromkeys([*BLANKS, "x"], BLANK))


def dotted(cells: str) -> str:
    """With dots for the marks that are blanks. Several kinds are a sign of damage, and stay."""
    return cells.translate(_TO_DOTS) if has_one_blank(cells) else cells


def has_one_blank(cells: str) -> bool:
    """Whether any blanks are all of one kind. A dot and a 0 count as one."""
    return len(BLANKS.intersection(normalised(cells))) <= 1


def is_row(cells: str) -> bool:
    return _is_made_of(cells, BY_SIZE.get(len(cells)))


@lru_cache(maxsize=4)  # each step of reading a line asks again
def is_grid(cells: str) -> bool:
    return _is_made_of(cells, BY_CELLS.get(len(cells))) and bool(cells.strip(STROKES))


def is_full_grid(cells: str) -> bool:
    return is_grid(cells) and BLANKS.isdisjoint(normalised(cells))


def resembles_grid(word: str) -> bool:
    """Whether a word has many numerals, and is mostly those and marks that pass for blanks."""
    numerals = sum(map(word.count, "0123456789" + BLANK))
    marks = sum(map(word.count, STROKES + "?xX"))
    return numerals >= SMALLEST.cells - 1 and 2 * (numerals + marks) >= len(word)


def _is_made_of(cells: str, geometry: Geometry | None) -> bool:
    if geometry is None:
        return False
    others = set(normalised(cells)).difference(geometry.symbols)
    return len(others) <= 1 and others <= BLANKS
