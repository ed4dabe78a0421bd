"""`certigym grade` and `certigym solve`: one line in, one line out."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from certigym.analysis.runs.traces import trace_files
from certigym.cli.arguments import ANY_FILE, Arguments, AsJson, JsonOptions, TimeLimit
from certigym.cli.interrupts import prompt_exit
from certigym.cli.output import EXIT_BAD_INPUT, EXIT_FAILED, note, say_json, verdict_fields
from certigym.cli.traces import grade_traces
from certigym.errors import BadInput, Unproved, WrongInstance
from certigym.puzzle.row import Row
from certigym.puzzle.spec import DEFAULT_TIME_LIMIT
from certigym.tasks import dispatch
from certigym.tasks.replies import grade_row
from certigym.tasks.rows import read_rows

FILE_HELP = "JSON Lines, JSON or Parquet; - is standard input."


def grade(
    words: Annotated[list[str], typer.Argument(metavar="FILE", help=FILE_HELP)],
    json_options: JsonOptions = "{}",
    as_json: AsJson = True,
) -> None:
    """Grade lines of {"instance", "reply"}, with an optional "cut_off"; or a run's traces."""
    arguments = Arguments.read(words, json_options, None)
    options = arguments.given(ANY_FILE.groups)
    if options:
        dispatch.require_known(options)

    def verdict(row: Row) -> dict[str, Any]:
        return verdict_fields(grade_row(row, options))

    file = arguments.only_target("FILE")
    if traces := trace_files(Path(file)):
        grade_traces(traces, options)
    else:
        _answer_each_row(file, verdict)


def solve(
    file: Annotated[str, typer.Argument(help=FILE_HELP)],
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    as_json: AsJson = True,
) -> None:
    """Solve lines of {"instance"}; print {"instance", "reply"} with the ground truth filled in."""

    def solution(row: Row) -> dict[str, Any]:
        solved = dispatch.solve(row.instance, time_limit=time_limit)
        return {"instance": solved.instance, "reply": solved.reply}

    _answer_each_row(file, solution)


@prompt_exit()
def _answer_each_row(file: str, answer: Callable[[Row], dict[str, Any]]) -> None:
    """A row that fails gets an `error` line, so that the others are kept and stay in step."""
    exit_code, row = 0, None
    for row in read_rows(file):
        named = {} if row.id is None else {"id": row.id}
        try:
            say_json(named | answer(row), indent=None)
        except (BadInput, Unproved, WrongInstance) as error:
            note(f"error: {row.where}: {error}")
            say_json(named | {"error": f"{row.where}: {error}"}, indent=None)
            code = EXIT_BAD_INPUT if isinstance(error, BadInput) else EXIT_FAILED
            exit_code = max(exit_code, code)
    if row is None:
        raise BadInput(f"{file} holds no rows")
    raise typer.Exit(exit_code)
