"""All the options of one stream of tasks. Users give them flat; here they are kept in groups."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from pydantic import Field

from certigym.puzzle.options import Options
from certigym.puzzle.rubric import RewardOptions
from certigym.puzzle.settings import Settings
from certigym.puzzle.spec import AnyPuzzle
from certigym.puzzle.turns import TurnOptions


class WorkOptions(Settings):
    """How tasks are made. These never change a task."""

    cross_check: bool = False
    """Have an independent method confirm each task's ground truth before it is used."""
    workers: int | None = Field(default=None, ge=1, le=1024)
    """How many processes generate. Unset: as many as speed it up."""


@dataclass(frozen=True)
class Config:
    tasks: Options
    reward: RewardOptions
    turns: TurnOptions
    work: WorkOptions
    observer: Settings

    def given(self) -> dict[str, Any]:
        """The options that the user named, flat, as JSON values."""
        groups = (self.tasks, self.reward, self.turns, self.work, self.observer)
        return {name: value for group in groups for name, value in group.given().items()}

    @cached_property
    def scoring(self) -> dict[str, Any]:
        """The options to give `play`, which each task carries to whatever scores it."""
        return self.reward.given() | self.turns.given()

    @cached_property
    def difficulty_range(self) -> tuple[float, float]:
        return self.tasks.difficulty_range()


class OptionGroups(NamedTuple):
    """The class that declares each group of an environment's options."""

    tasks: type[Options]
    reward: type[RewardOptions] = RewardOptions
    turns: type[TurnOptions] = TurnOptions
    work: type[WorkOptions] = WorkOptions
    observer: type[Settings] = Settings

    @classmethod
    def of(cls, puzzle: AnyPuzzle) -> "OptionGroups":
        observer = puzzle.observer.options if puzzle.observer else Settings
        return cls(puzzle.options, puzzle.rubric.options, observer=observer)

    def fields(self) -> dict[str, Any]:
        """Every option's pydantic field, by name."""
        return {name: field for group in self for name, field in group.model_fields.items()}

    def parse(self, given: Mapping[str, Any]) -> Config:
        rest = dict(given)

        def take(group: type[Settings]) -> Any:
            return group.parse(
                {name: rest.pop(name) for name in group.model_fields if name in rest}
            )

        others = [take(group) for group in self[1:]]
        # What no other group declares is refused here, by name.
        return Config(self.tasks.parse(rest), *others)
