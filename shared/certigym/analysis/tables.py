"""A table of plain text, for the terminal, the HTML page and Markdown alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

LabelT = TypeVar("LabelT", bound=tuple[str, ...])
Cells = Mapping[str, str | None]
"""A row's cells by heading; None where the row has no value."""


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    label_columns: int = 1
    """The columns after these hold numbers."""
    ends_in_text: bool = False
    """Whether the last column holds words."""

    def holds_text(self, column: int) -> bool:
        return column < self.label_columns or (self.ends_in_text and column == len(self.header) - 1)


def table_of(
    title: str, labels: Sequence[str], rows: Mapping[LabelT, Cells], note: str = ""
) -> Table:
    """A table without the columns in which no row has a value."""
    headings = dict.fromkeys(heading for cells in rows.values() for heading in cells)
    kept = [heading for heading in headings if any(row.get(heading) for row in rows.values())]
    lines = [
        [*label, *(row.get(heading) or "-" for heading in kept)] for label, row in rows.items()
    ]
    return Table(title, [*labels, *kept], lines, note, len(labels))


def percent(share: float | None) -> str | None:
    return None if share is None else f"{share:.0%}"


def decimal(value: float | None, places: int) -> str | None:
    return None if value is None else f"{value:,.{places}f}"


def rate_with_interval(rate: float | None, interval: tuple[float, float] | None) -> str | None:
    if interval is None:
        return None
    return f"{percent(rate)} ({100 * interval[0]:.0f}-{100 * interval[1]:.0f})"
