"""What the model reads, and the form of its answer."""

from functools import cache

from sudoku.grid import SYMBOLS, Geometry
from sudoku.model import Sudoku


def render(sudoku: Sudoku) -> str:
    geometry = sudoku.geometry
    size = geometry.size
    if sudoku.pins is None:
        return f"""\
Solve this {size}x{size} sudoku. A dot is a blank cell.

{_lines(sudoku.puzzle, size)}

Fill in the blanks so that {_rule(geometry)}. Keep every given digit. There is exactly one solution.

End your reply with all {geometry.cells} cells, row by row, inside \\boxed{{}}."""
    return f"""\
Write a {size}x{size} sudoku puzzle that has exactly one solution. A solution keeps the puzzle's \
clues and fills in its blanks so that {_rule(geometry)}.

Your puzzle may have at most {sudoku.max_clues} clues, and must fit this pattern:

{_lines(sudoku.pins, size)}

- Where the pattern has a digit, your puzzle has that digit as a clue. It counts towards the limit.
- Where the pattern has a dot, your puzzle has a blank.
- Where the pattern has a question mark, you choose a clue or a blank.

End your reply with all {geometry.cells} cells of your puzzle, row by row, with . or 0 for a \
blank, inside \\boxed{{}}."""


def reply_for(grid: str) -> str:
    return f"\\boxed{{{grid}}}"


def _lines(grid: str, size: int) -> str:
    spaced = bytearray(b" ") * (2 * len(grid) - 1)
    spaced[::2] = grid.encode()
    spaced[2 * size - 1 :: 2 * size] = b"\n" * (size - 1)
    return spaced.decode()


@cache
def _rule(geometry: Geometry) -> str:
    digits = "1 to 9 and A to G" if geometry.symbols == SYMBOLS else f"1 to {geometry.size}"
    return (
        f"every row, every column and every box of {geometry.box_rows} rows by "
        f"{geometry.box_columns} columns holds each of the digits {digits} once"
    )
