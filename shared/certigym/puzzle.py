"""The one typed object that an environment hands the core."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pydantic import ValidationError

from certigym.answers.reasoning import final_text
from certigym.errors import BadInput, Unreadable, WrongInstance, explain
from certigym.instance import MAX_INSTANCE_CHARS, Instance
from certigym.options import Grading, Options
from certigym.seeding import Draw, Rng, fingerprint
from certigym.verdict import Check, CrossCheck, Grade, Solved, Violation

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from certigym.rows import Row

InstanceT = TypeVar("InstanceT", bound=Instance)
OptionsT = TypeVar("OptionsT", bound=Options)
GradingT = TypeVar("GradingT", bound=Grading)

DEFAULT_TIME_LIMIT = 120.0


@dataclass(frozen=True, kw_only=True, eq=False)
class Puzzle(Generic[InstanceT, OptionsT, GradingT]):
    name: str
    version: int
    """The generator's version, part of every task id. Any change of output needs a new one."""
    instance: type[InstanceT]
    options: type[OptionsT]
    grading: type[GradingT]
    """The options that change a reward; `options` inherits them."""

    generator: Callable[[Draw, OptionsT], InstanceT]
    """Called again, on the same draw, until its instance falls in the split asked for."""
    split_key: Callable[[InstanceT], str] | None = None
    """The content that decides the split, in place of the prompt; equal prompts need equal keys.
    A generator that settles it early with `Draw.owns` wastes no work on the other split."""
    prover: Callable[[InstanceT], InstanceT] | None = None
    """Fills in ground truth that is too costly to find for instances that may be dropped."""
    prompt: Callable[[InstanceT], str]

    checker: Callable[[InstanceT, str, GradingT], Check]
    """Reads a reply whose reasoning is already dropped. Raises `Unreadable`."""
    weights: Callable[[InstanceT], Mapping[str, float]]
    """Each reward part's weight; they sum to 1."""
    violation_kinds: tuple[str, ...]
    repairable: bool = True
    """False where a second attempt would be a free guess."""

    solver: Callable[[InstanceT, float], tuple[InstanceT, str]]
    """Within a time limit: the instance with true ground truth, and a reply that earns 1.
    Stored ground truth is checked or replaced, never trusted."""
    cross_check: Callable[[InstanceT, float], CrossCheck]
    """Tests stored ground truth by an independent method, within a time limit."""
    cross_check_builds: bool = False
    """Whether `certigym build` cross-checks every instance that it writes."""

    policies: Mapping[str, Callable[[InstanceT, Rng], str | None]]
    """Lazy players, `constant` and `random` among them. None: the policy does not apply."""
    greedy: str
    """The policy that `certigym eval` shows as greedy; it applies to every task."""
    traits: Callable[[InstanceT], Mapping[str, float | str]]
    """What calibration reports: numbers are averaged and labels counted."""
    skeleton: Callable[[InstanceT], str]
    """The task without its names, to count tasks that repeat up to renaming."""
    picture: Callable[[Figure, InstanceT, str, Sequence[Violation]], None]
    """Draws the task, the answer in a reply (which may be unreadable) and its violations."""
    source_reader: Callable[[OptionsT], Iterator[Row] | None] | None = None
    """Reads the puzzle's own kinds of `source`; None leaves the file to the core."""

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

    def grade(
        self,
        instance: str | InstanceT,
        reply: str,
        *,
        cut_off: bool = False,
        **reward_options: Any,
    ) -> Grade:
        """Grade the last answer in `reply`. No reply makes this raise; a bad instance does."""
        grading = self.grading.parse(reward_options)
        task = self.parse(instance)
        if not task.gradable():
            raise BadInput(f"this {self.name} instance has no ground truth; `solve` fills it in")
        weights = self.weights(task)
        try:
            check = self.checker(task, final_text(reply, cut_off=cut_off), grading)
        except Unreadable as reason:
            violation = Violation("unreadable", str(reason))
            return Grade(0.0, "unreadable", dict.fromkeys(weights, 0.0), (violation,))
        except WrongInstance as error:
            name = fingerprint(self.prompt(task))
            raise WrongInstance(f"{self.name} task {name}: {error}") from None
        if grading.reward == "binary":
            reward = float(check.status == "solved")
        else:
            reward = math.fsum(weight * check.parts[part] for part, weight in weights.items())
        return Grade(reward, check.status, check.parts, tuple(check.violations))

    def solve(self, instance: str | InstanceT, *, time_limit: float = DEFAULT_TIME_LIMIT) -> Solved:
        """Fill in the ground truth, or raise `Unsolvable`, or `Unproved` after `time_limit` s."""
        if not time_limit > 0:
            raise BadInput(f"time_limit must be above 0 seconds, got {time_limit}")
        task, reply = self.solver(self.parse(instance), time_limit)
        grade = self.grade(task, reply)
        if not grade.solved:
            raise RuntimeError(f"the {self.name} checker rejects its solver's answer: {grade}")
        return Solved(task.to_json(), reply)

    def with_truth(self, instance: str | InstanceT) -> InstanceT:
        """The instance as it is, or solved if its ground truth is missing."""
        task = self.parse(instance)
        return task if task.has_truth() else self.parse(self.solve(task).instance)


AnyPuzzle = Puzzle[Any, Any, Any]


# A trainer grades a whole group of replies against each instance.
@lru_cache(maxsize=64)
def _parse(model: type[Instance], text: str) -> Any:
    try:
        return model.model_validate_json(text, strict=True)
    except ValidationError as error:
        raise BadInput(explain(error, "field")) from None
