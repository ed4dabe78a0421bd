"""A stored task, as a reader of files hands it to the core."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Row:
    """One stored record: dataset columns with an `instance`, or a bare instance."""

    file: str
    line: int
    fields: Mapping[str, Any]

    @property
    def where(self) -> str:
        return f"{self.file}, line {self.line}"

    @property
    def instance(self) -> str:
        instance = self.fields.get("instance", self.fields)
        return instance if isinstance(instance, str) else json.dumps(instance)
