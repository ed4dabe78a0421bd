"""The lines of a text that may hold cells, which leaves out comments and ruled lines."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sudoku.grid import BLANK, BY_SIZE, Geometry
from sudoku.sources.cells import SMALLEST, STROKES, is_grid, is_row

_LAYOUT = re.compile(r"""[\s,;:|="'\[\]()!+\u2500-\u257f]++""")
_STROKE = re.compile(f"[{STROKES}]")
_RULED = re.compile(r"[-_*=~\u2500-\u257f]")
_LETTERS = re.compile(r"[^\W\d_xX]{2}")
"""Some files write a blank as x, and their rows must not pass for titles."""
_LETTER_OF_NO_CELL = re.compile(r"[^\W\d_a-gx]", re.IGNORECASE)
_DATE = re.compile(
    r"[-=*\[( ]*+"
    r"(20\d\d([-.])\d\d?\2\d\d?|\d\d?([-.])\d\d?\3(20\d\d)|\d{1,4}/\d\d?/\d{1,4})"
    r"([T, ]++\d\d?:\d\d[\d:.+Z]*+)?[-=*\]): ]*+"
)
_ROW_LABEL = re.compile(r"\Arow ?\d\d?\s*+[:.)=]", re.IGNORECASE)
_NUMBER = re.compile(r"[1-9][0-9]{3,7}\.?")
_SAVED_GAME = re.compile(r"\[(state|colou?rs|pencil ?marks)\]", re.IGNORECASE)


class Line(NamedTuple):
    number: int
    text: str
    cells: str
    """The text without its layout."""
    is_row: bool

    @property
    def is_title(self) -> bool:
        """For a line that holds no puzzle."""
        short = len(self.cells.strip(STROKES)) < SMALLEST.size
        return not self.is_row and (short or self.has_words or bool(_DATE.fullmatch(self.text)))

    @property
    def has_words(self) -> bool:
        return not self.is_row and not is_grid(self.cells) and bool(_LETTERS.search(self.text))

    @property
    def cells_among_words(self) -> str:
        """As in `Hard: 53..7.... 6..195... and so on`."""
        parts = _LAYOUT.split(self.text)
        return _cells(" ".join(part for part in parts if not _LETTER_OF_NO_CELL.search(part)))

    @property
    def is_number(self) -> bool:
        """Long enough to pass for cells, yet it may be a count or a serial number."""
        return bool(_NUMBER.fullmatch(self.cells)) and self.cells in self.text

    @property
    def may_be_ruled(self) -> bool:
        """Such as `---------`, which is a row only in a grid whose blank is `-`."""
        return not self.cells.strip(STROKES)

    @property
    def opens_saved_game(self) -> bool:
        """A section of a .sdk file that holds a player's work on the puzzle above it."""
        return bool(_SAVED_GAME.fullmatch(self.text))


def content(texts: Iterable[str]) -> Iterator[Line]:
    for number, text in enumerate(map(str.strip, texts), 1):
        if _DATE.fullmatch(text):
            yield Line(number, text, text, is_row=False)
        elif not text.startswith("#") and (cells := _cells(_ROW_LABEL.sub("", text))):
            yield Line(number, text, cells, is_row(cells))


def _cells(text: str) -> str:
    """Strokes are blanks where that makes a row or a grid, and else they are layout."""
    groups = _LAYOUT.sub(" ", text).split()
    cells = "".join(groups)
    even_row = is_row(cells) and _is_even(groups, BY_SIZE[len(cells)])
    if _is_ruled(text, cells):
        return cells if even_row and BLANK not in cells and "+" not in text else ""
    if even_row or is_grid(cells):
        return cells
    bare = _STROKE.sub("", cells)
    is_framed = len(groups) > 1 and bare in groups  # as in `--- 12 ---`
    return bare if is_row(bare) or is_grid(bare) or is_framed else cells


def _is_even(groups: list[str], geometry: Geometry) -> bool:
    return set(map(len, groups)) in ({1}, {geometry.box_columns}, {geometry.size})


def _is_ruled(text: str, cells: str) -> bool:
    """Dots may be the corners of a border."""
    has_clue = cells.strip(STROKES + BLANK + "~/\\")
    return not has_clue and len(_RULED.findall(text)) > cells.count(BLANK)
