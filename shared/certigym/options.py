"""The options that every environment shares. A docstring under an option is its help text."""

import os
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
OWN_KEY_VAR = "CERTIGYM_API_KEY"
"""The default key for a URL that a user names: a provider's key must not go to another's URL."""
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
        # Unlike Path.expanduser, this leaves an unknown user for the reader to refuse.
        return os.path.expanduser(source) if isinstance(source, str | Path) else source  # noqa: PTH111

    @model_validator(mode="before")
    @classmethod
    def _before_defaults(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        if "num_examples" in given and "num_tasks" in given:
            raise ValueError("num_examples and num_tasks are one option; give it once")
        # All of a source is used unless a bound is given, its frontier tasks too.
        return {"max_difficulty": MAX_DIFFICULTY, **given} if given.get("source") else given

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for name in self.GENERATOR_ONLY if self.source else ():
            if getattr(self, name) != type(self).model_fields[name].default:
                raise ValueError(f"{name} shapes generated tasks, so it cannot go with source")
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
        return (self.min_difficulty, self.max_difficulty) != (0, 2 if self.source else 1)

    def changes_reward(self) -> bool:
        """Whether any option is about grading, which a dataset's rows cannot carry."""
        graded = [
            c for c in type(self).__mro__ if issubclass(c, Grading) and not issubclass(c, Options)
        ]
        names = {"max_attempts"}.union(*(grading.model_fields for grading in graded))
        return bool(self.model_dump(include=names, exclude_defaults=True))

    def judge(self) -> "Judge | None":
        """The model that gives a second opinion on each rollout, if any."""
        return None


class Judge(Settings):
    """Where verifiers' reference judge runs. Its opinion has weight 0."""

    model: str
    api_key_var: str
    base_url: str | None = None
    """None is verifiers' default, Prime Inference."""


def comma_list(value: object) -> object:
    """For list options: `a,b`, or `["a,b"]` as `vf-eval` passes it, is `a` and `b`."""
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list):
        return value
    split = (map(str.strip, item.split(",")) if isinstance(item, str) else [item] for item in items)
    return [part for parts in split for part in parts]
