"""Find the one grid that a reply gives as its answer."""

import re
from functools import cache
from typing import NamedTuple

from certigym.answers.boxes import last_box
from certigym.errors import Unreadable
from certigym.text import brief
from sudoku.grid import BLANK, Geometry, normalised

_LAYOUT = r""" \t\r\xa0\u2000-\u200b\u202f\u3000|,;/+=()\[\]"'\-\u2013\u2014\u2500-\u257f"""
"""What may stand between cells: spaces, list punctuation and ruled lines."""
_MARKUP = r"*`$&:\\"
"""What may also stand in a bare row. A box has had its markup removed already."""
_NOT_CELLS = re.compile(rf"\\(?:mid|vert)(?![a-z])|[\n{_LAYOUT}:]++|\\(?![a-zA-Z])")
_DOT = re.compile(r"\\cdot(?![a-z])|\xb7")
_SUM = re.compile(r"= ?(?=[0-9])")
_NOT_BARE_CELLS = re.compile(rf"[{_LAYOUT}{_MARKUP}]++")


class Answer(NamedTuple):
    grid: str
    """Every cell, as a symbol or a blank."""
    boxed: bool


def read(text: str, geometry: Geometry) -> Answer:
    box = last_box(text)
    if box is None:
        cells = _last_bare_rows(text, geometry)
    else:
        cells = _NOT_CELLS.sub("", _DOT.sub(BLANK, box.content))
        if BLANK not in cells[:-1] and len(cells) == geometry.cells + 1:
            cells = cells.removesuffix(".")  # a full stop
    allowed = f"{geometry.symbols}{geometry.symbols.lower()}0{BLANK}"
    if stray := cells.lstrip(allowed):
        raise Unreadable(
            f"The answer must be one grid and nothing else, but it holds '{brief(stray, 12)}'."
        )
    if len(cells) != geometry.cells:
        raise Unreadable(f"The answer has {len(cells)} cells, but the grid has {geometry.cells}.")
    return Answer(normalised(cells), bool(box and box.boxed))


def _last_bare_rows(text: str, geometry: Geometry) -> str:
    """The cells of the last run of rows, which may have ruled or empty lines between them."""
    # A ruled line does not end a run, and 1+2+3=6 is no row.
    text = _SUM.sub("is", text.replace(r"\hline", ""))
    # Searching the reversed text finds the last run without visiting any earlier one.
    run = _run_of_rows(geometry).search(f"\n{text[::-1]}\n")
    if run is None:
        raise Unreadable(r"There is no \boxed{} answer.")
    lines = _NOT_BARE_CELLS.sub("", run[0])[::-1].strip()
    last_block = lines.rpartition("\n\n")[2]
    whole = len(last_block) - last_block.count("\n") == geometry.cells
    rows = (last_block if whole else lines).split()
    if any(length % geometry.size for length in set(map(len, rows))):
        raise Unreadable(rf"There is no \boxed{{}} answer, and no rows of {geometry.size} cells.")
    return "".join(rows)


@cache
def _run_of_rows(geometry: Geometry) -> re.Pattern[str]:
    """A row, then more lines of cells. A broken row counts, or an earlier draft would be graded."""
    gap = f"{_LAYOUT}{_MARKUP}"
    not_numerals = f"{gap}._?{geometry.symbols[9:]}{geometry.symbols[9:].lower()}"
    rest_of_line = rf"[0-9{not_numerals}]*+(?=\n)"
    with_a_numeral = rf"[{not_numerals}]*+[0-9]{rest_of_line}"
    without = rf"[{gap}]*+(?:[.{geometry.symbols}][{gap}]*+){{{geometry.size}}}(?=\n)"
    return re.compile(rf"\n(?:{with_a_numeral}|{without})(?:\n{rest_of_line})*+")
