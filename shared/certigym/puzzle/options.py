"""The options that choose tasks. A puzzle adds its own in a subclass."""

import os
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

from pydantic import AliasChoices, Field, field_validator, model_validator

from certigym.puzzle.dial import MAX_DIFFICULTY, MIN_DIFFICULTY, STANDARD_RANGE, WHOLE_DIAL
from certigym.puzzle.seeding import Split
from certigym.puzzle.settings import Settings

ENDLESS = -1
MAX_CURRICULUM = 1_000_000
"""Ordering holds every task's recipe in memory."""


class Span(NamedTuple):
    """The difficulties that tasks can have once some options have fixed their size."""

    low: float
    high: float
    cause: str
    """Those options, as in `scenes=50`."""


class Options(Settings):
    DEFAULT_COUNT: ClassVar[int] = 200
    COUNT_OPTIONS: ClassVar[frozenset[str]] = frozenset({"num_examples", "num_tasks"})
    """Every option that says how many tasks."""
    GUARDS_SPLIT: ClassVar[bool] = True
    """Whether a source built for the other split is refused."""
    GENERATOR_ONLY: ClassVar[tuple[str, ...]] = ()
    """The options that mean nothing for a source, and so are refused with one."""

    num_examples: int | None = Field(
        default=None, ge=ENDLESS, validation_alias=AliasChoices("num_examples", "num_tasks")
    )
    """How many tasks; -1 is endless. Unset: the environment's default, or all of a source."""
    seed: int = Field(default=0, ge=-(2**63), lt=2**63)
    """Picks the stream; two seeds give unrelated streams."""
    seed_offset: int = Field(default=0, ge=0, lt=2**62)
    """Index of the first task."""
    split: Split = "train"
    """No task is in both splits, whatever the seeds."""
    min_difficulty: float | None = Field(default=None, ge=MIN_DIFFICULTY, le=MAX_DIFFICULTY)
    """From -1 to 3. Unset: 0, or -1 with `adaptive` or a source."""
    max_difficulty: float | None = Field(default=None, ge=MIN_DIFFICULTY, le=MAX_DIFFICULTY)
    """Tasks are spread evenly between the two. Unset: 1, or 3 with `adaptive` or a source."""
    curriculum: bool = False
    """Order a finite taskset from least to most difficult."""
    adaptive: str | None = Field(default=None, min_length=1)
    """A folder for outcomes; difficulty then follows the model, within the range."""
    source: str | None = Field(default=None, min_length=1)
    """A file of tasks to use in place of generated ones."""
    system_prompt: str | None = Field(default=None, min_length=1)
    """Text to put before every task, as a system message."""

    @field_validator("source", "adaptive", mode="before")
    @classmethod
    def _path_as_text(cls, path: object) -> object:
        # Unlike Path.expanduser, this leaves an unknown user for the reader to refuse.
        return os.path.expanduser(path) if isinstance(path, str | Path) else path  # noqa: PTH111

    @field_validator("adaptive")
    @classmethod
    def _same_folder_in_any_process(cls, folder: str | None) -> str | None:
        return folder and str(Path(folder).absolute())

    @model_validator(mode="before")
    @classmethod
    def _one_count(cls, given: Any) -> Any:
        if isinstance(given, dict) and "num_examples" in given and "num_tasks" in given:
            raise ValueError("num_examples and num_tasks are one option; give it once")
        return given

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for name in self.GENERATOR_ONLY if self.source else ():
            if getattr(self, name) != type(self).model_fields[name].default:
                raise ValueError(f"{name} shapes generated tasks, so it cannot go with source")
        if self.num_examples == 0:
            raise ValueError("num_examples must be at least 1, or -1 for an endless taskset")
        low, high = self.difficulty_range()
        if self.adaptive:
            self._require_room_to_adapt(low, high)
        if self.curriculum and self.is_endless():
            raise ValueError("curriculum needs a finite taskset; give num_examples")
        if self.curriculum and (self.count() or 0) > MAX_CURRICULUM:
            raise ValueError(
                f"curriculum can order at most {MAX_CURRICULUM:,} tasks; lower num_examples"
            )
        return self

    def _require_room_to_adapt(self, low: float, high: float) -> None:
        if self.split == "eval":
            raise ValueError("adaptive cannot go with split=eval: a held-out set must not move")
        if self.source:
            raise ValueError("adaptive cannot go with source, whose tasks are already made")
        if self.curriculum:
            raise ValueError("adaptive and curriculum each order the tasks; give only one")
        if not self.is_endless():
            raise ValueError("adaptive needs an endless taskset, so it cannot go with num_examples")
        if low == high and (span := self.span()) and span.low == span.high:
            raise ValueError(f"adaptive cannot go with {span.cause}, which fixes the difficulty")

    def requested(self) -> int | None:
        """The count that the user gave, if any."""
        return self.num_examples

    def count(self) -> int | None:
        """How many tasks to yield; None is all of a source, or endless without one."""
        requested = self.requested()
        if requested is None:
            return None if self.source or self.adaptive else self.DEFAULT_COUNT
        return None if requested == ENDLESS else requested

    def is_endless(self) -> bool:
        return self.count() is None and not self.source

    def bounds_difficulty(self) -> bool:
        return self.min_difficulty is not None or self.max_difficulty is not None

    def span(self) -> Span | None:
        """Where on the dial the puzzle's own options put its tasks; None leaves all of it."""
        return None

    def check_moves(self) -> None:
        """Raise `BadInput` if these options give tasks that cannot be played in moves."""

    def difficulty_range(self) -> tuple[float, float]:
        """Where difficulties are drawn from: the range asked for, within the `span`.

        A bound that the user gave is never overruled. A default one yields to the span.
        """
        default_low, default_high = WHOLE_DIAL if self.source or self.adaptive else STANDARD_RANGE
        low = default_low if self.min_difficulty is None else self.min_difficulty
        high = default_high if self.max_difficulty is None else self.max_difficulty
        span = self.span()
        if span is None or (self.min_difficulty is not None and self.max_difficulty is not None):
            _require_in_order(low, high)
        if span is None:
            return low, high
        if self.min_difficulty is not None and low > span.high:
            raise ValueError(f"{_place(span)}, below min_difficulty {low:g}; leave one of them out")
        if self.max_difficulty is not None and high < span.low:
            raise ValueError(
                f"{_place(span)}, above max_difficulty {high:g}; leave one of them out"
            )
        low, high = (min(max(bound, span.low), span.high) for bound in (low, high))
        _require_in_order(low, high)
        return low, high


def _require_in_order(low: float, high: float) -> None:
    if low > high:
        raise ValueError(f"min_difficulty {low:g} is above max_difficulty {high:g}")


def _place(span: Span) -> str:
    where = f"{span.low:g}" if span.low == span.high else f"{span.low:g} to {span.high:g}"
    return f"{span.cause} puts the difficulty at {where}"
