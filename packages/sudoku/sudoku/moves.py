"""Solving move by move. What is placed is a grid that holds the clues and may still have blanks."""

from collections.abc import Iterable

from certigym import BadInput, Moves, Progress, Rng, Unreadable
from sudoku.checker import broken_rules
from sudoku.grid import BLANK, changed_clues
from sudoku.model import Sudoku
from sudoku.reader import Answer, read_answer, read_move

EXAMPLES = ({"r1c2": "3", "r4c4": "1"}, {"r2c3": "4", "r3c1": "2"})
"""They share no cell, so one of them leaves a blank in any puzzle, and cannot win."""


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


def probe(sudoku: Sudoku, placed: Answer, progress: Progress, rng: Rng) -> str:
    """A random digit in every blank, and in every cell of its own that a violation names."""
    named = {name for violation in progress.violations for name in violation.subjects}
    named.update(progress.left)
    retried = [name for name in _blanks(sudoku, sudoku.puzzle) if name in named]
    return _move((name, rng.choice(sudoku.geometry.symbols)) for name in retried)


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
