"""Solving move by move. What is placed is a grid that holds the clues and may still have blanks."""

from collections.abc import Iterable

from certigym import BadInput, Moves, Progress, Rng, Unreadable
from sudoku.checker import broken_rules
from sudoku.grid import BLANK, changed_clues
from sudoku.model import Sudoku
from sudoku.prompt import reply_for
from sudoku.reader import Answer, read_answer, read_move

EXAMPLES = ({"r1c2": "3", "r4c4": "1"}, {"r2c3": "4", "r3c1": "2"})
"""They share no cell, so one of them leaves a blank in any puzzle, and cannot win."""
SWAPS_LONE_CELL = 0.3
"""How often the prober swaps a row's only blamed cell with another, which may well be right."""


def instructions(sudoku: Sudoku) -> str:
    if sudoku.pins is not None:
        raise BadInput("option max_turns: must be 1 for writing a sudoku, which has no moves")
    blanks = set(_blanks(sudoku, sudoku.puzzle))
    example = next(cells for cells in EXAMPLES if blanks - cells.keys())
    return (
        f"End each reply with one move, such as {_move(example.items())}, where r1c2 is row 1, "
        "column 2. A dot in place of a digit takes back what you put there. "
        "A whole grid in the box is a move too."
    )


def start(sudoku: Sudoku) -> Answer:
    return Answer(sudoku.puzzle, boxed=False)


def merge(sudoku: Sudoku, placed: Answer, text: str) -> Answer:
    move, grid = read_move(text, sudoku.geometry), list(placed.grid)
    for cell, symbol in move.cells.items():
        grid[cell] = sudoku.puzzle[cell] if symbol == BLANK else symbol
    return Answer("".join(grid), move.boxed)


def progress(sudoku: Sudoku, placed: Answer) -> Progress:
    rows = map(" ".join, sudoku.geometry.rows(placed.grid))
    return Progress(
        placed="\n".join(["The grid is now:", *rows]),
        left=_blanks(sudoku, placed.grid),
        violations=broken_rules(sudoku, placed.grid),
    )


def can_complete(sudoku: Sudoku, placed: Answer, time_limit: float) -> bool:
    """There is exactly one solution, so no search is needed."""
    assert sudoku.solution, "only a solved instance is played"
    return not changed_clues(placed.grid, sudoku.solution)


def split(sudoku: Sudoku, reply: str, most: int) -> list[str]:
    try:
        grid = read_answer(sudoku, reply).grid
    except Unreadable:
        return [reply]
    cells = zip(sudoku.geometry.names, grid, sudoku.puzzle, strict=True)
    written = [(name, digit) for name, digit, clue in cells if digit != clue]
    return [_move(written[first::most]) for first in range(min(most, len(written)))]


def probe(sudoku: Sudoku, placed: Answer, progress: Progress, rng: Rng) -> str | None:
    """In each row, shuffles the digits that it lacks among its blanks and its blamed cells."""
    if sudoku.pins is not None:
        return None
    geometry, grid = sudoku.geometry, list(placed.grid)
    named = {name for violation in progress.violations for name in violation.subjects}
    named.update(progress.left)
    for row in geometry.units[: geometry.size]:
        own = [cell for cell in row.cells if sudoku.puzzle[cell] == BLANK]
        retried = [cell for cell in own if geometry.names[cell] in named]
        if len(retried) == 1 < len(own) and rng.random() < SWAPS_LONE_CELL:
            retried.append(rng.choice([cell for cell in own if cell not in retried]))
        kept = {placed.grid[cell] for cell in row.cells if cell not in retried}
        lacking = rng.shuffled(digit for digit in geometry.symbols if digit not in kept)
        if lacking == [placed.grid[cell] for cell in retried]:  # just blamed, so try once more
            lacking = rng.shuffled(lacking)
        for cell, digit in zip(retried, lacking, strict=False):
            grid[cell] = digit
    return reply_for("".join(grid))


def _blanks(sudoku: Sudoku, grid: str) -> list[str]:
    return [name for name, held in zip(sudoku.geometry.names, grid, strict=True) if held == BLANK]


def _move(cells: Iterable[tuple[str, str]]) -> str:
    return "\\boxed{" + ", ".join(f"{name}={digit}" for name, digit in cells) + "}"


MOVES = Moves(
    instructions=instructions,
    start=start,
    merge=merge,
    progress=progress,
    can_complete=can_complete,
    split=split,
    probe=probe,
)
