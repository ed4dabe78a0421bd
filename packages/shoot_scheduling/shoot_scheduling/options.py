"""The options of shoot scheduling."""

from typing import Self

from pydantic import Field, model_validator

from certigym.errors import BadInput
from certigym.puzzle.dial import MIN_DIFFICULTY
from certigym.puzzle.options import Options, Span
from shoot_scheduling.generation.shape import SCENES, shape_for
from shoot_scheduling.generation.twins import HIGHEST, LOWEST
from shoot_scheduling.model import MAX_DAYS, MAX_SCENES
from shoot_scheduling.moves import NO_CLAIMS_IN_MOVES


class ShootOptions(Options):
    GENERATOR_ONLY = ("scenes", "days", "sets", "impossible")

    seed: int = Field(default=20261024, ge=-(2**63), lt=2**63)
    """Picks the stream; two seeds give unrelated streams."""
    scenes: int | None = Field(default=None, ge=1, le=MAX_SCENES)
    """How many scenes; this sets the difficulty. Unset: 1 at -1, 3 at 0, 16 at 1, 96 at 3."""
    days: int | None = Field(default=None, ge=1, le=MAX_DAYS)
    """How many days. Unset: follows from the scenes and sets."""
    sets: int | None = Field(default=None, ge=1, le=MAX_SCENES)
    """How many sets at most. Unset: follows from the scenes and days."""
    impossible: float = Field(default=0.0, ge=0, le=1)
    """The share of shoots that have no valid plan; it needs a difficulty from 0.5 to 1.25."""

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.scenes is None:
            return self
        shape = shape_for(0, self.scenes, self.days, self.sets)
        days = min(shape.days, MAX_DAYS)
        if self.scenes > days * shape.sets:
            raise ValueError(
                f"scenes={self.scenes} cannot fit days={days} with sets={shape.sets}: "
                "a set holds one scene a day"
            )
        return self

    def check_moves(self) -> None:
        if self.impossible:
            raise BadInput(f"max_turns cannot go with impossible: {NO_CLAIMS_IN_MOVES}")

    def span(self) -> Span | None:
        if self.impossible:
            self._require_twins()
        if self.scenes is not None:
            level = SCENES.difficulty_of(self.scenes)
            return Span(level, level, f"scenes={self.scenes}")
        if self.days and self.sets:
            most = SCENES.difficulty_of(self.days * self.sets)
            return Span(MIN_DIFFICULTY, most, f"days={self.days} with sets={self.sets}")
        return Span(LOWEST, HIGHEST, f"impossible={self.impossible:g}") if self.impossible else None

    def _require_twins(self) -> None:
        """Refuse what `impossible` cannot serve, even in part, rather than serve other tasks."""
        for name in ("days", "sets"):
            if getattr(self, name):
                raise ValueError(f"impossible cannot go with {name}; give scenes or a difficulty")
        fewest, most = SCENES.whole(LOWEST), SCENES.whole(HIGHEST)
        if self.scenes and not fewest <= self.scenes <= most:
            raise ValueError(
                f"impossible needs {fewest} to {most} scenes, not scenes={self.scenes}"
            )
        for name in () if self.scenes else ("min_difficulty", "max_difficulty"):
            bound = getattr(self, name)
            if bound is not None and not LOWEST <= bound <= HIGHEST:
                raise ValueError(
                    f"impossible serves difficulties {LOWEST} to {HIGHEST}, not {name}={bound:g}"
                )
