"""The options of spatio-temporal simulation."""

from collections.abc import Sequence
from typing import ClassVar, Self

from pydantic import Field, field_validator, model_validator

from certigym import Options, Span
from certigym.puzzle.dial import BANDS, WHOLE_DIAL
from certigym.puzzle.settings import comma_list
from spatio_temporal.model import (
    KINDS,
    MAX_OBSTACLES,
    MAX_PACKAGES,
    MAX_SIZE,
    MAX_STEPS,
    PACKAGE_KINDS,
    SIMULATION_KINDS,
    Kind,
)
from spatio_temporal.shape import (
    AGENT_IDS,
    FEWEST_AGENTS,
    LOST_MOVES,
    SIMULATION,
    Fixed,
    Shape,
    shape_for,
)

# The on-ramp starts with the kinds that take the fewest rules and are the hardest to guess.
ASKED_FROM: dict[Kind, float] = {
    "position": -1,
    "carrier": -0.5,
    "item_location": -0.5,
    "meeting": -0.25,
    "meeting_time": -0.25,
    "distance": -0.7,
}
LOST_MOVES_ABOVE = BANDS["frontier"][0]


class WorldOptions(Options):
    DEFAULT_COUNT: ClassVar[int] = 10_000
    GENERATOR_ONLY = (*Fixed._fields, "question_kinds")

    seed: int = Field(default=42, ge=-(2**63), lt=2**63)
    """Picks the stream; two seeds give unrelated streams."""
    size: int | None = Field(default=None, ge=3, le=MAX_SIZE)
    """The side of the grid. Unset: 10 at difficulty 0 and 50 from 1; 6 to 8 for lost moves."""
    agents: int | None = Field(default=None, ge=FEWEST_AGENTS, le=len(AGENT_IDS))
    """How many agents; times `steps`, it sets the difficulty. Unset: 2 at 0, 6 at 1, 12 at 2."""
    obstacles: int | None = Field(default=None, ge=0, le=MAX_OBSTACLES)
    """How many obstacles. Unset: 0 at difficulty 0, 20 at 1, 60 at 2."""
    steps: int | None = Field(default=None, ge=1, le=MAX_STEPS)
    """How many steps; times `agents`, it sets the difficulty. Unset: 4 at 0, 8 at 1, 40 at 2."""
    packages: int | None = Field(default=None, ge=0, le=MAX_PACKAGES)
    """How many packages. Unset: 1 at difficulty 0, 3 at 1, 6 at 2, if the question needs any."""
    varied_speeds: bool | None = None
    """Whether speeds differ, from 1 to 3, or are all 1. Unset: they differ from difficulty 0.5."""
    question_kinds: list[Kind] | None = Field(default=None, min_length=1)
    """The kinds of question to ask, equally often. Unset: lost_moves above 2, the others below."""

    @field_validator("question_kinds", mode="before")
    @classmethod
    def _kinds_from_text(cls, kinds: object) -> object:
        return comma_list(kinds)

    @field_validator("question_kinds")
    @classmethod
    def _kinds_as_a_set(cls, kinds: list[Kind] | None) -> list[Kind] | None:
        return kinds and [kind for kind in KINDS if kind in kinds]

    @model_validator(mode="after")
    def _possible(self) -> Self:
        low, high = self.difficulty_range()
        # Each family of questions is at its fullest at the top of its part of the range.
        for difficulty in (min(max(LOST_MOVES_ABOVE, low), high), high):
            for kind in self.kinds(difficulty):
                _require_possible(self.shape(difficulty, kind), kind)
        return self

    @property
    def fixed(self) -> Fixed:
        return Fixed(
            self.size, self.agents, self.obstacles, self.steps, self.packages, self.varied_speeds
        )

    def kinds(self, difficulty: float) -> Sequence[Kind]:
        if self.question_kinds:
            return self.question_kinds
        if self.agents or self.steps:  # a large world is not a request for another question
            return SIMULATION_KINDS
        if difficulty > LOST_MOVES_ABOVE:
            return ("lost_moves",)
        return [kind for kind, lowest in ASKED_FROM.items() if difficulty >= lowest]

    def shape(self, difficulty: float, kind: Kind) -> Shape:
        return shape_for(difficulty, kind, self.fixed)

    def span(self) -> Span | None:
        scale = LOST_MOVES if self.question_kinds == ["lost_moves"] else SIMULATION
        low, high = map(scale.work.difficulty_of, self.fixed.work_range())
        raised = {name: floor for name, floor in self.fixed.floors().items() if floor > low}
        low = max([low, *raised.values()])
        if (low, high) == WHOLE_DIAL:
            return None
        names = [name for name in ("agents", "steps", *raised) if getattr(self, name)]
        cause = " with ".join(f"{name}={getattr(self, name)}" for name in names)
        return Span(low, max(low, high), cause)


def _require_possible(shape: Shape, kind: Kind) -> None:
    if kind in PACKAGE_KINDS and not shape.packages:
        raise ValueError(
            "packages=0 leaves carrier and item_location nothing to ask about; "
            "leave them out of question_kinds"
        )
    if shape.things > shape.size**2:
        raise ValueError(
            f"size={shape.size} has too few cells for agents={shape.agents}, "
            f"obstacles={shape.obstacles} and packages={shape.packages}"
        )
