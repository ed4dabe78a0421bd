"""The options that every environment shares. A docstring under an option is its help text."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Literal, Self, get_args

from pydantic import (
    AliasChoices,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from certigym.errors import BadInput, explain
from certigym.seeding import Split

ENDLESS = -1
MAX_DIFFICULTY = 2.0
COUNTS = frozenset({"num_examples", "num_tasks", "num_train_examples", "num_eval_examples"})
"""Every option that says how many tasks."""


class Settings(BaseModel):
    """Named values from a user, refused by name when unknown or impossible."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(dict(values))
        except ValidationError as error:
            raise BadInput(explain(error, "option")) from None

    @field_validator("*", mode="before")
    @classmethod
    def _no_flag_for_a_number(cls, value: object, info: ValidationInfo) -> object:
        # A command-line flag without its value arrives as True, which would pass for 1.
        if isinstance(value, bool):
            declared = cls.model_fields[info.field_name or ""].annotation
            if bool not in (declared, *get_args(declared)):
                raise ValueError(f"needs a value, not {value}")
        return value


class Grading(Settings):
    """The options that `grade` takes."""

    reward: Literal["shaped", "binary"] = "shaped"
    """`binary` pays 1 for solved and 0 otherwise."""


class Options(Grading):
    DEFAULT_COUNT: ClassVar[int] = 200
    GUARDS_SPLIT: ClassVar[bool] = True
    """Whether a source built for the other split is refused."""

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
    min_difficulty: float = Field(default=0.0, ge=0, le=MAX_DIFFICULTY)
    """0 to 1 is the standard range, 1 to 2 the frontier."""
    max_difficulty: float = Field(default=1.0, ge=0, le=MAX_DIFFICULTY)
    """Each task's difficulty is drawn evenly between the two."""
    curriculum: bool = False
    """Order a finite taskset from least to most difficult."""
    max_attempts: int = Field(default=1, ge=1, le=100)
    """More than 1 lets the model repair a wrong or unreadable answer, at 0.9x an attempt."""
    source: str | None = Field(default=None, min_length=1)
    """A file of tasks to use in place of generated ones."""
    cross_check: bool = False
    """Have an independent method confirm each task's ground truth before it is used."""
    workers: int | None = Field(default=None, ge=1, le=1024)
    """Processes that generate; never changes the result. Unset: as many as pay."""

    @field_validator("source", mode="before")
    @classmethod
    def _path_as_text(cls, source: object) -> object:
        return str(source) if isinstance(source, Path) else source

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.min_difficulty > self.max_difficulty:
            raise ValueError(
                f"min_difficulty {self.min_difficulty:g} is above "
                f"max_difficulty {self.max_difficulty:g}"
            )
        if self.num_examples == 0:
            raise ValueError("num_examples must be at least 1, or -1 for an endless taskset")
        if self.curriculum and self.is_endless():
            raise ValueError("curriculum needs a finite taskset; give num_examples")
        return self

    def requested(self) -> int | None:
        """The count that the user gave, if any."""
        return self.num_examples

    def count(self) -> int | None:
        """How many tasks to yield; None is all of a source, or endless without one."""
        requested = self.requested()
        if requested is None:
            return None if self.source else self.DEFAULT_COUNT
        return None if requested == ENDLESS else requested

    def is_endless(self) -> bool:
        return self.count() is None and not self.source

    def difficulty_range(self) -> tuple[float, float]:
        """Where difficulties are drawn from. Options that fix a task's size override this."""
        return self.min_difficulty, self.max_difficulty

    def narrows_difficulty(self) -> bool:
        # By value, not by whether it was named: a saved config names every default.
        return (self.min_difficulty, self.max_difficulty) != (0, 1)

    def judge(self) -> "Judge | None":
        """The model that gives a second opinion on each rollout, if any."""
        return None


class Judge(Settings):
    """Where verifiers' reference judge runs. Its opinion has weight 0."""

    model: str
    api_key_var: str
    base_url: str | None = None
    """None is verifiers' default, Prime Inference."""
