"""A stored task, as a reader of files hands it to the core."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from certigym.errors import BadInput


@dataclass(frozen=True, slots=True)
class Row:
    """One stored record: dataset columns with an `instance`, or a bare instance."""

    file: str
    line: int
    fields: Mapping[str, Any]
    unit: str = "line"
    """What `line` counts."""

    @property
    def where(self) -> str:
        return f"{self.file}, {self.unit} {self.line}"

    @property
    def instance(self) -> str:
        return instance_text(self.fields.get("instance", self.fields))

    def column(self, name: str) -> Any:
        """A value beside the instance; None where it is missing or blank."""
        value = self.fields.get(name) if "instance" in self.fields else None
        return None if _is_blank(value) else value

    @property
    def id(self) -> str | int | None:
        """As JSON can hold it: Parquet also has UUIDs, bytes and dates."""
        value = self.column("id")
        if isinstance(value, bytes):
            return value.hex()
        value = _unpadded(value)
        if isinstance(value, int | None):
            return value
        return str(value).encode(errors="backslashreplace").decode()


def instance_text(instance: object) -> str:
    """An instance as JSON text, from text or from an object that a table may have padded."""
    if isinstance(instance, str):
        return instance
    try:
        return json.dumps(_unpadded(instance), default=str)
    except RecursionError:
        raise BadInput("the instance is nested too deeply") from None


def _unpadded(value: Any) -> Any:
    """A table gives each object the keys of all the others, as nulls, and then 3 becomes 3.0."""
    if isinstance(value, Mapping):
        return {key: _unpadded(item) for key, item in value.items() if not _is_blank(item)}
    if isinstance(value, list):
        return [_unpadded(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))
