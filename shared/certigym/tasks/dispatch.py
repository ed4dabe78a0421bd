"""The public functions for callers that hold tasks of any environment."""

from collections.abc import Mapping
from typing import Any

from certigym.errors import BadInput
from certigym.puzzle import episode
from certigym.puzzle.instance import Instance
from certigym.puzzle.spec import DEFAULT_TIME_LIMIT, AnyPuzzle
from certigym.puzzle.turns import TurnOptions, options_taken_by
from certigym.puzzle.verdict import Grade, Solved
from certigym.tasks import registry


def grade(
    instance: str | Instance, reply: str | None, *, cut_off: bool = False, **reward_options: Any
) -> Grade:
    """Grade a task of any installed environment, which takes the options that it knows."""
    puzzle = registry.puzzle_of(instance)
    return puzzle.grade(instance, reply, cut_off=cut_off, **_own_options(puzzle, reward_options))


def solve(instance: str | Instance, *, time_limit: float = DEFAULT_TIME_LIMIT) -> Solved:
    """Solve a task of any installed environment."""
    return registry.puzzle_of(instance).solve(instance, time_limit=time_limit)


def explain(instance: str | Instance) -> str:
    """Worked reasoning for a task of any installed environment, then an answer that earns 1."""
    return registry.puzzle_of(instance).explain(instance)


def play(
    instance: str | Instance, *, max_attempts: int = 1, max_turns: int = 1, **reward_options: Any
) -> episode.Episode:
    """Start an episode of any installed environment. One that allows a single reply gets one."""
    puzzle = registry.puzzle_of(instance)
    turns = dict(TurnOptions.parse({"max_attempts": max_attempts, "max_turns": max_turns}))
    own = options_taken_by(puzzle, turns) | _own_options(puzzle, reward_options)
    return episode.play(puzzle, instance, **own)


def require_known(reward_options: Mapping[str, Any]) -> None:
    """Refuse an option that no installed environment takes, or a value that one cannot."""
    unknown = set(reward_options)
    for puzzle in registry.puzzles():
        own = reward_options_of(puzzle, reward_options)
        puzzle.rubric.options.parse(own)
        unknown -= own.keys()
    if unknown:
        raise BadInput(f"unknown option {', '.join(sorted(unknown))}")


def reward_options_of(puzzle: AnyPuzzle, options: Mapping[str, Any]) -> dict[str, Any]:
    declared = puzzle.rubric.options.model_fields
    return {name: value for name, value in options.items() if name in declared}


def _own_options(puzzle: AnyPuzzle, reward_options: Mapping[str, Any]) -> dict[str, Any]:
    own = reward_options_of(puzzle, reward_options)
    if len(own) < len(reward_options):
        require_known(reward_options)
    return own
