"""Chores beside PyJobShop, each proving the same instances with one worker."""

import json
import subprocess
import time
from pathlib import Path

from bimanual_chore_scheduling import PUZZLE
from calibration.speed.generation import load
from calibration.speed.timing import at, cpu_seconds, figure
from certigym.analysis.tables import Table

PYJOBSHOP = "pyjobshop==0.0.9"
PEER_TIME_LIMIT = 60
RACES = ((0.5, 200, 10), (2, 40, 2), (3, 10, 2))
"""A difficulty, how many tasks, and the ratio that we aim for."""


def table() -> Table:
    load(PUZZLE.name, 20)
    return Table(
        "Chores beside PyJobShop",
        [
            *("difficulty", "tasks", "`solve`, tasks/s", "`load_dataset`, tasks/s"),
            *("PyJobShop, tasks/s", "it left unproved", "ratio", "target"),
        ],
        [_race(*race) for race in RACES],
        f"CPU time on one core, after imports, on the same tasks; the optima agree. The ratio is "
        "that of `solve`, which also parses the task and grades its reply. `load_dataset` draws "
        f"the tasks as well as proving them. The peer is `{PYJOBSHOP}` with one CP-SAT worker; a "
        f"proof that it has not finished after {PEER_TIME_LIMIT} s counts as finished.",
    )


def _race(difficulty: float, count: int, target: int) -> list[str]:
    began = time.process_time()
    dataset = load(PUZZLE.name, count, **at(difficulty))
    making = time.process_time() - began
    instances: list[str] = list(dataset["instance"])
    solving = cpu_seconds(lambda: [PUZZLE.solve(instance) for instance in instances])
    seconds, optima = zip(*_pyjobshop(instances), strict=True)
    for instance, optimum in zip(instances, optima, strict=True):
        if optimum not in (None, PUZZLE.parse(instance).optimum):
            raise RuntimeError(f"PyJobShop finds an optimum of {optimum} for {instance}")
    rates = [figure(count / spent) for spent in (solving, making, sum(seconds))]
    ratio = f"{figure(sum(seconds) / solving)}x"
    return [f"{difficulty:g}", str(count), *rates, str(optima.count(None)), ratio, str(target)]


def _pyjobshop(instances: list[str]) -> list[tuple[float, int | None]]:
    script = Path(__file__).with_name("pyjobshop_peer.py")
    python = ["uv", "run", "--no-project", "--isolated", "--with", PYJOBSHOP, "python", "-P"]
    words = [*python, str(script), str(PEER_TIME_LIMIT)]
    output = subprocess.check_output(words, input="\n".join(instances), text=True)
    return [json.loads(line) for line in output.splitlines()]
