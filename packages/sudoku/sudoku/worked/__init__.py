"""Worked solutions: each placement or elimination with its reason, and guesses where needed."""

from collections.abc import Iterator

from certigym import BadInput, Rng
from certigym.puzzle.spec import MAX_WORKED_CHARS
from sudoku.model import Sudoku
from sudoku.worked.search import Search

BRIEF_TRIES = 3


def explainer(sudoku: Sudoku, rng: Rng) -> list[str]:
    """The first search that fits the limit. If none does, the core refuses the last."""
    if sudoku.pins is not None:
        raise BadInput("writing a sudoku has no worked solution; use eval_type=solve")
    for search in _searches(sudoku, rng):
        lines, length = [], -1
        for line in search.lines():
            lines.append(line)
            length += len(line) + 1
            if length > MAX_WORKED_CHARS:
                break
        else:
            break
    return lines


def _searches(sudoku: Sudoku, rng: Rng) -> Iterator[Search]:
    yield Search(sudoku, rng, repeats_rows=True)
    for _ in range(BRIEF_TRIES):
        yield Search(sudoku, rng)
    # A few right guesses tame any plain puzzle. A hard variant would be little else but guesses.
    if not sudoku.is_variant:
        for right_guesses in range(1, sudoku.geometry.cells):
            yield Search(sudoku, rng, right_guesses=right_guesses)
