"""A shoot: scenes, days off and precedences."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Annotated, Final, Literal, Self

from pydantic import Field, model_validator

from certigym.puzzle.instance import FrozenDict, Instance, Name, require_distinct
from certigym.text import fold

NAME: Final = "shoot-scheduling"
MAX_SCENES = 1000
MAX_DAYS = 366
MAX_PRECEDENCES = 20_000
CLAIM_KEY = "impossible"

Plan = Mapping[str, int]
"""Each scene's day, from 1."""


@dataclass(frozen=True, slots=True)
class Claim:
    """The answer that these scenes cannot all be shot, even if the others are dropped."""

    scenes: tuple[str, ...]


Answer = Plan | Claim


@dataclass(frozen=True)
class Scene:
    id: Name
    set: Name
    cast: Annotated[tuple[Name, ...], Field(max_length=MAX_SCENES)] = ()

    def __init__(self, id: str, set: str, cast: tuple[str, ...] = ()) -> None:
        # Twice as fast as the one that a frozen dataclass writes, and every task makes dozens.
        fields = self.__dict__
        fields["id"], fields["set"], fields["cast"] = id, set, cast


class Shoot(Instance):
    env: Literal["shoot-scheduling"] = NAME
    days: int = Field(ge=1, le=MAX_DAYS)
    scenes: tuple[Scene, ...] = Field(min_length=1, max_length=MAX_SCENES)
    unavailable: FrozenDict[Name, tuple[int, ...]] = FrozenDict()
    precedence: tuple[tuple[Name, Name], ...] = Field(default=(), max_length=MAX_PRECEDENCES)
    conflict_cap: int | None = Field(default=None, ge=1, le=MAX_SCENES)
    """The most scenes that a claim may name. Without it, only a plan is an answer."""
    solution: FrozenDict[str, int] | None = None
    """One valid plan, for reference replies. Grading never reads it."""
    conflict: tuple[str, ...] | None = None
    """For a shoot with no plan, the scenes of one true claim. Grading never reads it."""

    def has_truth(self) -> bool:
        return self.solution is not None or self.conflict is not None

    def gradable(self) -> bool:
        return True

    def only(self, ids: Collection[str]) -> Self:
        """The shoot with every other scene dropped, and every precedence that names one."""
        kept = set(ids)
        return self.model_copy(
            update={
                "scenes": tuple(scene for scene in self.scenes if scene.id in kept),
                "precedence": tuple(filter(kept.issuperset, self.precedence)),
                "solution": None,
                "conflict": None,
            }
        )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        require_distinct([scene.id for scene in self.scenes], "scenes.id")
        require_distinct({scene.set for scene in self.scenes}, "scenes.set")
        casts = [scene.cast for scene in self.scenes]
        require_distinct(set(self.unavailable).union(*casts), "scenes.cast")
        if sum(map(len, map(set, casts))) < sum(map(len, casts)):
            for scene in self.scenes:
                require_distinct(scene.cast, f"cast of {scene.id}")
        for actor, days_off in self.unavailable.items():
            for day in days_off:
                if not 1 <= day <= self.days:
                    raise ValueError(f"unavailable.{actor}: day {day} is not in 1 to {self.days}")
        ids = {scene.id for scene in self.scenes}
        for pair in self.precedence:
            for scene_id in pair:
                if scene_id not in ids:
                    raise ValueError(f"precedence: there is no scene {scene_id!r}")
        return self

    @model_validator(mode="after")
    def _claims_make_sense(self) -> Self:
        if self.conflict is not None and self.solution is not None:
            raise ValueError("conflict: a shoot has a solution or a conflict, never both")
        if self.conflict is not None and self.conflict_cap is None:
            raise ValueError("conflict: only a shoot with conflict_cap may be impossible")
        if self.conflict_cap and any(fold(scene.id) == CLAIM_KEY for scene in self.scenes):
            raise ValueError(f"scenes.id: with conflict_cap, no scene may be called {CLAIM_KEY!r}")
        return self
