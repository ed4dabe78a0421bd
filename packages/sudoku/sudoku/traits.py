"""What reports say of a sudoku."""

from sudoku.checker import GRADING_GUESSES
from sudoku.grid import BLANK, clue_count
from sudoku.markings import variants_of
from sudoku.model import FREE, Sudoku
from sudoku.solvers import engine

VARIANT_GUESSES = 200_000
"""Where the count of a variant's guesses stops. Generated puzzles stay far below it."""


def traits(sudoku: Sudoku) -> dict[str, float | str]:
    if sudoku.pins is not None and sudoku.max_clues is not None:
        return {
            "clue cap": sudoku.max_clues,
            "pinned digits": clue_count(sudoku.pins.replace(FREE, BLANK)),
            "pinned blanks": sudoku.pins.count(BLANK),
        }
    if sudoku.is_variant:
        return {
            "variants": "+".join(variants_of(sudoku.markings)),
            "blanks": sudoku.puzzle.count(BLANK),
            "markings": len(sudoku.markings),
            "guesses": engine.count_solutions(sudoku, VARIANT_GUESSES).guesses,
        }
    return {
        "technique": engine.technique(sudoku.puzzle),
        "blanks": sudoku.puzzle.count(BLANK),
        "guesses": engine.guesses(sudoku.puzzle, GRADING_GUESSES),
    }


def skeleton(sudoku: Sudoku) -> str:
    """Digits are renamed in order of first appearance, unless their values matter."""
    if sudoku.is_variant:
        return f"{sudoku.puzzle} {sudoku.markings}"
    grid, symbols = sudoku.pins or sudoku.puzzle, sudoku.geometry.symbols
    seen = "".join(digit for digit in dict.fromkeys(grid) if digit in symbols)
    return f"{grid.translate(str.maketrans(seen, symbols[: len(seen)]))} {sudoku.max_clues}"
