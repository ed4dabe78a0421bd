"""One rule for text: a grid is one word of a line, or a run of rows. Titles are passed over."""

import re
from collections.abc import Iterable, Iterator

from certigym.errors import BadInput
from certigym.text import brief
from sudoku.grid import BLANK, BY_CELLS, BY_SIZE, Geometry, normalised
from sudoku.model import SPREADSHEET_NUMBER
from sudoku.sources.record import Record

SMALLEST = BY_SIZE[min(BY_SIZE)]

_WORD = re.compile(r"""[^\s,;:|="'\[\]()]++""")
_LAYOUT = re.compile(r"""[\s,;:|="'\[\]()!+*\-\u2500-\u257f]++""")
_LETTERS = re.compile(r"[^\W\d_xX]{2}")
"""What marks a title. Some files write a blank as x, and their rows must not pass for titles."""


def text_records(file: str, lines: Iterable[str]) -> Iterator[Record]:
    """The puzzles of a text. A full grid is a solution, and never a task."""
    puzzles = solutions = 0
    for record in _grids(file, lines):
        if _is_full_grid(record.question):
            solutions += 1
        else:
            puzzles += 1
            yield record
    if solutions and not puzzles:
        raise BadInput(f"{file} holds only full grids, which leave nothing to solve")


def _grids(file: str, lines: Iterable[str]) -> Iterator[Record]:
    rows: list[Record] = []
    for number, line in enumerate(lines, 1):
        cells = _LAYOUT.sub("", line)
        if not cells or line.lstrip().startswith("#"):
            continue
        is_row = _is_made_of(cells, BY_SIZE.get(len(cells)))
        if rows and not (is_row and len(cells) == len(rows[0].question)):
            yield from _from_rows(rows, f"line {number} reads '{brief(line.strip())}'")
            rows = []
        if is_row:
            rows.append(Record(file, number, cells))
            if len(rows) == len(cells):
                yield from _from_rows(rows)
                rows = []
        elif record := _from_line(file, number, line, cells):
            yield record
    if rows:
        yield from _from_rows(rows, "the file ends")


def _from_rows(rows: list[Record], interruption: str = "") -> list[Record]:
    first = rows[0]
    # Sixteen cells are a row of a 16x16 or a whole 4x4; the digits tell which.
    if all(len(row.question) == SMALLEST.cells and _is_grid(row.question) for row in rows):
        return rows
    if interruption:
        raise BadInput(
            f"{first.file}, line {first.line}: a grid with rows of {len(first.question)} cells "
            f"starts here, but after row {len(rows)} {interruption}"
        )
    return [first._replace(question="".join(row.question for row in rows))]


def _from_line(file: str, number: int, line: str, cells: str) -> Record | None:
    """The puzzle on a line that is no row, with any solution beside it; None for a title."""
    words = _WORD.findall(line)
    grids = [word for word in words if _is_grid(word)]
    solutions = [grid for grid in grids if _is_full_grid(grid)]
    puzzles = [grid for grid in grids if not _is_full_grid(grid)]
    if puzzles:
        puzzle = max(puzzles, key=len)  # a long id can look like a 4x4
        if sum(len(other) == len(puzzle) for other in puzzles) > 1:
            raise BadInput(f"{file}, line {number}: several puzzles; give each a line of its own")
        answer = next((grid for grid in solutions if len(grid) == len(puzzle)), "")
        return Record(file, number, puzzle, answer)
    # A damaged puzzle is handed on, to be refused with its fault. Skipping it would lose a task.
    if mangled := SPREADSHEET_NUMBER.search(line):
        return Record(file, number, mangled[0])
    if damaged := [word for word in words if word not in solutions and resembles_grid(word)]:
        return Record(file, number, max(damaged, key=len))
    if solutions or _is_grid(cells):
        return Record(file, number, solutions[0] if solutions else cells)
    if _LETTERS.search(line) or len(cells) < SMALLEST.size:
        return None
    raise BadInput(
        f"{file}, line {number}: '{brief(line.strip())}' is neither a puzzle nor a row of one; "
        "a row has 4, 6, 9 or 16 cells, each a digit, or . or 0 for a blank"
    )


def _is_made_of(cells: str, geometry: Geometry | None) -> bool:
    return geometry is not None and not normalised(cells).strip(geometry.symbols + BLANK)


def _is_grid(cells: str) -> bool:
    return _is_made_of(cells, BY_CELLS.get(len(cells)))


def _is_full_grid(cells: str) -> bool:
    return _is_grid(cells) and BLANK not in normalised(cells)


def resembles_grid(word: str) -> bool:
    """Whether a word has many numerals, and is mostly those and marks that pass for blanks."""
    numerals = sum(map(word.count, "0123456789" + BLANK))
    marks = sum(map(word.count, "-_*?xX"))
    return numerals >= SMALLEST.cells - 1 and 2 * (numerals + marks) >= len(word)
