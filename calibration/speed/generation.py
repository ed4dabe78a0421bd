"""Making and solving tasks."""

import time
from collections.abc import Iterator
from functools import partial
from typing import Any

from calibration.speed.timing import (
    DIFFICULTIES,
    IN_TURNS,
    SEED,
    at,
    cpu_seconds,
    figure,
    in_turns,
    rate,
)
from certigym.analysis.bands import Band
from certigym.analysis.tables import Table
from certigym.environment import installed
from certigym.tasks import dispatch, registry

FRONTIER_TASKS = 150
FAR_OFFSET = 10_000_000
SPLIT_RANGES = (Band(-1, 0), Band(0, 0), Band(0.25, 0.25), Band(0, 1), Band(1, 2))
"""Above these, too few tasks are made for a steady rate."""


def load(env: str, count: int, **options: Any) -> Any:
    return installed(env).load_dataset(count, **{"workers": 1, "seed": SEED, **options})


def iterate(env: str, count: int, **options: Any) -> object:
    return list(installed(env).load_environment(count, workers=1, **options).taskset)


def tables() -> Iterator[Table]:
    for env in registry.names():
        iterate(env, 4, **at(2.1))
        iterate(env, 4, **at(1))  # imports and compiled kernels
        dispatch.solve(load(env, 4)[0]["instance"])
    yield Table(
        "Tasks on one core",
        [
            "environment",
            "difficulty",
            "`load_dataset(4)`, ms",
            "`load_dataset`, tasks/s",
            "eval split, tasks/s",
            "taskset, tasks/s",
            "`solve`, ms",
        ],
        [_row(env, difficulty) for env in registry.names() for difficulty in DIFFICULTIES],
        "CPU time, after imports. A rate comes from one call that is large enough to take 1 s.",
        label_columns=2,
    )
    yield _splits()
    yield Table(
        "A far task costs what the first does",
        ["environment", "from task 0, tasks/s", f"from task {FAR_OFFSET:,}, tasks/s"],
        [[env, *map(figure, _near_and_far(env))] for env in registry.names()],
        IN_TURNS,
    )
    one, two = in_turns(partial(_frontier_seconds, 1), partial(_frontier_seconds, 2))
    yield Table(
        f"{FRONTIER_TASKS} chore tasks at difficulty 2.5",
        ["workers", "wall time, s", "speed-up"],
        [["1", figure(one), "1"], ["2", figure(two), f"{one / two:.2f} (target 1.7)"]],
        f"{IN_TURNS} Starting the workers is included.",
    )


def _row(env: str, difficulty: int) -> list[str]:
    options = at(difficulty)
    small = cpu_seconds(lambda: load(env, 4, **options))
    instances = list(load(env, 4, **options)["instance"])
    solving = cpu_seconds(lambda: list(map(dispatch.solve, instances))) / len(instances)
    rates = (
        rate(partial(load, env, **options)),
        rate(partial(load, env, split="eval", **options)),
        rate(partial(iterate, env, **options)),
    )
    return [env, str(difficulty), *map(figure, (small * 1e3, *rates, solving * 1e3))]


def _splits() -> Table:
    streams: dict[str, tuple[str, dict[str, Any]]] = {
        **{puzzle.name: (puzzle.name, {}) for puzzle in registry.puzzles()},
        "sudoku, `size=6`": ("sudoku", {"size": 6}),
        "sudoku, writing": ("sudoku", {"eval_type": "generate"}),
        "sudoku, writing, `size=4`": ("sudoku", {"eval_type": "generate", "size": 4}),
    }
    return Table(
        "The cost of an eval task, as a multiple of a train task's",
        ["environment", *map(str, SPLIT_RANGES)],
        [
            [label, *(_eval_cost(env, band, **options) for band in SPLIT_RANGES)]
            for label, (env, options) in streams.items()
        ],
        f"CPU time; the target is at most 1.5. {IN_TURNS}",
    )


def _eval_cost(env: str, band: Band, **options: Any) -> str:
    options |= band._asdict()
    load(env, 4, **options)
    makers = (partial(load, env, split=split, **options) for split in ("train", "eval"))
    train, held_out = in_turns(*(partial(rate, make, 0.3) for make in makers))
    return f"{train / held_out:.2f}"


def _near_and_far(env: str) -> list[float]:
    near, far = (partial(load, env, seed_offset=offset) for offset in (0, FAR_OFFSET))
    return in_turns(partial(rate, near, 2), partial(rate, far, 2))


def _frontier_seconds(workers: int) -> float:
    began = time.perf_counter()
    load("bimanual-chore-scheduling", FRONTIER_TASKS, workers=workers, **at(2.5))
    return time.perf_counter() - began
