"""A run: all that one command plays. It has a leg for each player on each set of tasks."""

import asyncio
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from certigym.analysis.monitor import SILENT, Monitor
from certigym.analysis.runs.folder import Start, claim
from certigym.analysis.runs.model import Model
from certigym.analysis.runs.traces import Rollout, read_rollouts
from certigym.errors import BadInput
from certigym.tasks.config import Config
from certigym.tasks.supply import Supply
from certigym.tasks.task import Task
from certigym.tasks.workers import ordered_map
from certigym.trainers.verifiers import REQUEST_TIMEOUT, require_verifiers

MAX_NAME_CHARS = 80


class Selection(NamedTuple):
    """A finite set of tasks."""

    label: str
    environment: Supply
    config: Config


@dataclass(frozen=True)
class RunOptions:
    output_dir: Path = Path("outputs")
    rollouts: int = 1
    """Of each task, by each player."""
    concurrency: int = 128
    timeout: float = REQUEST_TIMEOUT
    """Seconds for one request."""
    start: Start = Start.RESUME

    def __post_init__(self) -> None:
        if not 0 < self.timeout < float("inf"):
            raise BadInput(f"--timeout must be a number of seconds above 0, got {self.timeout}")


@dataclass(frozen=True)
class Run:
    folder: Path
    played: Sequence[dict[str, list[Rollout]]]
    """For each selection, each player's rollouts."""
    planned: int
    interrupted: bool
    """Whether the user stopped it. An endpoint that is gone also leaves it unfinished."""

    @property
    def rollouts(self) -> list[Rollout]:
        return [one for by_player in self.played for part in by_player.values() for one in part]

    @property
    def finished(self) -> bool:
        return len(self.rollouts) == self.planned


def play_run(
    command: str,
    selections: Sequence[Selection],
    model: Model | None,
    options: RunOptions,
    monitor: Monitor = SILENT,
) -> Run:
    """Play a model, or else the scripted players. An interrupt gives what is finished so far."""
    require_verifiers(f"certigym {command}")
    from certigym.analysis.runs.legs import Leg, Taskset, play_legs

    # Every task is made before any is played, so a bad one costs no rollouts.
    tasksets = [Taskset.make(*selection, options.timeout, monitor) for selection in selections]
    identity = [
        model and [model.name, model.address, model.sampling],
        options.rollouts,
        [taskset.hashes for taskset in tasksets],
    ]
    tasks = chain.from_iterable(taskset.plain_tasks() for taskset in tasksets)
    with (
        _players(model, tasks, selections[0].config.work.workers, monitor) as players,
        claim(options.output_dir.expanduser(), command, identity, options.start) as folder,
    ):
        names = _leg_names(selections, players)
        legs = [
            [Leg(taskset, one, folder.path / next(names), options.rollouts) for one in players]
            for taskset in tasksets
        ]
        every_leg = list(chain.from_iterable(legs))
        planned = sum(leg.planned for leg in every_leg)
        kept = planned - sum(len(leg.prepare(options.concurrency)) for leg in every_leg)
        if folder.resumed:
            monitor.note(
                f"resuming {folder.path}, which has {kept} of {planned} rollouts. If the weights "
                "have changed since, stop and give --fresh."
            )
        interrupted = False
        try:
            with monitor.progress("rollouts", planned) as update:
                asyncio.run(play_legs(every_leg, options.concurrency, lambda n: update(kept + n)))
        except KeyboardInterrupt:
            interrupted = True
        played = [{leg.model.name: list(read_rollouts(leg.traces)) for leg in row} for row in legs]
        run = Run(folder.path, played, planned, interrupted)
        folder.mark(finished=run.finished)
        return run


@contextmanager
def _players(
    model: Model | None, tasks: Iterator[Task], workers: int | None, monitor: Monitor
) -> Iterator[list[Model]]:
    if model:
        yield [model]
        return
    from certigym.analysis.runs.scripted import scripted_models, write_script

    listed = list(tasks)
    scripts = ordered_map(write_script, listed, total=len(listed), workers=workers)
    written = monitor.tracked(scripts, "scripts", len(listed))
    with scripted_models(zip(listed, written, strict=True)) as models:
        yield models


def _leg_names(selections: Sequence[Selection], players: Sequence[Model]) -> Iterator[str]:
    """Folder names that are distinct, whatever a model is called."""
    taken: set[str] = set()
    for position, selection in enumerate(selections):
        for player in players:
            parts = (selection.label, player.name.replace("/", "--"))
            name = "--".join(re.sub(r"[^-.A-Za-z0-9]", "_", p)[:MAX_NAME_CHARS] for p in parts)
            if name in taken:
                name += f"--{position}"
            taken.add(name)
            yield name
