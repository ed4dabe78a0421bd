"""What a puzzle adds to be played move by move."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic

from certigym.puzzle.instance import InstanceT
from certigym.puzzle.seeding import Rng
from certigym.puzzle.verdict import AnswerT, Violation


@dataclass(frozen=True, slots=True)
class Progress:
    """What the model is told after a move. Nothing here may say whether it can still win."""

    placed: str
    """What is placed, in brief."""
    left: Sequence[str]
    """The pieces that are still to place."""
    violations: Sequence[Violation]
    """The rules that the placed pieces break."""


@dataclass(frozen=True, kw_only=True)
class Moves(Generic[InstanceT, AnswerT]):
    """What is placed is a partial answer, of the type that the puzzle's judge takes."""

    instructions: Callable[[InstanceT], str]
    """How to write a move. Raises `BadInput` for an instance that cannot be played in moves."""
    start: Callable[[InstanceT], AnswerT]
    """The answer with nothing placed."""
    merge: Callable[[InstanceT, AnswerT, str], AnswerT]
    """A new partial answer with the move in a reply merged in. Raises `Unreadable`."""
    progress: Callable[[InstanceT, AnswerT], Progress]
    can_complete: Callable[[InstanceT, AnswerT, float], bool]
    """Whether some solved answer keeps every placed piece. Raises `Unproved` at the time limit."""
    split: Callable[[InstanceT, str, int], Sequence[str]]
    """A whole reply as at most this many moves, for scripted players."""
    probe: Callable[[InstanceT, AnswerT, Progress, Rng], str | None]
    """A lazy player's next whole answer, which changes only what the feedback blames.
    None for a task that it does not apply to."""
