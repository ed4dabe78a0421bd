"""A shoot: scenes, days off and precedences."""

from dataclasses import dataclass
from typing import Annotated, Final, Literal, Self

from pydantic import Field, model_validator

from certigym.puzzle.instance import Instance, Name, require_distinct

NAME: Final = "shoot-scheduling"
MAX_SCENES = 1000
MAX_DAYS = 366
MAX_PRECEDENCES = 20_000

Plan = dict[str, int]
"""Each scene's day, from 1."""


@dataclass(slots=True)
class Scene:
    id: Name
    set: Name
    cast: Annotated[tuple[Name, ...], Field(max_length=MAX_SCENES)] = ()


class Shoot(Instance):
    env: Literal["shoot-scheduling"] = NAME
    days: int = Field(ge=1, le=MAX_DAYS)
    scenes: list[Scene] = Field(min_length=1, max_length=MAX_SCENES)
    unavailable: dict[Name, list[int]] = Field(default={})
    precedence: list[tuple[Name, Name]] = Field(default=[], max_length=MAX_PRECEDENCES)
    solution: Plan | None = None
    """One valid plan, for reference replies. Grading never reads it."""

    def has_truth(self) -> bool:
        return self.solution is not None

    def gradable(self) -> bool:
        return True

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
