"""Clocks."""

import os
import secrets
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

DIFFICULTIES = (0, 1, 2)
SEED = secrets.randbelow(2**31)
"""New in every run, so that nothing can be tuned to it."""


class Usage(NamedTuple):
    wall: float
    cpu: float
    peak_megabytes: float


def at(difficulty: float) -> dict[str, Any]:
    return {"min_difficulty": difficulty, "max_difficulty": difficulty, "seed": SEED}


def cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def rate(work: Callable[[int], object], seconds: float = 1.0) -> float:
    """Items a CPU second, from a call of `work(count)` that is large enough to take `seconds`."""
    count = 4
    while (spent := cpu_seconds(lambda: work(count))) < seconds:  # noqa: B023
        count = int(count * min(20, 1.3 * seconds / max(spent, 1e-4))) + 1
    return count / spent


def command(name: str, *words: object, cwd: Path | None = None) -> Usage:
    """Run a program of this environment; the CPU time includes the children that it waited for."""
    program = Path(sys.executable).with_name(name)
    began = time.perf_counter()
    quiet = subprocess.DEVNULL
    with subprocess.Popen([program, *map(str, words)], cwd=cwd, stdout=quiet, stderr=quiet) as run:
        _, status, usage = os.wait4(run.pid, 0)
    if status:
        raise RuntimeError(f"{run.args!r} failed")
    cpu = usage.ru_utime + usage.ru_stime
    return Usage(time.perf_counter() - began, cpu, usage.ru_maxrss / 1024)


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
