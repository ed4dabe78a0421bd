"""The options of sudoku."""

from collections.abc import Sequence
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from certigym.errors import BadInput
from certigym.puzzle.dial import MIN_DIFFICULTY
from certigym.puzzle.options import ENDLESS, Options, Span
from certigym.puzzle.settings import comma_list
from certigym.tasks.rows import holds_tasks
from sudoku.difficulty import (
    NAMED_RANGES,
    PLAIN_END,
    SCALES,
    VARIANT_SCALES,
    difficulty_of_blanks,
    technique_at,
)
from sudoku.markings import VARIANTS, Variant

DEFAULT_SIZE = 9


class SudokuOptions(Options):
    COUNT_OPTIONS = Options.COUNT_OPTIONS | {"num_train_examples", "num_eval_examples"}
    GENERATOR_ONLY = ("blanks", "variants")

    source: str | None = Field(default=None, min_length=1)
    """Puzzles to use in place of generated ones: `sapientinc/sudoku-extreme`, a folder with a copy
    of it, a CSV, Parquet or text file of puzzles, or a file of tasks."""
    eval_type: Literal["solve", "generate"] = "solve"
    """Whether the model solves a puzzle or writes one."""
    size: int = DEFAULT_SIZE
    """Cells to a side: 4, 6, 9 or 16."""
    blanks: int | None = Field(default=None, ge=1)
    """Exactly this many blanks, whatever technique that needs, in place of a difficulty."""
    difficulty: Literal["easy", "hard"] | None = None
    """`easy`: singles suffice. `hard`: search is needed. In place of a difficulty range."""
    variants: list[Variant] | None = None
    """Rules that every puzzle adds: any of `killer`, `thermo` and `arrow`. Unset: all three above
    difficulty 2, and none below."""
    num_train_examples: int | None = Field(default=None, ge=ENDLESS)
    """The count when `split` is train, in place of `num_examples`; -1 is all of a source."""
    num_eval_examples: int | None = Field(default=None, ge=ENDLESS)
    """The count when `split` is eval, in place of `num_examples`; -1 is all of a source."""

    @field_validator("size")
    @classmethod
    def _known_size(cls, size: int) -> int:
        if size not in SCALES:
            raise ValueError(f"must be 4, 6, 9 or 16, got {size}")
        return size

    @field_validator("variants", mode="before")
    @classmethod
    def _variants_from_text(cls, variants: object) -> object:
        return comma_list(variants)

    @field_validator("variants")
    @classmethod
    def _variants_as_a_set(cls, variants: list[Variant] | None) -> list[Variant] | None:
        return variants and [variant for variant in VARIANTS if variant in variants]

    @field_validator("num_train_examples", "num_eval_examples")
    @classmethod
    def _some(cls, count: int | None) -> int | None:
        if count == 0:
            raise ValueError("must be at least 1, or -1 for all")
        return count

    @model_validator(mode="after")
    def _one_dial(self) -> Self:
        if self.blanks is not None and self.difficulty:
            raise ValueError("blanks and difficulty each set the difficulty; give only one")
        return self

    @model_validator(mode="after")
    def _room_for_variants(self) -> Self:
        if not self.variants:
            return self
        if cause := self._keeps_plain():
            raise ValueError(f"variants cannot go with {cause}")
        if self.blanks is not None or self.difficulty:
            raise ValueError(
                f"variants cannot go with {'difficulty' if self.difficulty else 'blanks'}, "
                "which is for plain puzzles; give min_difficulty and max_difficulty"
            )
        return self

    @model_validator(mode="after")
    def _possible(self) -> Self:
        size, writes = self.size, self.eval_type == "generate"
        if self.blanks is not None:
            if writes:
                raise ValueError("blanks cannot go with eval_type=generate; the model picks them")
            if self.blanks > (most := SCALES[size].most_blanks):
                raise ValueError(f"blanks={self.blanks} is out of reach: size={size} allows {most}")
        if self.difficulty == "hard" and not writes and technique_at(1, size) != "trial":
            raise ValueError(f"difficulty=hard needs search, which no puzzle of size={size} does")
        if self.source and holds_tasks(self.source):
            if self.difficulty:
                raise ValueError(
                    "difficulty cannot pick from a file of tasks; "
                    "give min_difficulty and max_difficulty"
                )
        elif self.source and writes:
            raise ValueError("eval_type=generate cannot go with a source of puzzles to solve")
        return self

    def check_moves(self) -> None:
        if self.eval_type == "generate":
            raise BadInput(
                "option max_turns: must be 1 with eval_type=generate, which has no moves"
            )

    def requested(self) -> int | None:
        own = self.num_train_examples if self.split == "train" else self.num_eval_examples
        return super().requested() if own is None else own

    def span(self) -> Span | None:
        if self.blanks is not None:
            level = difficulty_of_blanks(self.blanks, self.size)
            return Span(level, level, f"blanks={self.blanks}")
        if self.difficulty:
            return Span(*NAMED_RANGES[self.difficulty], f"difficulty={self.difficulty}")
        if not self.source and (cause := self._keeps_plain()):
            return Span(MIN_DIFFICULTY, PLAIN_END, cause)
        return None

    def variants_at(self, difficulty: float) -> Sequence[Variant]:
        if self.variants is None:
            return VARIANTS if difficulty > PLAIN_END else ()
        return self.variants

    def _keeps_plain(self) -> str | None:
        """The option, if any, that rules out variants, and with them the top of the dial."""
        if self.eval_type == "generate":
            return "eval_type=generate"
        if self.size not in VARIANT_SCALES:
            return f"size={self.size}"
        return "variants=[]" if self.variants == [] else None
