"""The base of every puzzle's instance model."""

from collections.abc import Collection
from typing import Annotated

from pydantic import BaseModel, ConfigDict, StringConstraints, field_validator

from certigym.text import fold, fold_all

FORMAT_VERSION = 1
MAX_INSTANCE_CHARS = 8_000_000

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class Instance(BaseModel):
    """A task's data and ground truth.

    Nested records are plain dataclasses, which generators build several times faster than models.
    """

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    env: str
    format_version: int = FORMAT_VERSION

    @field_validator("format_version")
    @classmethod
    def _known_version(cls, version: int) -> int:
        if version != FORMAT_VERSION:
            raise ValueError(
                f"this release reads format {FORMAT_VERSION}, not {version}; "
                "a later format needs a later certigym"
            )
        return version

    def has_truth(self) -> bool:
        """Whether the ground truth is stored. A task from a file is solved if it is not."""
        return True

    def gradable(self) -> bool:
        """Whether a reply can be graded without solving first."""
        return self.has_truth()

    def to_json(self) -> str:
        return self.model_dump_json(exclude_none=True)


def require_distinct(names: Collection[str], field: str) -> None:
    """Refuse names that a reply could not tell apart."""
    if len(set(fold_all(names))) == len(names):
        return
    seen: dict[str, str] = {}
    for name in names:
        key = fold(name)
        if key in seen:
            raise ValueError(
                f"{field}: {name!r} appears twice"
                if seen[key] == name
                else f"{field}: {seen[key]!r} and {name!r} differ only in letter case or form"
            )
        seen[key] = name
