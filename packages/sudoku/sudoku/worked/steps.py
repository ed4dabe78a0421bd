"""What a deduction finds, and the words that vary from task to task."""

from typing import NamedTuple, Self

from certigym import Rng


class Placement(NamedTuple):
    reason: str
    cell: int
    digit: int


class Elimination(NamedTuple):
    reason: str
    digits_by_cell: dict[int, int]


class Contradiction(NamedTuple):
    reason: str
    conclusion: str


class Wording(NamedTuple):
    """One task keeps to one wording, so that a small model has one pattern to follow."""

    lacks: str
    has: str
    so: str
    guess: str

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        return cls(
            lacks=rng.choice(("lacks", "needs", "is missing")),
            has=rng.choice(("has", "holds")),
            so=rng.choice(("so", "hence")),
            guess=rng.choice(("Guess", "As a guess, try")),
        )
