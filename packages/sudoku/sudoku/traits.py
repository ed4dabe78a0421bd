"""What calibration reports of a sudoku."""

from sudoku import engine
from sudoku.checker import GRADING_GUESSES
from sudoku.grid import BLANK, clue_count
from sudoku.model import FREE, Sudoku


def traits(sudoku: Sudoku) -> dict[str, float | str]:
    if sudoku.pins is None or sudoku.max_clues is None:
        return {
            "technique": engine.technique(sudoku.puzzle),
            "blanks": sudoku.puzzle.count(BLANK),
            "guesses": engine.guesses(sudoku.puzzle, GRADING_GUESSES),
        }
    return {
        "clue cap": sudoku.max_clues,
        "pinned digits": clue_count(sudoku.pins.replace(FREE, BLANK)),
        "pinned blanks": sudoku.pins.count(BLANK),
    }


def skeleton(sudoku: Sudoku) -> str:
    """Digits are renamed in order of first appearance."""
    grid, symbols = sudoku.pins or sudoku.puzzle, sudoku.geometry.symbols
    seen = "".join(digit for digit in dict.fromkeys(grid) if digit in symbols)
    return f"{grid.translate(str.maketrans(seen, symbols[: len(seen)]))} {sudoku.max_clues}"
