"""`certigym build`."""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from certigym.cli.arguments import Arguments, Count, JsonOptions, Ray, finite_config
from certigym.cli.interrupts import prompt_exit
from certigym.cli.output import note, tracked


class Format(StrEnum):
    CERTIGYM = "certigym"
    VERL = "verl"


@prompt_exit()
def build(
    words: Annotated[list[str], typer.Argument(metavar="ENV")],
    out: Annotated[Path, typer.Option(help="A .parquet or .jsonl file.")],
    count: Count = None,
    with_solutions: Annotated[
        bool, typer.Option("--with-solutions", help="Add reference replies.")
    ] = False,
    worked: Annotated[
        bool, typer.Option("--worked", help="Add reference replies that show their reasoning.")
    ] = False,
    file_format: Annotated[Format, typer.Option("--format", help="verl adds its columns.")] = (
        Format.CERTIGYM
    ),
    ray: Ray = None,
    json_options: JsonOptions = "{}",
) -> None:
    """Write tasks to a file that `source` loads back."""
    from certigym.tasks import export

    arguments = Arguments.read(words, json_options, count)
    arguments.only_target("ENV")
    [(environment, given)] = arguments.selected()
    config = finite_config(environment, given)
    make = partial(export.built_row, with_solutions=with_solutions or worked, worked=worked)
    rows = tracked(environment.map(make, config, ray=ray), environment.name, config.tasks.count())
    export.write_rows(
        export.for_verl(rows) if file_format is Format.VERL else rows,
        out,
        with_scoring=environment.may_carry_scoring(config),
    )
    note(f"wrote {out}")
