"""The one typed object that an environment hands the core."""

from __future__ import annotations

import math
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from pydantic import ValidationError

from certigym.answers.reasoning import final_text, reasoning
from certigym.errors import BadInput, Unreadable, WrongInstance, describe
from certigym.puzzle.instance import MAX_INSTANCE_CHARS, Instance, InstanceT
from certigym.puzzle.moves import Moves
from certigym.puzzle.options import Options
from certigym.puzzle.row import Row
from certigym.puzzle.rubric import RewardOptions, Rubric, all_or_nothing
from certigym.puzzle.seeding import Draw, Rng, fingerprint
from certigym.puzzle.settings import Settings
from certigym.puzzle.verdict import (
    AnswerT,
    CrossCheck,
    Grade,
    Solved,
    Status,
    Verdict,
    Violation,
    Worked,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure

OptionsT = TypeVar("OptionsT", bound=Options)

DEFAULT_TIME_LIMIT = 120.0
MAX_WORKED_CHARS = 32_000


class Observer(NamedTuple):
    """Work of a puzzle's own on each scored verifiers trace. It cannot change the reward."""

    options: type[Settings]
    observe: Callable[[Any, Any, Any], Awaitable[None]]
    """Takes those options, the task's data and the trace."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Puzzle(Generic[InstanceT, AnswerT, OptionsT]):
    """A puzzle needs the first six fields. Each of the others adds a feature."""

    instance: type[InstanceT]
    """The default of its `env` field is the puzzle's name."""
    generator: Callable[[Draw, OptionsT], InstanceT]
    """Called again, on the same draw, until its instance falls in the split asked for."""
    prompt: Callable[[InstanceT], str]
    reader: Callable[[InstanceT, str], AnswerT]
    """Finds the answer in a reply whose reasoning is already dropped. Raises `Unreadable`."""
    judge: Callable[[InstanceT, AnswerT], Verdict]
    solver: Callable[[InstanceT, float], tuple[InstanceT, str]]
    """Within a time limit: the instance with true ground truth, and a reply that earns 1.
    Stored ground truth is checked or replaced, never trusted."""

    summary: str = ""
    version: int = 1
    """The generator's version, part of every task id. Any change of output needs a new one."""
    options: type[OptionsT] = Options  # type: ignore[assignment]
    split_key: Callable[[InstanceT], str] | None = None
    """The content that decides the split, in place of the prompt; equal prompts need equal keys."""
    settles_split: bool = False
    """Whether the generator asks `Draw.owns` itself, so that the core need not ask again."""
    prover: Callable[[InstanceT], InstanceT] | None = None
    """Fills in ground truth that is too costly to find for instances that may be dropped."""
    source_reader: Callable[[OptionsT], Iterable[Row] | None] | None = None
    """Reads the puzzle's own kinds of `source`; None leaves the file to the core."""

    rubric: Rubric[InstanceT, AnswerT, Any] = field(default=all_or_nothing("correct"))
    violation_kinds: tuple[str, ...] = ()
    """The kinds that get a metric of their own."""
    repairable: bool = True
    """False where a second attempt would be a free guess."""
    moves: Moves[InstanceT, AnswerT] | None = None
    explainer: Callable[[InstanceT, Rng], Iterable[str]] | None = None
    """The lines of a worked solution. The last is the answer."""
    observer: Observer | None = None

    cross_check: Callable[[InstanceT, float], CrossCheck] | None = None
    """Tests stored ground truth by an independent method, within a time limit."""
    cross_check_builds: bool = False
    """Whether `certigym build` cross-checks every instance that it writes."""
    policies: Mapping[str, Callable[[InstanceT, Rng], str | None]] = field(default_factory=dict)
    """Lazy players. One returns None for a task that it does not apply to."""
    blind_policies: tuple[str, ...] = ("constant", "random")
    """Those that guess without reasoning. The best of them is the floor that a model must beat."""
    greedy: str | None = None
    """The policy that `certigym eval` shows as greedy; it applies to every task."""
    blind_rate: Callable[[float, OptionsT], float] = lambda difficulty, options: 0.0
    """Roughly the share that guessing solves at a difficulty; adaptive streams aim above it."""
    traits: Callable[[InstanceT], Mapping[str, float | str]] = lambda instance: {}
    """What reports say of a task: numbers are averaged, and results are broken down by labels."""
    skeleton: Callable[[InstanceT], str] | None = None
    """The task without its names, to count tasks that repeat up to renaming."""
    picture: Callable[[Figure, InstanceT, AnswerT | None, Sequence[Violation]], None] | None = None
    """Draws the task, the answer (None if unreadable, partial in moves) and its violations."""

    @cached_property
    def name(self) -> str:
        name = self.instance.model_fields["env"].default
        if not isinstance(name, str):
            raise TypeError(f"give the env field of {self.instance.__name__} a default: its name")
        return name

    def parse(self, instance: str | InstanceT) -> InstanceT:
        if isinstance(instance, self.instance):
            return instance
        if not isinstance(instance, str):
            raise BadInput(
                f"an instance is JSON text or a {self.instance.__name__}, "
                f"not a {type(instance).__name__}"
            )
        if len(instance) > MAX_INSTANCE_CHARS:
            raise BadInput(f"an instance may have at most {MAX_INSTANCE_CHARS:,} characters")
        parsed: InstanceT = _parse(self.instance, instance)
        return parsed

    def gradable(self, instance: str | InstanceT) -> InstanceT:
        """The parsed instance; refused if it must be solved before a reply can be graded."""
        parsed = self.parse(instance)
        if not parsed.gradable():
            raise BadInput(f"this {self.name} instance has no ground truth; `solve` fills it in")
        return parsed

    def with_truth(
        self, instance: str | InstanceT, time_limit: float = DEFAULT_TIME_LIMIT
    ) -> InstanceT:
        """The instance as it is, or solved if its ground truth is missing."""
        parsed = self.parse(instance)
        if parsed.has_truth():
            return parsed
        return self.parse(self.solve(parsed, time_limit=time_limit).instance)

    def grade(
        self,
        instance: str | InstanceT,
        reply: str | None,
        *,
        cut_off: bool = False,
        **reward_options: Any,
    ) -> Grade:
        """Grade the last answer in `reply`. No reply makes this raise; a bad instance does."""
        options = self.rubric.options.parse(reward_options)
        return self.grade_reply(self.gradable(instance), reply, cut_off, options)

    def grade_reply(
        self, instance: InstanceT, reply: str | None, cut_off: bool, options: RewardOptions
    ) -> Grade:
        try:
            answer = self.reader(instance, options.final_text(reply, cut_off))
        except Unreadable as reason:
            violation = Violation("unreadable", str(reason))
            return self.unpaid(instance, "unreadable", (violation,), options)
        return self.grade_answer(instance, answer, options)

    def grade_answer(self, instance: InstanceT, answer: AnswerT, options: RewardOptions) -> Grade:
        try:
            verdict = self.judge(instance, answer)
        except WrongInstance as error:
            name = fingerprint(self.prompt(instance))
            raise WrongInstance(f"{self.name} task {name}: {error}") from None
        parts = self.rubric.scores(instance, answer, verdict, options)
        if options.reward == "binary":
            reward = float(verdict.status == "solved")
        else:
            weights = self.rubric.weights(instance, options)
            reward = math.fsum([weight * parts[part] for part, weight in weights.items()])
        return Grade(reward, verdict.status, parts, verdict.violations)

    def unpaid(
        self,
        instance: InstanceT,
        status: Status,
        violations: tuple[Violation, ...],
        options: RewardOptions,
    ) -> Grade:
        parts = dict.fromkeys(self.rubric.weights(instance, options), 0.0)
        return Grade(0.0, status, parts, violations)

    def solve(self, instance: str | InstanceT, *, time_limit: float = DEFAULT_TIME_LIMIT) -> Solved:
        """Fill in the ground truth, or raise `Unsolvable`, or `Unproved` after `time_limit` s."""
        require_time(time_limit)
        solved, reply = self.solver(self.parse(instance), time_limit)
        self._require_solved(solved, reply, "solver")
        return Solved(solved.to_json(), reply)

    def explain(self, instance: str | InstanceT) -> str:
        """Worked reasoning, then an answer that earns 1. It is the same each time for one task."""
        return self.work(instance).text

    def work(self, instance: str | InstanceT) -> Worked:
        if self.explainer is None:
            raise BadInput(f"{self.name} has no worked solutions")
        parsed = self.with_truth(instance)
        lines, length = [], -1
        for line in self.explainer(parsed, Rng(f"worked {self.prompt(parsed)}")):
            lines.append(line)
            length += len(line) + 1
            if length > MAX_WORKED_CHARS:
                raise BadInput(
                    f"this {self.name} task is too hard to explain: its worked solution passes "
                    f"{MAX_WORKED_CHARS:,} characters; lower max_difficulty"
                )
        worked = Worked("\n".join(lines[:-1]), lines[-1])
        self._require_solved(parsed, worked.text, "explainer")
        return worked

    def _require_solved(self, instance: InstanceT, reply: str, author: str) -> None:
        grade = self.grade(instance, reply)
        if grade.solved:
            return
        if markers := reasoning().markers_in(self.prompt(instance)):
            raise BadInput(f"a name holds {markers[0]}, which a reply uses to mark its reasoning")
        if final_text(reply) != reply:
            raise BadInput(
                "a name holds a model's control token or a full-width character, "
                "which is changed when a reply is read"
            )
        raise RuntimeError(f"the {self.name} judge rejects its {author}'s answer: {grade}")


AnyPuzzle = Puzzle[Any, Any, Any]


def require_time(time_limit: float) -> None:
    if not time_limit > 0:
        raise BadInput(f"time_limit must be above 0 seconds, got {time_limit}")


# A trainer grades a whole group of replies against each instance.
@lru_cache(maxsize=64)
def _parse(model: type[Instance], text: str) -> Any:
    try:
        return model.model_validate_json(text, strict=True)
    except ValidationError as error:
        raise BadInput(describe(error, "field")) from None
