"""Generation beside the best alternatives, taking turns on one core."""

import json
import shutil
import subprocess
from collections.abc import Callable, Iterator
from functools import partial

from calibration.speed import proofs
from calibration.speed.generation import load
from calibration.speed.timing import IN_TURNS, SEED, command, figure, in_turns, rate
from certigym.analysis.tables import Table
from certigym.puzzle.seeding import Rng

Rate = Callable[[], float]

REASONING_GYM = ["uv", "run", "--no-project", "--isolated", "--with", "reasoning-gym==0.1.25"]
TIME_REASONING_GYM = """
import json, sys, time, reasoning_gym
tasks = reasoning_gym.create_dataset(sys.argv[1], **json.loads(sys.argv[2]))
began = time.process_time()
print(len(list(tasks)) / (time.process_time() - began))
"""


def reasoning_gym(name: str, **config: int) -> float:
    words = ["python", "-W", "ignore", "-c", TIME_REASONING_GYM, name]
    return float(
        subprocess.check_output([*REASONING_GYM, *words, json.dumps(config | {"seed": SEED})])
    )


def qqwing(program: str, count: int = 400) -> float:
    return count / command(program, "--generate", count, "--one-line").cpu


def minimal_sudokus(count: int) -> None:
    from sudoku.solvers import engine

    rng = Rng(str(SEED))
    for _ in range(count):
        engine.dig("." * 81, rng)


def tables() -> Iterator[Table]:
    def ours(env: str, seconds: float = 1.5, **options: int) -> Rate:
        load(env, 20, **options)
        return partial(rate, partial(load, env, **options), seconds)

    minimal_sudokus(1)
    colouring = {"min_num_vertices": 24, "max_num_vertices": 24, "num_colors": 4, "size": 10_000}
    races: list[tuple[str, Rate, str, Rate, str]] = [
        (
            "shoot, `scenes=24`",
            ours("shoot-scheduling", scenes=24),
            "reasoning-gym `graph_color`, 24 vertices, 4 colours",
            partial(reasoning_gym, "graph_color", **colouring),
            "1",
        ),
        (
            "sudoku, `blanks=45`",
            ours("sudoku", blanks=45),
            "reasoning-gym `sudoku`, 45 blanks",
            partial(reasoning_gym, "sudoku", min_empty=45, max_empty=45, size=100),
            "300",
        ),
        (
            "spatio-temporal, default range",
            ours("spatio-temporal"),
            "reasoning-gym `rotten_oranges`",
            partial(reasoning_gym, "rotten_oranges", size=3000),
            "1",
        ),
    ]
    if program := shutil.which("qqwing"):
        kernel, peer = partial(rate, minimal_sudokus), partial(qqwing, program)
        races += [
            ("sudoku, default range", ours("sudoku"), "`qqwing --generate`", peer, "10"),
            ("sudoku kernel, minimal puzzles", kernel, "`qqwing --generate`", peer, "38"),
        ]
    yield Table(
        "Generation beside peers",
        ["certigym", "peer", "ours, tasks/s", "peer, tasks/s", "ratio", "target"],
        [_race(*race) for race in races],
        f"CPU time on one core, after imports. {IN_TURNS} "
        "Ours is `load_dataset` unless it says kernel.",
        label_columns=2,
    )
    yield proofs.table()


def _race(name: str, ours: Rate, peer_name: str, peer: Rate, target: str) -> list[str]:
    mine, theirs = in_turns(ours, peer)
    return [name, peer_name, figure(mine), figure(theirs), f"{figure(mine / theirs)}x", target]
