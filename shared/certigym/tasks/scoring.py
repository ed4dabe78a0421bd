"""The `scoring` column: reward and turn options on their way from a row to whatever scores it."""

from collections.abc import Mapping
from typing import Any

import jiter

from certigym.errors import BadInput
from certigym.text import brief


def read_scoring(column: object) -> dict[str, Any]:
    """The options in a row's `scoring` column, which may be missing."""
    if not column:
        return {}
    try:
        options = jiter.from_json(column.encode()) if isinstance(column, str) else column
    except ValueError:
        options = None
    if not isinstance(options, dict):
        raise BadInput(f"field scoring: must be a JSON object, got {brief(repr(column))}")
    return options


def agreed(carried: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """The options that a row carries, with those given later. Neither may overrule the other."""
    for name in sorted(carried.keys() & given.keys()):
        if carried[name] != given[name]:
            raise BadInput(
                f"option {name}: the task was made with {brief(repr(carried[name]))}, "
                f"but {brief(repr(given[name]))} is given; leave one of them out"
            )
    return {**carried, **given}
