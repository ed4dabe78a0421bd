"""`certigym show`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from certigym.cli.arguments import Arguments, AsJson, Count, JsonOptions, finite_options
from certigym.cli.output import note, say, say_json, verdict_fields
from certigym.errors import BadInput, located
from certigym.puzzle.verdict import Grade
from certigym.tasks import dispatch, registry
from certigym.tasks.rows import read_lines


def show(
    words: Annotated[list[str], typer.Argument(metavar="ENV|FILE")],
    reply: Annotated[str | None, typer.Option(metavar="TEXT", help="A reply to grade.")] = None,
    reply_file: Annotated[str | None, typer.Option(metavar="FILE", help="One in a file.")] = None,
    out: Annotated[Path | None, typer.Option(help="Draw to this .png or .svg.")] = None,
    count: Count = None,
    json_options: JsonOptions = "{}",
    as_json: AsJson = False,
) -> None:
    """Show a task's prompt and solution, or the verdict on a reply. --seed-offset picks a task."""
    arguments = Arguments.read(words, json_options, count)
    arguments.only_target("ENV or FILE")
    if reply is not None and reply_file:
        raise BadInput("give --reply or --reply-file, not both")
    if reply_file:
        reply = "".join(read_lines(reply_file))
    [(environment, given)] = arguments.selected(files=True)
    if not given.keys() & {"num_examples", "num_tasks"}:
        given["num_examples"] = 1
    options = finite_options(environment, given)
    if options.tasks.count() != 1 and (out or reply is not None):
        raise BadInput("--reply and --out are about one task; pick it with --seed-offset")

    for task in environment.tasks(options):
        puzzle = registry.puzzle(task.env)
        with located(f"task {task.id}"):
            solution = puzzle.solve(task.instance).reply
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
            _say_verdict(grade)


def _say_verdict(grade: Grade) -> None:
    parts = ", ".join(f"{part} {score:.3g}" for part, score in grade.parts.items())
    say(f"Verdict: {grade.status}, reward {grade.reward:.3f} ({parts})")
    for violation in grade.violations:
        say(f"- {violation.message}")


def _draw(instance: str, reply: str, out: Path) -> None:
    from certigym.analysis.pictures import draw_task, format_of
    from certigym.tasks.saving import save

    save(out, draw_task(instance, reply, format_of(out)))
    note(f"wrote {out}")
