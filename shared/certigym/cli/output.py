"""Results go to stdout and progress to stderr, both as text that a terminal cannot act on."""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from certigym.analysis.monitor import Monitor
from certigym.puzzle.verdict import Grade
from certigym.text import printable

if TYPE_CHECKING:
    from certigym.analysis.tables import Table

EXIT_FAILED = 1
EXIT_BAD_INPUT = 2
LOG_EVERY_SECONDS = 5
UNWRAPPED_WIDTH = 1000


def say(text: str = "") -> None:
    print(printable(text))


def note(text: str) -> None:
    print(printable(text), file=sys.stderr)


def say_json(value: object, indent: int | None = 2) -> None:
    print(json.dumps(value, indent=indent, default=asdict))


def verdict_fields(grade: Grade) -> dict[str, Any]:
    return {
        "reward": grade.reward,
        "solved": grade.solved,
        "status": grade.status,
        "parts": grade.parts,
        "violations": grade.violations,
    }


def say_verdict(grade: Grade) -> None:
    parts = ", ".join(f"{part} {score:.3g}" for part, score in grade.parts.items())
    say(f"Verdict: {grade.status}, reward {grade.reward:.3f} ({parts})")
    for violation in grade.violations:
        say(f"- {violation.message}")


def say_table(table: Table) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table as RichTable

    shown = RichTable(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for number, heading in enumerate(table.header):
        shown.add_column(heading, justify="left" if table.holds_text(number) else "right")
    for row in table.rows:
        shown.add_row(*map(printable, row))
    say(table.title)
    # At full width: a narrow terminal may wrap a line, but no figure is ever cut short.
    Console(markup=False, emoji=False, highlight=False, width=UNWRAPPED_WIDTH).print(shown)
    say(f"{table.note}\n" if table.note else "")


@contextmanager
def progress(label: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Yields a function that takes the count done: a bar on a terminal, else a few lines."""
    label = printable(label)
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

        columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
        with Progress(
            *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
        ) as bar:
            task = bar.add_task(label, total=total)
            yield lambda done: bar.update(task, completed=done)
        return
    due = time.monotonic() + LOG_EVERY_SECONDS

    def log(done: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + LOG_EVERY_SECONDS
            note(f"{label}: {done}/{total or '?'}")

    yield log


TERMINAL = Monitor(progress, note)
tracked = TERMINAL.tracked
