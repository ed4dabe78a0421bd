"""Stored replies: rows that hold an instance and what a model said to it."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from certigym.errors import BadInput, describe
from certigym.puzzle.row import Row
from certigym.puzzle.verdict import Grade
from certigym.tasks import dispatch, registry
from certigym.tasks.scoring import agreed, read_scoring


class _Flags(BaseModel):
    model_config = ConfigDict(defer_build=True)

    cut_off: bool | None
    """Tables save it as 1.0 or "True" too."""


def grade_row(row: Row, reward_options: Mapping[str, Any]) -> Grade:
    """Grade a row's `reply` as one whole answer. Missing ground truth is solved for."""
    for name in ("instance", "reply"):
        if name not in row.fields:
            raise BadInput(f"field {name} is missing")
    reply = row.column("reply")
    if not isinstance(reply, str | None):
        raise BadInput("field reply is not text")
    try:
        cut_off = bool(_Flags(cut_off=row.column("cut_off") or None).cut_off)
    except ValidationError as error:
        raise BadInput(describe(error, "field")) from None
    text = row.instance
    puzzle = registry.puzzle_of(text)
    instance = puzzle.parse(text)
    if not instance.gradable():
        instance = puzzle.with_truth(instance)
    carried = dispatch.reward_options_of(puzzle, read_scoring(row.column("scoring")))
    return dispatch.grade(instance, reply, cut_off=cut_off, **agreed(carried, reward_options))
