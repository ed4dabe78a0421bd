"""`certigym grade` and `certigym show`, given a run's traces."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import typer

from certigym.analysis.reports.rollouts import draw_rollout, telling_moment, turns
from certigym.analysis.runs.traces import Rollout, read_rollouts
from certigym.cli.arguments import ANY_FILE
from certigym.cli.interrupts import prompt_exit
from certigym.cli.output import EXIT_FAILED, note, say, say_json, say_verdict, verdict_fields
from certigym.errors import BadInput
from certigym.tasks import dispatch, registry
from certigym.tasks.saving import save
from certigym.tasks.solutions import reference_reply


@prompt_exit()
def grade_traces(files: Sequence[Path], reward_options: Mapping[str, Any]) -> None:
    exit_code = 0
    for rollout in _rollouts(files):
        say_json({"id": rollout.task.id, **_verdict(rollout, reward_options)}, indent=None)
        if rollout.error:
            note(f"error: {rollout.file}, rollout {rollout.index + 1}: {rollout.error.message}")
            exit_code = EXIT_FAILED
    raise typer.Exit(exit_code)


def show_traces(
    files: Sequence[Path], given: Mapping[str, Any], out: Path | None, worked: bool, as_json: bool
) -> None:
    if others := given.keys() - {"seed_offset", *ANY_FILE.groups.tasks.COUNT_OPTIONS}:
        raise BadInput(f"option {min(others)}: traces take only --seed-offset and -n")
    options = ANY_FILE.configure(given).tasks
    start, count = options.seed_offset, options.count() if options.requested() else 1
    if out and count != 1:
        raise BadInput("--out is about one rollout; pick it with --seed-offset")
    rollout = None
    for rollout in islice(_rollouts(files), start, count and start + count):
        if out:
            _draw(rollout, out)
        _show(rollout, worked, as_json)
    if rollout is None:
        raise BadInput(f"these traces hold no rollout past seed_offset {start}")


def _rollouts(files: Sequence[Path]) -> Iterator[Rollout]:
    rollout = None
    for file in files:
        for rollout in read_rollouts(file):
            yield rollout
    if rollout is None:
        raise BadInput(f"{files[0]} holds no rollouts")


def _verdict(rollout: Rollout, reward_options: Mapping[str, Any]) -> dict[str, Any]:
    if rollout.error:
        return {"player": rollout.player, "error": rollout.error.message}
    own_options = dispatch.reward_options_of(registry.puzzle(rollout.task.env), reward_options)
    episode = rollout.replay(**own_options)
    return {
        "player": rollout.player,
        **verdict_fields(episode.finish()),
        "reward": episode.reward,
        "cut_off": rollout.outcome == "cut_off",
    }


def _show(rollout: Rollout, worked: bool, as_json: bool) -> None:
    task = rollout.task
    solution = reference_reply(registry.puzzle(task.env), task, worked=worked)
    track = telling_moment(rollout)[1] if rollout.in_moves and rollout.scored else None
    if as_json:
        played = {"replies": [reply.text for reply in rollout.replies], "track": track}
        shown = {**task.row(), "solution": solution, **played, "verdict": _verdict(rollout, {})}
        say_json(shown, indent=None)
        return
    level = "" if task.difficulty is None else f", difficulty {task.difficulty:g}"
    say(f"{task.id}{level}, played by {rollout.player}\n")
    for message in task.prompt:
        say(f"{message['content']}\n")
    for heading, text in [*turns(rollout), ("Solution", solution)]:
        say(f"{heading}:\n{text}\n")
    if rollout.error:
        say(f"Errored: {rollout.error.message}")
        return
    episode = rollout.replay()
    say_verdict(replace(episode.finish(), reward=episode.reward))
    if track:
        say(f"Track: {track}")


def _draw(rollout: Rollout, out: Path) -> None:
    from certigym.analysis.pictures import format_of

    if rollout.error:
        raise BadInput(
            f"this rollout errored, so there is no answer to draw: {rollout.error.message}"
        )
    save(out, draw_rollout(rollout, format_of(out)))
    note(f"wrote {out}")
