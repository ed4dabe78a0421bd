"""Find the one grid that a reply gives as its answer, or the cells that it gives as a move."""

import re
from functools import cache
from typing import NamedTuple

from certigym.answers.boxes import Box, last_box
from certigym.errors import Unreadable
from certigym.text import brief
from sudoku.grid import BLANK, Geometry, normalised
from sudoku.model import Sudoku

_LAYOUT = r""" \t\r\xa0\u2000-\u200b\u202f\u3000|,;/+=()\[\]"'\-\u2013\u2014\u2500-\u257f"""
"""What may stand between cells: spaces, list punctuation and ruled lines."""
_MARKUP = r"*`$&:\\"
"""What may also stand in a bare row. A box has had its markup removed already."""
_NOT_CELLS = re.compile(rf"\\(?:mid|vert)(?![a-z])|[\n{_LAYOUT}:]++|\\(?![a-zA-Z])")
_DOT = re.compile(r"\\cdot(?![a-z])|\xb7")
_SUM = re.compile(r"= ?(?=[0-9])")
_NOT_BARE_CELLS = re.compile(rf"[{_LAYOUT}{_MARKUP}]++")
_CELL_NAME = re.compile(r"r[ _]?[0-9]", re.IGNORECASE)
_PLACEMENT = re.compile(
    rf"""(?P<cell>r[ _]?[0-9]++[ ,]*+c[ _]?[0-9]++)[ )\]"']*+[=:][ "']*+(?P<digit>[0-9a-z]++|\.)"""
    rf"""(?>[\n{_LAYOUT}.\\]|and)*+""",
    re.IGNORECASE | re.ASCII,
)


class Answer(NamedTuple):
    grid: str
    """Every cell, as a symbol or a blank."""
    boxed: bool


class Move(NamedTuple):
    cells: dict[int, str]
    """The symbol, or the blank, that the move puts in each cell that it names."""
    boxed: bool


def read_answer(sudoku: Sudoku, text: str) -> Answer:
    answer = _read_grid(text, last_box(text), sudoku.geometry)
    if sudoku.pins is None:
        _require_full(answer.grid, sudoku.geometry)
    return answer


def read_move(text: str, geometry: Geometry) -> Move:
    box = last_box(text)
    if box and _CELL_NAME.search(box.content):
        return Move(_placements(box.content, geometry), box.boxed)
    grid, boxed = _read_grid(text, box, geometry)
    if box is None:  # bare rows with blanks are working, not a move
        _require_full(grid, geometry)
    return Move(dict(enumerate(grid)), boxed)


def _placements(content: str, geometry: Geometry) -> dict[int, str]:
    cells: dict[int, str] = {}
    position = len(content) - len(content.lstrip("[(\"' \n\\"))
    while position < len(content):
        found = _PLACEMENT.match(content, position)
        if found is None:
            stray = brief(content[position : position + 21], 20)
            raise Unreadable(f"A move lists cells as in r1c2=3, but this one holds '{stray}'.")
        name = re.sub("[ _,]", "", found["cell"].lower())
        symbol = normalised(found["digit"])
        if name not in geometry.cell_named:
            raise Unreadable(f"The cells are r1c1 to {geometry.names[-1]}, not {brief(name)}.")
        if len(symbol) > 1 or symbol not in geometry.symbols + BLANK:
            digit = brief(found["digit"])
            raise Unreadable(f"{name} must be one of the digits {geometry.symbols}, not {digit}.")
        if cells.setdefault(geometry.cell_named[name], symbol) != symbol:
            raise Unreadable(f"The move gives {name} two different values.")
        position = found.end()
    return cells


def _require_full(grid: str, geometry: Geometry) -> None:
    if BLANK in grid:
        raise Unreadable(f"The grid is unfinished: {geometry.names[grid.index(BLANK)]} is blank.")


def _read_grid(text: str, box: Box | None, geometry: Geometry) -> Answer:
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
    return re.compile(rf"\n(?:{with_a_numeral}|{without})(?>\n{rest_of_line})*+")
