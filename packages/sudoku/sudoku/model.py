"""A sudoku to solve, or the terms on which to write one."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Final, Literal, Self

from pydantic import Field, field_validator, model_validator

from certigym.puzzle.instance import Instance
from certigym.text import brief
from sudoku.grid import BLANK, BY_CELLS, Geometry, changed_clues, clue_count, normalised, to_numbers
from sudoku.markings import Marking, Variant

NAME: Final = "sudoku"
FREE: Final = "?"
SPREADSHEET_NUMBER: Final = re.compile(r"[0-9](?:[.,][0-9]{1,255})?[Ee]\+[0-9]{2,3}")

Technique = Literal["singles", "locked_candidates", "subsets", "trial"]

MAX_MARKINGS: Final = 256
"""The most cages, and likewise thermometers and arrows, that one puzzle may have."""
Line = tuple[str, ...]
"""Cells in order, named as in `r1c2`: row 1, column 2. They need not touch."""


@dataclass(frozen=True, slots=True)
class Cage:
    cells: tuple[str, ...]
    sum: int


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
    """The hardest technique that `puzzle` needs. Solve mode only, and not for a variant."""
    pins: str | None = None
    """Generate mode: for each cell, the digit that the answer must have there as a clue, `.` where
    it must have a blank, or `?` where it is free."""
    max_clues: int | None = Field(default=None, ge=0)
    """Generate mode: the most clues that the answer may have, pinned ones included."""
    cages: tuple[Cage, ...] | None = Field(default=None, max_length=MAX_MARKINGS)
    """The digits of a cage differ, and make its sum."""
    thermos: tuple[Line, ...] | None = Field(default=None, max_length=MAX_MARKINGS)
    """Digits rise strictly along a thermometer."""
    arrows: tuple[Line, ...] | None = Field(default=None, max_length=MAX_MARKINGS)
    """An arrow's first cell is the sum of the rest, which may repeat."""

    @classmethod
    def marked(cls, puzzle: str, solution: str | None, markings: Iterable[Marking]) -> Self:
        """A variant, with the markings of each kind in reading order."""
        names = BY_CELLS[len(puzzle)].names
        ordered = sorted(markings, key=lambda marking: marking.cells)

        def named(variant: Variant) -> list[tuple[Line, int]]:
            own = [marking for marking in ordered if marking.variant == variant]
            return [(tuple([names[cell] for cell in m.cells]), m.total) for m in own]

        return cls(
            puzzle=puzzle,
            solution=solution,
            cages=tuple([Cage(cells, total) for cells, total in named("killer")]),
            thermos=tuple([cells for cells, _ in named("thermo")]),
            arrows=tuple([cells for cells, _ in named("arrow")]),
        )

    @property
    def geometry(self) -> Geometry:
        return BY_CELLS[len(self.puzzle)]

    @property
    def is_variant(self) -> bool:
        return bool(self.cages or self.thermos or self.arrows)

    @property
    def markings(self) -> tuple[Marking, ...]:
        """The cages, then the thermometers, then the arrows."""
        cell_named = self.geometry.cell_named
        return tuple(
            Marking(variant, tuple([cell_named[name] for name in names]), total)
            for _, variant, names, total in self._marking_fields()
        )

    def has_truth(self) -> bool:
        return self.solution is not None

    @field_validator("puzzle", "solution", "pins", mode="before")
    @classmethod
    def _not_a_number(cls, grid: object) -> object:
        shown = f"{Decimal(grid):.2E}" if isinstance(grid, int | float) and grid > 999 else grid
        if isinstance(shown, str) and SPREADSHEET_NUMBER.fullmatch(shown):
            raise ValueError(
                f"{brief(shown)} is a grid that a spreadsheet turned into a number, so its digits "
                "are lost; import the original again with that column as text"
            )
        return grid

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

    @field_validator("cages", "thermos", "arrows")
    @classmethod
    def _none_if_empty(cls, markings: tuple[object, ...] | None) -> tuple[object, ...] | None:
        return markings or None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        geometry = self.geometry
        self._require_cells("puzzle", self.puzzle, geometry.symbols + BLANK)
        if self.pins is None and BLANK not in self.puzzle:
            raise ValueError("puzzle: it is a full grid, which leaves nothing to solve")
        if self.solution is not None:
            self._require_cells("solution", self.solution, geometry.symbols)
            if not geometry.is_solution(self.solution):
                raise ValueError("solution: a row, column or box repeats a digit")
            if changed := changed_clues(self.puzzle, self.solution):
                raise ValueError(f"solution: it changes the clue at {geometry.names[changed[0]]}")
        if self.is_variant:
            self._require_sound_markings()
        if (self.pins is None) != (self.max_clues is None):
            raise ValueError("pins and max_clues go together")
        if self.pins is not None and self.max_clues is not None:
            self._require_cells("pins", self.pins, geometry.symbols + BLANK + FREE)
            if broken := broken_pins(self.pins, self.puzzle):
                raise ValueError(f"puzzle: it breaks the pin at {geometry.names[broken[0]]}")
            if clue_count(self.puzzle) > self.max_clues:
                raise ValueError(f"puzzle: it has more than max_clues={self.max_clues} clues")
        return self

    def _marking_fields(self) -> Iterator[tuple[str, Variant, Line, int]]:
        """Each marking's place in the JSON, its variant, its cells and its sum."""
        for number, cage in enumerate(self.cages or ()):
            yield f"cages.{number}", "killer", cage.cells, cage.sum
        for number, thermo in enumerate(self.thermos or ()):
            yield f"thermos.{number}", "thermo", thermo, 0
        for number, arrow in enumerate(self.arrows or ()):
            yield f"arrows.{number}", "arrow", arrow, 0

    def _require_sound_markings(self) -> None:
        if self.pins is not None:
            raise ValueError("pins cannot go with cages, thermos or arrows")
        for field, variant, names, total in self._marking_fields():
            if fault := _marking_fault(variant, names, total, self.geometry):
                raise ValueError(f"{field}: {fault}")
        if self.solution is not None:
            numbers = to_numbers(self.solution)
            for (field, *_), marking in zip(self._marking_fields(), self.markings, strict=True):
                if not marking.is_kept(numbers):
                    raise ValueError(f"solution: it breaks {field}")

    def _require_cells(self, field: str, grid: str, allowed: str) -> None:
        if len(grid) != len(self.puzzle):
            raise ValueError(f"{field}: has {len(grid)} cells, but puzzle has {len(self.puzzle)}")
        if stray := grid.lstrip(allowed):
            where = self.geometry.names[len(grid) - len(stray)]
            raise ValueError(f"{field}: '{brief(stray[0])}' at {where} is not one of {allowed}")


def _marking_fault(variant: Variant, names: Line, total: int, geometry: Geometry) -> str | None:
    size = geometry.size
    fewest = 1 if variant == "killer" else 2
    most = size + 1 if variant == "arrow" else size  # the largest digit, as a sum of ones
    if not fewest <= len(names) <= most:
        return f"must have {fewest} to {most} cells in a {size}x{size} grid, but has {len(names)}"
    for name in names:
        if name not in geometry.cell_named:
            return f"'{brief(name)}' is not a cell from r1c1 to {geometry.names[-1]}"
        if names.count(name) > 1:
            return f"{name} appears twice"
    largest_sum = size * (size + 1) // 2
    if variant == "killer" and not 1 <= total <= largest_sum:
        return f"sum must be from 1 to {largest_sum} in a {size}x{size} grid"
    return None


def broken_pins(pins: str, grid: str) -> list[int]:
    return [cell for cell, pin in enumerate(pins) if pin != FREE and pin != grid[cell]]
