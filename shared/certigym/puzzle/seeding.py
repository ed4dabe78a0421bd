"""Where a task's randomness comes from, and which split its content belongs to."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b
from random import Random
from typing import Any, Literal, TypeVar

from certigym.errors import GenerationFailed

T = TypeVar("T")
Split = Literal["train", "eval"]

EVAL_ONE_IN = 8


def digest(text: str) -> int:
    """A 128-bit hash that is the same in every process."""
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=16).digest())


def fingerprint(prompt: str) -> str:
    """The eight hex digits that end a task's id and name it in errors."""
    return f"{digest(prompt) >> 96:08x}"


def split_of(content: str) -> Split:
    """Content alone decides the split, so no seed or option can put a task in both."""
    return "eval" if digest(content) % EVAL_ONE_IN == 0 else "train"


class Rng:
    """Draws built on `Random.random` alone, the one method that Python keeps stable."""

    __slots__ = ("_sort_key", "random")

    def __init__(self, key: str) -> None:
        self.random = Random(digest(key)).random
        # A random number for any item, without the cost of a Python call for each.
        self._sort_key: Callable[[Any], Any] = partial(next, iter(self.random, None))

    def below(self, stop: int) -> int:
        return int(self.random() * stop)

    def between(self, low: int, high: int) -> int:
        """Both ends included."""
        return low + int(self.random() * (high - low + 1))

    def choice(self, items: Sequence[T]) -> T:
        return items[int(self.random() * len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=self._sort_key)

    def sample(self, items: Iterable[T], count: int) -> list[T]:
        """`count` distinct items in random order."""
        random, pool = self.random, list(items)
        return [pool.pop(int(random() * left)) for left in range(len(pool), len(pool) - count, -1)]


@dataclass(slots=True)
class Draw:
    """All that a generator may depend on, apart from its options."""

    rng: Rng
    difficulty: float
    split: Split
    rejected: int = 0
    """Candidates that the generator has thrown away, which `certigym calibrate` reports."""

    def owns(self, split_key: str) -> bool:
        """Whether content with this `Puzzle.split_key` belongs to the split being drawn."""
        return split_of(split_key) == self.split

    def tries(self, limit: int, wanted: str) -> Iterator[int]:
        """A retry loop that counts rejections and raises instead of running out."""
        for attempt in range(limit):
            yield attempt
            self.rejected += 1
        raise GenerationFailed(f"{limit} tries did not give {wanted}")
