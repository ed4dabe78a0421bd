"""`certigym show`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from certigym.analysis.runs.traces import trace_files
from certigym.cli.arguments import (
    ANY_FILE,
    Arguments,
    AsJson,
    Count,
    JsonOptions,
    finite_config,
    is_file,
)
from certigym.cli.interrupts import prompt_exit
from certigym.cli.output import note, say, say_json, say_table, say_verdict, verdict_fields
from certigym.cli.traces import show_traces
from certigym.errors import BadInput
from certigym.tasks import dispatch, registry
from certigym.tasks.adaptive import is_adaptive_folder
from certigym.tasks.rows import read_lines
from certigym.tasks.solutions import reference_reply


@prompt_exit()
def show(
    words: Annotated[list[str], typer.Argument(metavar="ENV|FILE|FOLDER")],
    reply: Annotated[str | None, typer.Option(metavar="TEXT", help="A reply to grade.")] = None,
    reply_file: Annotated[str | None, typer.Option(metavar="FILE", help="One in a file.")] = None,
    out: Annotated[Path | None, typer.Option(help="Draw to this .png or .svg.")] = None,
    worked: Annotated[bool, typer.Option("--worked", help="Show the reasoning too.")] = False,
    count: Count = None,
    json_options: JsonOptions = "{}",
    as_json: AsJson = False,
) -> None:
    """Show a task and its solution, the verdict on a reply, a rollout, or adaptive levels."""
    arguments = Arguments.read(words, json_options, count)
    target = arguments.only_target("ENV, FILE or FOLDER")
    if is_adaptive_folder(target):
        if arguments.flags or arguments.values or worked or reply is not None or reply_file:
            raise BadInput("an adaptive folder takes only --out and --json")
        _show_levels(Path(target), out, as_json)
        return
    if is_file(target) and (traces := trace_files(Path(target))):
        if reply is not None or reply_file:
            raise BadInput("traces hold their own replies; leave out --reply and --reply-file")
        show_traces(traces, arguments.given(ANY_FILE.groups), out, worked, as_json)
        return
    if reply is not None and reply_file:
        raise BadInput("give --reply or --reply-file, not both")
    if reply_file:
        reply = "".join(read_lines(reply_file))
    [(environment, given)] = arguments.selected(files=True)
    if not given.keys() & environment.groups.tasks.COUNT_OPTIONS:
        given["num_examples"] = 1
    config = finite_config(environment, given)
    if config.tasks.count() != 1 and (out or reply is not None):
        raise BadInput("--reply and --out are about one task; pick it with --seed-offset")

    for task in environment.tasks(config):
        puzzle = registry.puzzle(task.env)
        solution = reference_reply(puzzle, task, worked=worked)
        reward_options = dispatch.reward_options_of(puzzle, task.scoring)
        grade = None if reply is None else puzzle.grade(task.instance, reply, **reward_options)
        if out:
            _draw(task.instance, solution if reply is None else reply, out)
        if as_json:
            shown: dict[str, Any] = {**task.row(), "solution": solution}
            say_json(shown | ({"verdict": verdict_fields(grade)} if grade else {}), indent=None)
            continue
        level = "" if task.difficulty is None else f", difficulty {task.difficulty:g}"
        prompt = "\n\n".join(message["content"] for message in task.prompt)
        say(f"{task.id}{level}\n\n{prompt}\n\nSolution:\n{solution}\n")
        if grade:
            say_verdict(grade)


def _show_levels(folder: Path, out: Path | None, as_json: bool) -> None:
    from certigym.analysis.levels import draw_levels, levels_table, read_levels
    from certigym.tasks.saving import save

    entries = read_levels(folder)
    if out:
        from certigym.analysis.pictures import format_of

        save(out, draw_levels(entries, format_of(out)))
        note(f"wrote {out}")
    if as_json:
        say_json({"levels": {one.entry: one.level for one in entries}, "entries": entries})
    else:
        say_table(levels_table(entries))


def _draw(instance: str, reply: str, out: Path) -> None:
    from certigym.analysis.pictures import draw_task, format_of
    from certigym.tasks.saving import save

    save(out, draw_task(instance, reply, format_of(out)))
    note(f"wrote {out}")
