"""Clocks."""

import secrets
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

DIFFICULTIES = (-1, 0, 1, 2, 3)
ROUNDS = 3
IN_TURNS = f"The median of {ROUNDS} rounds in which the two take turns."
SEED = secrets.randbelow(2**31)
"""New in every run, so that nothing can be tuned to it."""

# A child's peak memory starts at its parent's, so the parent has to be small.
LAUNCHER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""


class Usage(NamedTuple):
    wall: float
    cpu: float
    peak_megabytes: float


def at(difficulty: float) -> dict[str, Any]:
    return {"min_difficulty": difficulty, "max_difficulty": difficulty, "seed": SEED}


def tasks_at(difficulty: float, count: int) -> int:
    """Fewer at the frontier, where making a task can take seconds."""
    return count if difficulty <= 2 else max(4, count // 8)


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


def in_turns(*measures: Callable[[], float]) -> list[float]:
    """Each measure's median over rounds in which they take turns, so that drift hits all alike."""
    rounds = [[measure() for measure in measures] for _ in range(ROUNDS)]
    return [median(values) for values in zip(*rounds, strict=True)]


def command(name: str, *words: object, cwd: Path | None = None) -> Usage:
    """Run a program of this environment, or a full path. CPU time includes awaited children."""
    program = Path(sys.executable).parent / name
    line = [sys.executable, "-c", LAUNCHER, str(program), *map(str, words)]
    return Usage(*map(float, subprocess.check_output(line, cwd=cwd).split()))


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
