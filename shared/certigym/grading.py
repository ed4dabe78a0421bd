"""Grading and solving for callers that hold tasks of any environment."""

from collections.abc import Mapping
from typing import Any

from certigym import registry
from certigym.errors import BadInput
from certigym.instance import Instance
from certigym.puzzle import DEFAULT_TIME_LIMIT, AnyPuzzle
from certigym.verdict import Grade, Solved


def grade(
    instance: str | Instance, reply: str, *, cut_off: bool = False, **reward_options: Any
) -> Grade:
    """Grade a task of any installed environment, which takes the options that it knows."""
    puzzle = registry.puzzle_of(instance)
    own = options_for(puzzle, reward_options)
    if len(own) < len(reward_options):
        require_known(reward_options)
    return puzzle.grade(instance, reply, cut_off=cut_off, **own)


def solve(instance: str | Instance, *, time_limit: float = DEFAULT_TIME_LIMIT) -> Solved:
    """Solve a task of any installed environment."""
    return registry.puzzle_of(instance).solve(instance, time_limit=time_limit)


def options_for(puzzle: AnyPuzzle, options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name in puzzle.grading.model_fields}


def require_known(reward_options: Mapping[str, Any]) -> None:
    """Refuse an option that no installed environment takes, or a value that one cannot."""
    unknown = set(reward_options)
    for puzzle in registry.puzzles():
        own = options_for(puzzle, reward_options)
        puzzle.grading.parse(own)
        unknown -= own.keys()
    if unknown:
        raise BadInput(f"unknown option {', '.join(sorted(unknown))}")
