"""One task played to its end: a single reply, repair turns, or moves. No trainer is needed."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from typing_extensions import TypedDict

from certigym.errors import BadInput, Unreadable, Unsolvable
from certigym.puzzle.instance import Instance
from certigym.puzzle.moves import Moves, Progress
from certigym.puzzle.rubric import RewardOptions
from certigym.puzzle.spec import DEFAULT_TIME_LIMIT, AnyPuzzle, require_time
from certigym.puzzle.turns import TurnOptions
from certigym.puzzle.verdict import Grade, Violation
from certigym.text import listing

RETRY_FACTOR = 0.9
MAX_LISTED = 20


class Message(TypedDict):
    role: str
    content: str


@dataclass(frozen=True, slots=True)
class Step:
    feedback: str | None
    """The next user message; None once the episode is done."""
    done: bool
    reward: float
    """0 until the episode is done."""


class Episode(ABC):
    """Made by `play`. Give `step` each reply until it says that the episode is done."""

    def __init__(
        self, puzzle: AnyPuzzle, instance: Instance, options: RewardOptions, max_replies: int
    ) -> None:
        self.puzzle = puzzle
        self.instance = instance
        self.reward_options = options
        self.max_replies = max_replies
        self.replies = 0
        """How many replies it has taken."""
        self.grade: Grade | None = None
        """Once it is done, the verdict on the final answer, before any discount."""

    @property
    def prompt(self) -> list[Message]:
        return [{"role": "user", "content": self.puzzle.prompt(self.instance)}]

    @property
    def done(self) -> bool:
        return self.grade is not None

    @property
    def discount(self) -> float:
        """The factor on the final answer's reward."""
        return 1.0

    @property
    def reward(self) -> float:
        return self.grade.reward * self.discount if self.grade else 0.0

    def step(self, reply: str | None, cut_off: bool = False) -> Step:
        """Take the model's next reply. `cut_off` says that it did not come to its own end."""
        if self.done:
            raise BadInput("this episode is done; `play` starts another")
        self.replies += 1
        feedback = self._respond(reply, cut_off)
        if feedback is not None and self.replies < self.max_replies:
            return Step(feedback, done=False, reward=0.0)
        self.finish()
        return Step(None, done=True, reward=self.reward)

    def finish(self) -> Grade:
        """End the episode where it stands, as when no further reply can be had."""
        if self.grade is None:
            self.grade = self._final_grade()
        return self.grade

    @abstractmethod
    def on_track(self, time_limit: float = DEFAULT_TIME_LIMIT) -> bool:
        """Whether what is placed can still be completed to a solved answer; or `Unproved`."""

    @abstractmethod
    def _respond(self, reply: str | None, cut_off: bool) -> str | None:
        """The feedback on a reply, or None if it ends the episode."""

    @abstractmethod
    def _final_grade(self) -> Grade: ...


class AttemptEpisode(Episode):
    """Each reply is a whole answer, and a wrong one may be tried again."""

    _latest: Grade | None = None

    @property
    def discount(self) -> float:
        return RETRY_FACTOR ** max(0, self.replies - 1)

    def on_track(self, time_limit: float = DEFAULT_TIME_LIMIT) -> bool:
        """An attempt places nothing, so every solved answer is within reach until the end."""
        require_time(time_limit)
        if self.grade:
            return self.grade.solved
        try:
            self.puzzle.with_truth(self.instance, time_limit)
        except Unsolvable:
            return False
        return True

    def _respond(self, reply: str | None, cut_off: bool) -> str | None:
        grade = self.puzzle.grade_reply(self.instance, reply, cut_off, self.reward_options)
        self._latest = grade
        if grade.status not in ("wrong", "unreadable"):
            return None
        problem = "is not valid" if grade.status == "wrong" else "could not be read"
        closing = "Give your whole answer again, in the format asked for."
        return "\n".join([f"That answer {problem}:", *_bullets(grade.violations), closing])

    def _final_grade(self) -> Grade:
        return self._latest or self.puzzle.grade_reply(
            self.instance, "", False, self.reward_options
        )


class MoveEpisode(Episode):
    """Each reply is a part of the answer, merged into what is placed."""

    def __init__(
        self, puzzle: AnyPuzzle, instance: Instance, options: RewardOptions, max_replies: int
    ) -> None:
        super().__init__(puzzle, instance, options, max_replies)
        self.moves = _moves_of(puzzle)
        self._instructions = move_instructions(puzzle, instance, max_replies)
        self.placed = self.moves.start(instance)
        """The partial answer so far."""
        self.progress: Progress = self.moves.progress(instance, self.placed)
        self._moved = False

    @property
    def prompt(self) -> list[Message]:
        return [{"role": "user", "content": self.puzzle.prompt(self.instance) + self._instructions}]

    def on_track(self, time_limit: float = DEFAULT_TIME_LIMIT) -> bool:
        require_time(time_limit)
        if self.progress.violations:
            return False
        return self.moves.can_complete(self.instance, self.placed, time_limit)

    def _respond(self, reply: str | None, cut_off: bool) -> str | None:
        turns_left = f"Turns left: {self.max_replies - self.replies}."
        try:
            text = self.reward_options.final_text(reply, cut_off)
            self.placed = self.moves.merge(self.instance, self.placed, text)
        except Unreadable as reason:
            return f"That move could not be read, so nothing has changed. {reason}\n{turns_left}"
        self._moved = True
        progress = self.progress = self.moves.progress(self.instance, self.placed)
        if not progress.left and not progress.violations:
            return None
        left = f"Left to place: {listing(progress.left, MAX_LISTED) or 'nothing'}."
        broken = "Broken rules:" if progress.violations else "No rule is broken."
        return "\n".join(
            [progress.placed, left, broken, *_bullets(progress.violations), turns_left]
        )

    def _final_grade(self) -> Grade:
        progress = self.progress
        if not progress.left:
            return self.puzzle.grade_answer(self.instance, self.placed, self.reward_options)
        if self._moved:
            message = f"The episode ended without a place for {listing(progress.left)}."
            violations = (Violation("unfinished", message), *progress.violations)
            return self.puzzle.unpaid(self.instance, "wrong", violations, self.reward_options)
        no_move = Violation("unreadable", "No reply held a move that could be read.")
        return self.puzzle.unpaid(self.instance, "unreadable", (no_move,), self.reward_options)


def play(
    puzzle: AnyPuzzle,
    instance: str | Instance,
    *,
    max_attempts: int = 1,
    max_turns: int = 1,
    **reward_options: Any,
) -> Episode:
    """Start an episode. `max_attempts` above 1 allows repairs, and `max_turns` plays in moves."""
    turns = TurnOptions.parse({"max_attempts": max_attempts, "max_turns": max_turns})
    turns.require_allowed(puzzle)
    options = puzzle.rubric.options.parse(reward_options)
    if turns.max_turns > 1:
        return MoveEpisode(puzzle, puzzle.gradable(instance), options, turns.max_turns)
    return AttemptEpisode(puzzle, puzzle.gradable(instance), options, turns.max_attempts)


def move_instructions(puzzle: AnyPuzzle, instance: Instance, max_turns: int) -> str:
    """What follows a task's prompt when it is played in moves."""
    return (
        f"\n\nYou need not give that whole answer at once: you have {max_turns} turns, and each "
        "reply is one move. A move places any number of pieces, and replaces what earlier moves "
        "said about them. After each move you are told what is placed, what is left and which "
        "rules are broken. What is placed becomes your answer as soon as everything is placed and "
        "no rule is broken, or when the turns run out.\n"
        f"{_moves_of(puzzle).instructions(instance)}"
    )


def _moves_of(puzzle: AnyPuzzle) -> Moves[Any, Any]:
    assert puzzle.moves, "TurnOptions.require_allowed comes first"
    return puzzle.moves


def _bullets(violations: Sequence[Violation]) -> list[str]:
    lines = [f"- {violation.message}" for violation in violations[:MAX_LISTED]]
    if (more := len(violations) - MAX_LISTED) > 0:
        lines.append(f"- ... and {more} more.")
    return lines
