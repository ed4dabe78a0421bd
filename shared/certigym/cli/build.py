"""`certigym build`."""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from certigym.cli.arguments import Arguments, Count, JsonOptions, Ray, finite_options
from certigym.cli.output import note, tracked


class Columns(StrEnum):
    CERTIGYM = "certigym"
    VERL = "verl"


def build(
    words: Annotated[list[str], typer.Argument(metavar="ENV")],
    out: Annotated[Path, typer.Option(help="A .parquet or .jsonl file.")],
    count: Count = None,
    with_solutions: Annotated[
        bool, typer.Option("--with-solutions", help="Add reference replies.")
    ] = False,
    columns: Annotated[Columns, typer.Option("--format", help="verl adds its columns.")] = (
        Columns.CERTIGYM
    ),
    ray: Ray = None,
    json_options: JsonOptions = "{}",
) -> None:
    """Write tasks to a file that `source` loads back."""
    from certigym.tasks import export

    arguments = Arguments.read(words, json_options, count)
    arguments.only_target("ENV")
    [(environment, given)] = arguments.selected()
    options = finite_options(environment, given)
    make = partial(export.make_record, with_solutions=with_solutions)
    records = tracked(
        environment.map(make, options, ray=ray), environment.name, options.tasks.count()
    )
    export.write_records(export.for_verl(records) if columns is Columns.VERL else records, out)
    note(f"wrote {out}")
