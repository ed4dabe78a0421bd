"""The options of spatio-temporal simulation."""

from typing import ClassVar, Self

from pydantic import Field, field_validator, model_validator

from certigym.puzzle.options import Options
from certigym.puzzle.settings import comma_list
from spatio_temporal.model import KINDS, MAX_OBSTACLES, MAX_PACKAGES, MAX_SIZE, MAX_STEPS, Kind
from spatio_temporal.shape import AGENT_IDS, Shape, shape_for


class WorldOptions(Options):
    DEFAULT_COUNT: ClassVar[int] = 10_000
    GENERATOR_ONLY = (
        "size",
        "agents",
        "obstacles",
        "steps",
        "packages",
        "varied_speeds",
        "question_kinds",
    )

    seed: int = Field(default=42, ge=-(2**63), lt=2**63)
    """Picks the stream; two seeds give unrelated streams."""
    size: int | None = Field(default=None, ge=3, le=MAX_SIZE)
    """The side of the grid. Unset: 10 at difficulty 0, 50 at 1 and at 2."""
    agents: int | None = Field(default=None, ge=2, le=len(AGENT_IDS))
    """How many agents. Unset: 2 at difficulty 0, 6 at 1, 12 at 2."""
    obstacles: int | None = Field(default=None, ge=0, le=MAX_OBSTACLES)
    """How many obstacles. Unset: 0 at difficulty 0, 20 at 1, 60 at 2."""
    steps: int | None = Field(default=None, ge=1, le=MAX_STEPS)
    """How many steps. Unset: 4 at difficulty 0, 8 at 1, 40 at 2."""
    packages: int | None = Field(default=None, ge=0, le=MAX_PACKAGES)
    """How many packages. Unset: 1 at difficulty 0, 3 at 1, 6 at 2."""
    varied_speeds: bool | None = None
    """Whether speeds differ, from 1 to 3, or are all 1. Unset: they differ from difficulty 0.5."""
    question_kinds: list[Kind] = Field(default=list(KINDS), min_length=1)
    """The kinds of question to ask, each equally often."""

    @field_validator("question_kinds", mode="before")
    @classmethod
    def _kinds_from_text(cls, kinds: object) -> object:
        return comma_list(kinds)

    @field_validator("question_kinds")
    @classmethod
    def _kinds_as_a_set(cls, kinds: list[Kind]) -> list[Kind]:
        return [kind for kind in KINDS if kind in kinds]

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.packages == 0 and {"carrier", "item_location"} & set(self.question_kinds):
            raise ValueError(
                "packages=0 leaves carrier and item_location nothing to ask about; "
                "leave them out of question_kinds"
            )
        # Where size is unset the grid grows to fit, so only the fullest world can fail.
        fullest = self.shape(self.difficulty_range()[1])
        if fullest.things > fullest.size**2:
            raise ValueError(
                f"size={fullest.size} has too few cells for agents={fullest.agents}, "
                f"obstacles={fullest.obstacles} and packages={fullest.packages}"
            )
        return self

    def shape(self, difficulty: float) -> Shape:
        return shape_for(
            difficulty,
            self.size,
            self.agents,
            self.obstacles,
            self.steps,
            self.packages,
            self.varied_speeds,
        )
