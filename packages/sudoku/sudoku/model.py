"""A sudoku to solve, or the terms on which to write one."""

from typing import Final, Literal, Self

from pydantic import Field, field_validator, model_validator

from certigym.puzzle.instance import Instance
from certigym.text import brief
from sudoku.grid import BLANK, BY_CELLS, Geometry, changed_clues, clue_count, normalised

NAME: Final = "sudoku"
FREE: Final = "?"

Technique = Literal["singles", "locked_candidates", "subsets", "trial"]


class Sudoku(Instance):
    """A task to solve `puzzle`; with `pins` and `max_clues`, a task to write a puzzle.

    A grid is its cells row by row. Its length gives the size: 16, 36, 81 or 256 cells, with boxes
    of 2x2, 2 rows by 3 columns, 3x3 or 4x4, and the symbols 1-9 then A-G. A blank is `.`.
    """

    env: Literal["sudoku"] = NAME
    puzzle: str
    """A puzzle with exactly one solution. In generate mode it is a witness that the task can be
    met: one right answer among many, which the prompt never shows and grading never reads."""
    solution: str | None = None
    """The one solution of `puzzle`, in both modes."""
    technique: Technique | None = None
    """The hardest technique that `puzzle` needs. Solve mode only."""
    pins: str | None = None
    """Generate mode: for each cell, the digit that the answer must have there as a clue, `.` where
    it must have a blank, or `?` where it is free."""
    max_clues: int | None = Field(default=None, ge=0)
    """Generate mode: the most clues that the answer may have, pinned ones included."""

    @property
    def geometry(self) -> Geometry:
        return BY_CELLS[len(self.puzzle)]

    def has_truth(self) -> bool:
        return self.solution is not None

    @field_validator("puzzle", "solution", "pins")
    @classmethod
    def _a_whole_grid(cls, grid: str | None) -> str | None:
        if grid is None:
            return None
        if len(grid) not in BY_CELLS:
            raise ValueError(f"has {len(grid)} cells, but a grid has 16, 36, 81 or 256")
        if not grid.isascii():
            raise ValueError("has a character that is not ASCII")
        return normalised(grid)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        geometry = self.geometry
        self._require_cells("puzzle", self.puzzle, geometry.symbols + BLANK)
        if self.solution is not None:
            self._require_cells("solution", self.solution, geometry.symbols)
            if not geometry.is_solution(self.solution):
                raise ValueError("solution: a row, column or box repeats a digit")
            if changed := changed_clues(self.puzzle, self.solution):
                raise ValueError(f"solution: it changes the clue at {geometry.names[changed[0]]}")
        if (self.pins is None) != (self.max_clues is None):
            raise ValueError("pins and max_clues go together")
        if self.pins is not None and self.max_clues is not None:
            self._require_cells("pins", self.pins, geometry.symbols + BLANK + FREE)
            if broken := broken_pins(self.pins, self.puzzle):
                raise ValueError(f"puzzle: it breaks the pin at {geometry.names[broken[0]]}")
            if clue_count(self.puzzle) > self.max_clues:
                raise ValueError(f"puzzle: it has more than max_clues={self.max_clues} clues")
        return self

    def _require_cells(self, field: str, grid: str, allowed: str) -> None:
        if len(grid) != len(self.puzzle):
            raise ValueError(f"{field}: has {len(grid)} cells, but puzzle has {len(self.puzzle)}")
        if stray := grid.lstrip(allowed):
            where = self.geometry.names[len(grid) - len(stray)]
            raise ValueError(f"{field}: '{brief(stray[0])}' at {where} is not one of {allowed}")


def broken_pins(pins: str, grid: str) -> list[int]:
    return [cell for cell, pin in enumerate(pins) if pin != FREE and pin != grid[cell]]
