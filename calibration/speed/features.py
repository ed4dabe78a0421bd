"""Worked solutions, moves, adaptive streams and impossible shoots, through the Python API."""

import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from statistics import median

import certigym
from calibration.speed.generation import load
from calibration.speed.timing import DIFFICULTIES, SEED, at, cpu_seconds, figure, rate, tasks_at
from certigym.analysis.tables import Table
from certigym.environment import installed
from certigym.tasks import registry

TURNS = 6
ON_TRACK_SECONDS = 10


def tables() -> Iterator[Table]:
    puzzles = registry.puzzles()
    for puzzle in puzzles:  # imports and compiled kernels
        for difficulty in (1, 2.1):
            _row(puzzle.name, difficulty, 2)
    yield Table(
        "Milliseconds for one call",
        [
            "environment",
            "difficulty",
            "`explain`",
            "explained",
            "a move",
            "`on_track`",
            "slowest `on_track`",
        ],
        [_row(one.name, level, tasks_at(level, 40)) for one in puzzles for level in DIFFICULTIES],
        "Medians of CPU time. The moves are those of a solution, spread over six turns. "
        f"`on_track` is given {ON_TRACK_SECONDS} s, and a call that takes them all is unproved.",
        label_columns=2,
    )
    streams = [
        ("shoot-scheduling", {"impossible": 0.5}),
        ("sudoku", {"variants": ["killer", "thermo", "arrow"]}),
        ("sudoku", {"eval_type": "generate"}),
        ("spatio-temporal", {"question_kinds": ["lost_moves"]}),
        ("certigym-mix", {"max_turns": 20}),
        ("certigym-mix", {}),
    ]
    rows = [
        [env, f"`{options}`", figure(rate(partial(load, env, **options)))]  # type: ignore[arg-type]
        for env, options in streams
    ]
    yield Table(
        "Tasks a second on one core, over the default range",
        ["environment", "options", "tasks/s"],
        [*rows, ["certigym-mix", "`load_adaptive`, 8 outcomes a task", figure(rate(_adaptive))]],
        label_columns=2,
    )


def _row(env: str, difficulty: float, count: int) -> list[str]:
    moves = registry.puzzle(env).moves
    explaining, stepping, tracking = [], [], []
    for instance in load(env, count, **at(difficulty))["instance"]:
        with suppress(certigym.BadInput):
            explaining.append(cpu_seconds(partial(certigym.explain, instance)))
        if moves:
            episode = certigym.play(instance, max_turns=TURNS)
            for move in moves.split(episode.instance, certigym.solve(instance).reply, TURNS):
                stepping.append(cpu_seconds(partial(episode.step, move)))
                tracking.append(cpu_seconds(partial(_on_track, episode)))
    medians = [
        figure(median(one) * 1e3) if one else "-" for one in (explaining, stepping, tracking)
    ]
    slowest = figure(max(tracking) * 1e3) if tracking else "-"
    return [
        env,
        f"{difficulty:g}",
        medians[0],
        f"{len(explaining)} of {count}",
        *medians[1:],
        slowest,
    ]


def _on_track(episode: certigym.Episode) -> None:
    with suppress(certigym.Unproved):
        episode.on_track(ON_TRACK_SECONDS)


def _adaptive(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        stream = installed("certigym-mix").load_adaptive(
            folder, min_difficulty=0, max_difficulty=1, seed=SEED, workers=1
        )
        for row in islice(stream, count):
            for rollout in range(8):
                stream.record(row["id"], rollout / 8 > row["difficulty"])
