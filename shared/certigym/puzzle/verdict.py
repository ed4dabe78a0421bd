"""What judges, solvers and cross-checks report."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, TypeVar

AnswerT = TypeVar("AnswerT")
Status = Literal["solved", "suboptimal", "wrong", "unreadable"]
Agreement = Literal["agreed", "disagreed", "unchecked"]


@dataclass(frozen=True, slots=True)
class Violation:
    """A broken rule. Models read these in repair turns, so none may reveal a solution."""

    kind: str
    message: str
    subjects: tuple[str, ...] = ()
    """The scenes, tasks or cells concerned."""


@dataclass(frozen=True, slots=True)
class Verdict:
    """A judge's finding on an answer, before any reward is put on it."""

    status: Status
    violations: tuple[Violation, ...] = ()

    @classmethod
    def of(cls, violations: Iterable[Violation]) -> "Verdict":
        """Solved if no rule is broken, and otherwise wrong."""
        found = tuple(violations)
        return cls("wrong" if found else "solved", found)


@dataclass(frozen=True, slots=True)
class Grade:
    reward: float
    """From 0 to 1."""
    status: Status
    parts: Mapping[str, float]
    """Each part's own score, from 0 to 1. The reward is their weighted sum, unless binary."""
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
class Worked:
    """A worked solution."""

    reasoning: str
    answer: str
    """Earns 1.0, alone or after the reasoning."""

    @property
    def text(self) -> str:
        return f"{self.reasoning}\n{self.answer}"


@dataclass(frozen=True, slots=True)
class CrossCheck:
    """A second method's opinion of an instance's stored ground truth."""

    outcome: Agreement
    detail: str = ""
    refutations: int = 0
    """Exact infeasibility proofs: of a shorter schedule, a second solution or another answer."""
