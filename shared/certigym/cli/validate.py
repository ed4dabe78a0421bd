"""`certigym validate`."""

from collections import defaultdict
from functools import partial
from typing import Annotated

import typer

from certigym.analysis.validation import Tally, validate_job
from certigym.cli.arguments import (
    Arguments,
    AsJson,
    Count,
    JsonOptions,
    Ray,
    TimeLimit,
    finite_config,
)
from certigym.cli.interrupts import prompt_exit
from certigym.cli.output import EXIT_FAILED, note, say, say_json, say_table, tracked
from certigym.puzzle.spec import DEFAULT_TIME_LIMIT

DEFAULT_COUNT = 100
MAX_SHOWN = 20


@prompt_exit()
def validate(
    words: Annotated[list[str] | None, typer.Argument(metavar="[ENV...|FILE]")] = None,
    count: Count = None,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    ray: Ray = None,
    json_options: JsonOptions = "{}",
    as_json: AsJson = False,
) -> None:
    """Check ground truth by an independent method: 100 tasks of each puzzle, or all of a file."""
    arguments = Arguments.read(words, json_options, count)
    selected = arguments.selected(files=True, num_examples=DEFAULT_COUNT)
    chosen = [(environment, finite_config(environment, given)) for environment, given in selected]
    tallies: defaultdict[str, Tally] = defaultdict(Tally)
    for environment, config in chosen:
        if not arguments.targets and environment.puzzle and not environment.puzzle.cross_check:
            note(f"leaving out {environment.name}, which has no cross-check")
            continue
        results = environment.map(partial(validate_job, time_limit=time_limit), config, ray=ray)
        for result in tracked(results, environment.name, config.tasks.count()):
            tallies[result.env].add(result)

    passed = bool(tallies) and all(tally.passes() for tally in tallies.values())
    if as_json:
        say_json({"passed": passed, "environments": tallies})
    else:
        _say_tallies(tallies)
        say("passed" if passed else "FAILED")
    raise typer.Exit(0 if passed else EXIT_FAILED)


def _say_tallies(tallies: dict[str, Tally]) -> None:
    from certigym.analysis.tables import Table

    counts = ("tasks", "agreed", "disagreed", "unchecked", "refutations")
    rows = [[env, *(str(getattr(tally, n)) for n in counts)] for env, tally in tallies.items()]
    meaning = "Agreed: the cross-check agrees, the reference reply earns 1 and an empty one 0."
    say_table(
        Table("Ground truth against the cross-check", ["environment", *counts], rows, meaning)
    )
    problems = [problem for tally in tallies.values() for problem in tally.problems]
    problems.sort(key=lambda problem: problem.found.outcome != "disagreed")
    for problem in problems[:MAX_SHOWN]:
        say(f"{problem.found.outcome}: {problem.origin}: {problem.found.detail}")
        say(f"  {problem.command}")
    if len(problems) > MAX_SHOWN:
        say(f"... and {len(problems) - MAX_SHOWN} more; --json lists them all")
