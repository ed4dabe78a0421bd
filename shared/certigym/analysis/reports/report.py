"""What a command found, ready to print, draw or save."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from certigym.analysis.runs.traces import Rollout
from certigym.analysis.statistics import Interval
from certigym.analysis.tables import Table


class Point(NamedTuple):
    difficulty: float
    value: float
    interval: Interval | None = None


Curves = dict[str, dict[str, list[Point]]]
"""By environment, then by player."""
Ending = Literal["passed", "failed", "interrupted"]

BLIND_FLOOR = "blind floor"


@dataclass(frozen=True, kw_only=True)
class Report:
    title: str
    data: Mapping[str, Any] | None
    """What `--json` prints; None if nothing could be scored."""
    tables: Sequence[Table] = ()
    further_tables: Sequence[Table] = ()
    """Too many for a terminal, so only the page has them."""
    curves: Curves = field(default_factory=dict)
    measure: str = "solve rate"
    """What the curves show."""
    failures: Sequence[Rollout] = ()
    failures_are_sample: bool = False
    labels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """The label-valued traits of the failures' tasks, by `Rollout.task_key`."""
    warnings: Sequence[str] = ()
    ending: Ending = "passed"
