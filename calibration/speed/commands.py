"""Each CLI command, as a process of its own."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from calibration.speed.timing import DIFFICULTIES, SEED, Usage, command, figure, tasks_at
from certigym.analysis.tables import Table
from certigym.environment import installed
from certigym.tasks import registry

COMMANDS = ("build", "grade", "solve", "validate", "eval", "calibrate")
CASES = [
    *((tasks_at(difficulty, 12), difficulty, difficulty) for difficulty in DIFFICULTIES),
    (200, 0, 1),
]
"""Tasks, and their least and greatest difficulty."""
BUILD_SIZES = (100_000, 1_000_000)


def tables() -> Iterator[Table]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield _start_up(folder)
        yield Table(
            "Whole commands, seconds of wall time (and CPU time)",
            ["environment", "difficulty", "tasks", *COMMANDS],
            [_row(folder, env, *case) for env in registry.names() for case in CASES],
            "With automatic workers. `build` adds solutions, `eval` plays its three scripted "
            "players, and `calibrate` takes a quarter of the tasks for each band.",
            label_columns=3,
        )
        yield _readme_commands(folder)
        yield _other_commands(folder)
        yield _large_build(folder)


def _start_up(folder: Path) -> Table:
    words = ("build", "certigym-mix", "-n", 4, "--with-solutions", "--out", "four.jsonl")
    command("certigym", *words, cwd=folder)
    lines = [
        ["certigym", "--help"],
        ["certigym", "list"],
        ["certigym", "grade", "four.jsonl"],
        *(["python", "-c", f"import {installed(n).module}"] for n in registry.names()),
        *(["certigym", "show", name] for name in registry.names()),
        ["certigym", "show", "shoot-scheduling", "--out", "task.png"],
    ]
    best = [min(command(*line, cwd=folder) for _ in range(3)) for line in lines]
    return Table(
        "Start-up",
        ["command", "wall time, s"],
        [[f"`{' '.join(line)}`", f"{one.wall:.2f}"] for line, one in zip(lines, best, strict=True)],
        "The best of 3. The target for `--help`, `list`, `grade` and imports is 0.5.",
    )


def _row(folder: Path, env: str, count: int, low: int, high: int) -> list[str]:
    def timed(*words: object) -> str:
        usage = command("certigym", *words, cwd=folder)
        return f"{usage.wall:.1f} ({usage.cpu:.1f})"

    tasks = (env, "--seed", SEED, "--min-difficulty", low, "--max-difficulty", high, "-n")
    return [
        env,
        str(low) if low == high else f"{low} to {high}",
        str(count),
        timed("build", *tasks, count, "--with-solutions", "--out", "tasks.jsonl"),
        timed("grade", "tasks.jsonl"),
        timed("solve", "tasks.jsonl"),
        timed("validate", *tasks, count),
        timed("eval", *tasks, count),
        timed("calibrate", *tasks, count // 4),
    ]


def _readme_commands(folder: Path) -> Table:
    evaluating = command("certigym", "eval", cwd=folder)
    testing = command("pytest", cwd=Path(__file__).parents[2])
    return Table(
        "The README's commands",
        ["command", "wall time, s", "target"],
        [
            ["`certigym eval`", figure(evaluating.wall), "under 60"],
            ["`pytest`", figure(testing.wall), "about 180"],
        ],
        "Once the packages are installed and the solvers compiled.",
    )


def _other_commands(folder: Path) -> Table:
    lines = [
        "build certigym-mix -n 2000 --worked --min-difficulty=-1 --out w.parquet",
        "build sudoku -n 2000 --worked --out w.parquet",
        "eval shoot-scheduling -n 200 --impossible 0.5",
        "eval sudoku -n 50 --max-turns 10 -o moves",
        "compare moves moves",
        "eval certigym-bench-1",
        "calibrate",
    ]
    usages = [command("certigym", *line.split(), cwd=folder) for line in lines]
    return Table(
        "Other commands",
        ["command", "wall time, s", "CPU time, s"],
        [
            [f"`certigym {line}`", figure(usage.wall), figure(usage.cpu)]
            for line, usage in zip(lines, usages, strict=True)
        ],
    )


def _large_build(folder: Path) -> Table:
    def build(count: int) -> Usage:
        words = ("shoot-scheduling", "-n", count, "--seed", SEED, "--workers", 1)
        return command("certigym", "build", *words, "--out", "large.parquet", cwd=folder)

    few, many = BUILD_SIZES
    before = [build(few) for _ in range(many // few // 2)]
    large = build(many)
    after = [build(few) for _ in before]
    small = Usage(*map(fmean, zip(*before, *after, strict=True)))
    return Table(
        "`build` of shoots to Parquet on one core",
        ["what", *(f"{count:,} tasks" for count in BUILD_SIZES), "ratio", "target"],
        [
            [name, figure(one), figure(other), f"{other / one:.2f}", target]
            for name, one, other, target in [
                ("wall time, s", small.wall, large.wall, "at most 11"),
                ("peak memory, MB", small.peak_megabytes, large.peak_megabytes, "at most 1.5"),
            ]
        ],
        f"The smaller figures are the mean of {len(before)} runs before the large one and as many "
        "after it, so that drift hits both alike.",
    )
