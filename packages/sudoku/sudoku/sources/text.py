"""One rule for text: a grid is one word of a line, or a run of rows. Titles are passed over."""

import re
from collections.abc import Iterable, Iterator

from certigym.errors import BadInput
from certigym.text import brief
from sudoku.model import SPREADSHEET_NUMBER
from sudoku.sources.cells import has_one_blank, is_full_grid, is_grid, resembles_grid
from sudoku.sources.lines import Line, content
from sudoku.sources.record import Record

MAX_BLANK_ROWS = 2
"""At the top of a grid. More could trade places, so the puzzle would have several solutions."""
MAX_TITLE_CELLS = 36
"""A line with that many cells among its words is more likely a puzzle than a title."""

_WORD = re.compile(r"""[^\s,;:|="'\[\]()]++""")


def text_records(file: str, lines: Iterable[str]) -> Iterator[Record]:
    """The puzzles of a text. A full grid is a solution, and never a task."""
    puzzles = solutions = 0
    for record in _grids(file, _without_saved_games(file, content(lines))):
        if is_full_grid(record.question):
            solutions += 1
        else:
            puzzles += 1
            yield record
    if solutions and not puzzles:
        raise BadInput(f"{file} holds only full grids, which leave nothing to solve")


def _without_saved_games(file: str, lines: Iterator[Line]) -> Iterator[Line]:
    """Such a section ends at the next title, or when it is as tall as the puzzle above it."""
    height = left = 0
    for line in lines:
        if line.opens_saved_game:
            if not height:
                raise BadInput(f"{file}, line {line.number}: {line.text} follows no puzzle")
            left = height
        elif left and not line.has_words:
            left -= not line.may_be_ruled
        else:
            left = 0
            if not line.is_title and not line.may_be_ruled:
                height = len(line.cells) if line.is_row and not is_grid(line.cells) else 1
            yield line


def _grids(file: str, lines: Iterable[Line]) -> Iterator[Record]:
    rows: list[Line] = []
    at_top = True
    for line in lines:
        if len(rows) == 1 and _is_numbering(rows[0], line, at_top):
            rows = []
        if all(row.may_be_ruled for row in rows):
            rows = [row for row in rows[-MAX_BLANK_ROWS:] if _may_be_row_among(row, [line])]
        if line.may_be_ruled and not _may_be_row_among(line, rows):
            continue
        if rows and not _continues(file, rows, line):
            yield from _from_rows(file, rows, f"line {line.number} reads '{brief(line.text)}'")
            rows, at_top = [], False
        if line.is_row or line.is_number:
            rows = _with_row(rows, line)
            # With a line that may be ruled, only what follows shows that the grid is whole.
            if _is_whole(rows) and not any(row.may_be_ruled for row in rows):
                yield from _from_rows(file, rows)
                rows, at_top = [], False
        elif record := _from_line(file, line):
            at_top = False
            yield record
    if not all(row.may_be_ruled for row in rows):
        yield from _from_rows(file, rows, "the file ends")


def _is_numbering(first: Line, following: Line, at_top: bool) -> bool:
    """Whether a number counts the puzzles of the file, or is the title of a grid in rows."""
    apart = len(following.cells) != len(first.cells) and (at_top or following.is_row)
    return apart and not following.may_be_ruled and first.is_number


def _may_be_row_among(ruled: Line, others: list[Line]) -> bool:
    """Whether those are rows of the same length, with no other kind of blank."""
    return all(
        other.is_row
        and not is_grid(other.cells)
        and len(other.cells) == len(ruled.cells)
        and has_one_blank(other.cells + ruled.cells)
        for other in others
    )


def _with_row(rows: list[Line], line: Line) -> list[Line]:
    """A line of strokes stays in a grid only if other rows show that stroke to be the blank."""
    rows = [*rows, line]
    if not _is_whole(rows):
        return rows
    shown = "".join(row.cells for row in rows if not row.may_be_ruled)
    return [row for row in rows if not row.may_be_ruled or row.cells[0] in shown]


def _continues(file: str, rows: list[Line], line: Line) -> bool:
    fits = rows[0].is_row and line.is_row and len(line.cells) == len(rows[0].cells)
    if fits and _is_whole(rows) and line.number == rows[-1].number + 1:
        ruled = next(row for row in rows if row.may_be_ruled)
        raise BadInput(
            f"{file}, line {ruled.number}: '{brief(ruled.text)}' could be a ruled line or a row "
            "of blanks; write each blank as a dot"
        )
    return fits and not _is_whole(rows)


def _is_whole(rows: list[Line]) -> bool:
    return bool(rows) and rows[0].is_row and len(rows) == len(rows[0].cells)


def _from_rows(file: str, rows: list[Line], interruption: str = "") -> list[Record]:
    first = rows[0]
    # Sixteen cells are a row of a 16x16 or a whole 4x4; the digits tell which.
    if all(is_grid(row.cells) for row in rows):
        return [Record(file, row.number, row.cells) for row in rows]
    if _is_whole(rows):
        return [Record(file, first.number, "".join(row.cells for row in rows))]
    if not first.is_row:
        raise _not_a_puzzle(file, first)
    raise BadInput(
        f"{file}, line {first.number}: a grid with rows of {len(first.cells)} cells "
        f"starts here, but after row {len(rows)} {interruption}"
    )


def _from_line(file: str, line: Line) -> Record | None:
    """The puzzle on a line that is no row, with any solution beside it; None for a title."""
    number, words = line.number, _WORD.findall(line.text)
    grids = [word for word in words if is_grid(word)]
    solutions = [grid for grid in grids if is_full_grid(grid)]
    puzzles = [grid for grid in grids if grid not in solutions]
    if puzzles:
        puzzle = max(puzzles, key=len)  # a long id can look like a 4x4
        if sum(len(other) == len(puzzle) for other in puzzles) > 1:
            raise BadInput(f"{file}, line {number}: several puzzles; give each a line of its own")
        answer = next((grid for grid in solutions if len(grid) == len(puzzle)), "")
        return Record(file, number, puzzle, answer)
    # A damaged puzzle is handed on, to be refused with its fault. Skipping it would lose a task.
    if mangled := SPREADSHEET_NUMBER.search(line.text):
        return Record(file, number, mangled[0])
    if damaged := [word for word in words if word not in solutions and resembles_grid(word)]:
        return Record(file, number, max(damaged, key=len))
    if solutions or is_grid(line.cells):
        return Record(file, number, solutions[0] if solutions else line.cells)
    spaced = line.cells_among_words
    if is_grid(spaced) and any(map(str.isdigit, spaced)):
        return Record(file, number, spaced)
    if line.is_title and not (len(spaced) >= MAX_TITLE_CELLS and resembles_grid(spaced)):
        return None
    raise _not_a_puzzle(file, line)


def _not_a_puzzle(file: str, line: Line) -> BadInput:
    return BadInput(
        f"{file}, line {line.number}: '{brief(line.text)}' is neither a puzzle nor a row of one; "
        "a row has 4, 6, 9 or 16 cells, each a digit or one of . 0 X _ * - for a blank. "
        "If it is a title, start it with #"
    )
