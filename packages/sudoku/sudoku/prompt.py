"""What the model reads, and the form of its answer. A rule that cannot apply is left out."""

from collections.abc import Iterator
from functools import cache

from sudoku.grid import BLANK, SYMBOLS, Geometry
from sudoku.model import FREE, Sudoku


def render(sudoku: Sudoku) -> str:
    if sudoku.pins is None or sudoku.max_clues is None:
        return _to_solve(sudoku)
    return _to_write(sudoku.pins, sudoku.max_clues, sudoku.geometry)


def reply_for(grid: str) -> str:
    return f"\\boxed{{{grid}}}"


def _to_solve(sudoku: Sudoku) -> str:
    geometry = sudoku.geometry
    size = geometry.size
    keep = "" if sudoku.puzzle == geometry.empty else " Keep every given digit."
    variants = "\n\n".join(["", *_variant_rules(sudoku)]) if sudoku.is_variant else ""
    return f"""\
Solve this {size}x{size} sudoku. A dot is a blank cell.

{_lines(sudoku.puzzle, size)}

Fill in the blanks so that {_rule(geometry)}.{keep} There is exactly one solution.{variants}

End your reply with all {geometry.cells} cells, row by row, inside \\boxed{{}}."""


def _variant_rules(sudoku: Sudoku) -> Iterator[str]:
    letters = " A to G count as 10 to 16." if sudoku.geometry.symbols == SYMBOLS else ""
    yield f"The solution also keeps the rules below, where r1c2 is row 1, column 2.{letters}"
    if sudoku.cages:
        cages = (f"- {' + '.join(cage.cells)} = {cage.sum}" for cage in sudoku.cages)
        yield "\n".join(["Cages. The digits of a cage all differ, and add up to its sum.", *cages])
    if sudoku.thermos:
        thermos = (f"- {' < '.join(cells)}" for cells in sudoku.thermos)
        yield "\n".join(["Thermometers. Digits rise strictly along each.", *thermos])
    if sudoku.arrows:
        arrows = (f"- {first} = {' + '.join(rest)}" for first, *rest in sudoku.arrows)
        rule = (
            "Arrows. The first cell is the sum of the rest, "
            "which may repeat a digit where the other rules allow."
        )
        yield "\n".join([rule, *arrows])


def _to_write(pins: str, max_clues: int, geometry: Geometry) -> str:
    size = geometry.size
    capped = max_clues < geometry.cells - pins.count(BLANK)
    cap = f"may have at most {max_clues} clues, and " if capped else ""
    meanings = [
        (
            geometry.symbols,
            "a digit, your puzzle has that digit as a clue."
            + (" It counts towards the limit." if capped else ""),
        ),
        (BLANK, "a dot, your puzzle has a blank."),
        (FREE, "a question mark, you choose a clue or a blank."),
    ]
    legend = "\n".join(
        f"- Where the pattern has {meaning}"
        for symbols, meaning in meanings
        if any(symbol in pins for symbol in symbols)
    )
    return f"""\
Write a {size}x{size} sudoku puzzle that has exactly one solution. A solution keeps the puzzle's \
clues and fills in its blanks so that {_rule(geometry)}.

Your puzzle {cap}must fit this pattern:

{_lines(pins, size)}

{legend}

End your reply with all {geometry.cells} cells of your puzzle, row by row, with . or 0 for a \
blank, inside \\boxed{{}}."""


def _lines(grid: str, size: int) -> str:
    spaced = bytearray(b" ") * (2 * len(grid) - 1)
    spaced[::2] = grid.encode()
    spaced[2 * size - 1 :: 2 * size] = b"\n" * (size - 1)
    return spaced.decode()


@cache
def _rule(geometry: Geometry) -> str:
    digits = "1 to 9 and A to G" if geometry.symbols == SYMBOLS else f"1 to {geometry.size}"
    rows, columns = geometry.box_rows, geometry.box_columns
    box = f"{rows}x{rows} box" if rows == columns else f"box of {rows} rows by {columns} columns"
    return f"every row, column and {box} holds each of {digits} once"
