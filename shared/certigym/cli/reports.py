"""A report, on its way to the terminal and to files."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import typer

from certigym.cli.interrupts import EXIT_INTERRUPTED
from certigym.cli.output import EXIT_FAILED, note, say_json, say_table
from certigym.errors import BadInput
from certigym.tasks.saving import save

if TYPE_CHECKING:
    from certigym.analysis.reports.report import Report

EXIT_CODES = {"passed": 0, "failed": EXIT_FAILED, "interrupted": EXIT_INTERRUPTED}


@dataclass(frozen=True)
class Destination:
    as_json: bool
    html: Path | None = None
    plot: Path | None = None

    def __post_init__(self) -> None:
        """Refuse a bad name before the work, not after it."""
        if self.plot:
            from certigym.analysis.pictures import format_of

            format_of(self.plot)
        for path in filter(None, (self.html, self.plot)):
            if path.expanduser().is_dir():
                raise BadInput(f"{path} is a folder")

    def deliver(self, report: Report) -> NoReturn:
        if self.as_json and report.data:
            say_json(report.data)
        for table in () if self.as_json else report.tables:
            say_table(table)
        for warning in report.warnings:
            note(warning)
        if self.plot and report.curves:
            from certigym.analysis.pictures import format_of
            from certigym.analysis.reports.curves import draw_curves

            save(self.plot, draw_curves(report.curves, report.measure, format_of(self.plot)))
            note(f"wrote {self.plot}")
        if self.html and report.data:
            from certigym.analysis.reports.page import render_page

            save(self.html, render_page(report).encode())
            note(f"wrote {self.html}")
        raise typer.Exit(EXIT_CODES[report.ending])
