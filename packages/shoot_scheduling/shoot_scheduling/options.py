"""The options of shoot scheduling."""

from typing import Self

from pydantic import Field, model_validator

from certigym.puzzle.dial import MIN_DIFFICULTY
from certigym.puzzle.options import Options, Span
from shoot_scheduling.model import MAX_DAYS, MAX_SCENES
from shoot_scheduling.shape import SCENES, shape_for


class ShootOptions(Options):
    GENERATOR_ONLY = ("scenes", "days", "sets")

    seed: int = Field(default=20261024, ge=-(2**63), lt=2**63)
    """Picks the stream; two seeds give unrelated streams."""
    scenes: int | None = Field(default=None, ge=1, le=MAX_SCENES)
    """How many scenes; this sets the difficulty. Unset: 3 at difficulty 0, 16 at 1, 60 at 2."""
    days: int | None = Field(default=None, ge=1, le=MAX_DAYS)
    """How many days. Unset: follows from the scenes and sets."""
    sets: int | None = Field(default=None, ge=1, le=MAX_SCENES)
    """How many sets at most. Unset: follows from the scenes and days."""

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

    def span(self) -> Span | None:
        if self.scenes is not None:
            level = SCENES.difficulty_of(self.scenes)
            return Span(level, level, f"scenes={self.scenes}")
        if self.days and self.sets:
            most = SCENES.difficulty_of(self.days * self.sets)
            return Span(MIN_DIFFICULTY, most, f"days={self.days} with sets={self.sets}")
        return None
