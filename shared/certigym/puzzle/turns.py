"""How many replies an episode has, and which puzzles allow more than one."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import Field, model_validator

from certigym.errors import BadInput
from certigym.puzzle.settings import Settings
from certigym.puzzle.spec import AnyPuzzle


class TurnOptions(Settings):
    max_attempts: int = Field(default=1, ge=1, le=100)
    """More than 1 lets the model repair a wrong or unreadable answer, at 0.9x an attempt."""
    max_turns: int = Field(default=1, ge=1, le=1000)
    """More than 1 has the model build its answer move by move, in at most this many replies."""

    @model_validator(mode="after")
    def _one_kind_of_turn(self) -> Self:
        if self.max_attempts > 1 and self.max_turns > 1:
            raise ValueError("max_attempts and max_turns are two ways to play; give only one")
        return self

    def require_allowed(self, puzzle: AnyPuzzle) -> None:
        for name, reason in _single_turn_reasons(puzzle).items():
            if getattr(self, name) > 1:
                raise BadInput(f"option {name}: must be 1 for {puzzle.name}, {reason}")


def options_taken_by(puzzle: AnyPuzzle, options: Mapping[str, Any]) -> dict[str, Any]:
    """Of reward and turn options meant for tasks of any puzzle, those that this one takes."""
    if not options:
        return {}
    turns = TurnOptions.model_fields.keys() - _single_turn_reasons(puzzle).keys()
    taken = turns | puzzle.rubric.options.model_fields.keys()
    return {name: value for name, value in options.items() if name in taken}


def _single_turn_reasons(puzzle: AnyPuzzle) -> dict[str, str]:
    reasons = {}
    if not puzzle.repairable:
        reasons["max_attempts"] = "where a second guess would be free"
    if puzzle.moves is None:
        reasons["max_turns"] = "which is not played in moves"
    return reasons
