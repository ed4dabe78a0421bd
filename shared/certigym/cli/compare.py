"""`certigym compare`."""

from pathlib import Path
from typing import Annotated

import typer

from certigym.cli.arguments import AsJson
from certigym.cli.reports import Destination

Traces = Annotated[Path, typer.Argument(help="A folder that was given to -o, or one run in it.")]


def compare(a: Traces, b: Traces, as_json: AsJson = False) -> None:
    """How much better B did than A on the tasks that they share, and whether that is luck."""
    from certigym.analysis import comparison

    Destination(as_json).deliver(comparison.compare(a, b))
