"""What is known of a task before anyone plays it: its labels, and what guessing achieves."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from statistics import fmean

from certigym.analysis.players import blind_players, play_out
from certigym.analysis.runs.traces import Rollout
from certigym.puzzle.seeding import Rng
from certigym.tasks import dispatch, registry
from certigym.tasks.task import Task
from certigym.tasks.workers import ordered_map

BLIND_REPLIES = 1000
"""For each blind player. Few tasks are each played several times, to average out its luck."""
MAX_DRAWS = 8


@dataclass(frozen=True, slots=True)
class TaskFacts:
    labels: Mapping[str, str]
    """Its traits that are words."""
    blind: Mapping[str, float]
    """How often each blind player solves it, with the same attempts or turns."""


Facts = Mapping[str, TaskFacts]
"""By `Rollout.task_key`."""


def facts_of(rollouts: Iterable[Rollout], workers: int | None = None) -> Facts:
    tasks = {rollout.task_key: rollout.task for rollout in rollouts}
    examine = partial(_examine, replies=BLIND_REPLIES / max(1, len(tasks)))
    found = ordered_map(examine, tasks.values(), total=len(tasks), workers=workers)
    return dict(zip(tasks, found, strict=True))


def _examine(task: Task, replies: float) -> TaskFacts:
    puzzle = registry.puzzle(task.env)
    instance, blind = puzzle.parse(task.instance), {}
    longest = dispatch.play(instance, **task.scoring).max_replies
    draws = min(MAX_DRAWS, math.ceil(replies / longest))
    for name, player in blind_players(puzzle).items():
        rng, solved = Rng(f"blind {task.instance}"), []
        for _ in range(draws):
            episode = dispatch.play(instance, **task.scoring)
            if play_out(episode, player, rng):
                solved.append(episode.finish().solved)
        if solved:
            blind[name] = fmean(solved)
    traits = puzzle.traits(instance).items()
    return TaskFacts({name: value for name, value in traits if isinstance(value, str)}, blind)
