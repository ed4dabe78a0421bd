"""What checkers, solvers and cross-checks report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

Status = Literal["solved", "suboptimal", "wrong", "unreadable"]
Outcome = Literal["agreed", "disagreed", "unchecked"]


@dataclass(frozen=True, slots=True)
class Violation:
    """A broken rule. Models read these in repair turns, so none may reveal a solution."""

    kind: str
    message: str
    subjects: tuple[str, ...] = ()
    """The scenes, tasks or cells concerned."""


@dataclass(frozen=True, slots=True)
class Check:
    """A checker's finding on a readable answer, before any reward is put on it."""

    status: Status
    parts: Mapping[str, float]
    violations: Sequence[Violation] = ()


@dataclass(frozen=True, slots=True)
class Grade:
    reward: float
    """From 0 to 1."""
    status: Status
    parts: Mapping[str, float]
    """Each part's own score, from 0 to 1. The shaped reward is their weighted sum."""
    violations: tuple[Violation, ...]

    @property
    def solved(self) -> bool:
        return self.status == "solved"


@dataclass(frozen=True, slots=True)
class Solved:
    instance: str
    """JSON text, with the ground truth filled in."""
    reply: str
    """A reply that earns 1.0."""


@dataclass(frozen=True, slots=True)
class CrossCheck:
    """A second method's opinion of an instance's stored ground truth."""

    outcome: Outcome
    detail: str = ""
    refutations: int = 0
    """Exact infeasibility proofs: of a shorter schedule, a second solution or another answer."""
