"""Passing over the used tasks of an endless taskset, as prime-rl does when it resumes."""

import tempfile
import time
from collections.abc import Iterator
from statistics import fmean
from typing import Any

from calibration.speed.timing import SEED, at, figure
from certigym.analysis.tables import Table
from certigym.environment import installed
from certigym.tasks import registry

PASSED_OVER = 100_000
DIFFICULTIES = (-1, 1.05, 3)
CHORES = "bimanual-chore-scheduling"
COSTLY_DIFFICULTY = 2.5
"""Cheaper tasks are not worth starting workers for."""
TASKS_USED = 80
SECONDS_BETWEEN_TASKS = 0.25


def tables() -> Iterator[Table]:
    with tempfile.TemporaryDirectory() as folder:
        settings = [*map(at, DIFFICULTIES), {"adaptive": folder, "seed": SEED}]
        rows = [
            [name, *(figure(_resumed(name, options)[1]) for options in settings)]
            for name in registry.names()
        ]
    yield Table(
        f"CPU to pass over {PASSED_OVER:,} tasks with `next()`, s",
        ["environment", *(f"difficulty {level}" for level in DIFFICULTIES), "adaptive"],
        rows,
        "The target is 30 s.",
    )
    yield Table(
        "The wait for each task after that, ms",
        ["`workers`", "mean wait"],
        [[str(workers or "unset"), figure(_mean_wait(workers))] for workers in (1, None)],
        f"Chores at difficulty {COSTLY_DIFFICULTY}, one read every {SECONDS_BETWEEN_TASKS} s; wall "
        f"time, over the second half of {TASKS_USED}. With one worker nothing is made ahead.",
    )


def _resumed(name: str, options: dict[str, Any]) -> tuple[Iterator[Any], float]:
    """The taskset's iterator after the used tasks, and the CPU seconds that it took."""
    tasks = iter(installed(name).load_environment(-1, **options).taskset)
    began = time.process_time()
    for _ in range(PASSED_OVER):
        next(tasks)
    return tasks, time.process_time() - began


def _mean_wait(workers: int | None) -> float:
    tasks, _ = _resumed(CHORES, {**at(COSTLY_DIFFICULTY), "workers": workers})
    waits = []
    for _ in range(TASKS_USED):
        began = time.perf_counter()
        next(tasks).data.model_dump()
        waits.append(time.perf_counter() - began)
        time.sleep(SECONDS_BETWEEN_TASKS)
    return fmean(waits[TASKS_USED // 2 :]) * 1e3
