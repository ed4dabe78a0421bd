"""`certigym grade` and `certigym solve`: one line in, one line out."""

from collections.abc import Callable
from typing import Annotated, Any

import typer

from certigym.cli.arguments import ANY_FILE, Arguments, AsJson, JsonOptions, TimeLimit
from certigym.cli.output import EXIT_BAD_INPUT, EXIT_FAILED, note, say_json, verdict_fields
from certigym.errors import BadInput, Unproved, WrongInstance
from certigym.puzzle.row import Row
from certigym.puzzle.spec import DEFAULT_TIME_LIMIT
from certigym.tasks import dispatch, registry
from certigym.tasks.rows import read_rows

FILE_HELP = "JSON Lines or Parquet; - is standard input."


def grade(
    words: Annotated[list[str], typer.Argument(metavar="FILE", help=FILE_HELP)],
    json_options: JsonOptions = "{}",
    as_json: AsJson = True,
) -> None:
    """Grade lines of {"instance", "reply"}, with an optional "cut_off"."""
    arguments = Arguments.read(words, json_options, None)
    options = arguments.given(ANY_FILE.groups)
    if options:
        dispatch.require_known(options)

    def verdict(row: Row) -> dict[str, Any]:
        reply, cut_off = row.fields.get("reply"), row.fields.get("cut_off") or False
        if "instance" not in row.fields:
            raise BadInput("field instance is missing")
        if not isinstance(reply, str):
            raise BadInput("field reply is missing or not text")
        if not isinstance(cut_off, bool):
            raise BadInput("field cut_off must be true or false")
        puzzle = registry.puzzle_of(row.instance)
        instance = puzzle.parse(row.instance)
        if not instance.gradable():
            instance = puzzle.with_truth(instance)
        return verdict_fields(dispatch.grade(instance, reply, cut_off=cut_off, **options))

    _answer_each_row(arguments.only_target("FILE"), verdict)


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


def _answer_each_row(file: str, answer: Callable[[Row], dict[str, Any]]) -> None:
    """A row that fails gets an `error` line, so that the others are kept and stay in step."""
    exit_code, row = 0, None
    for row in read_rows(file):
        named = {"id": row.fields["id"]} if "id" in row.fields else {}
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
