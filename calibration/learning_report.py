"""The tables and the plot of the learning run."""

from collections.abc import Mapping
from typing import Any

from calibration import markdown
from certigym.analysis.reports.curves import draw_curves
from certigym.analysis.reports.report import Point
from certigym.analysis.statistics import wilson
from certigym.analysis.tables import Table, rate_with_interval, table_of

COMMAND = "uv run --with trl python -m calibration.learning FOLDER --controls"
STAGES = {
    "untrained": "untrained",
    "bare": "bare warm-up",
    "worked": "worked warm-up",
    "adaptive": "worked, then adaptive GRPO",
    "fixed": "worked, then fixed-range GRPO",
}
RECIPE = ("untrained", "worked", "adaptive")
"""The stages that run without `--controls`."""
Stages = Mapping[str, Mapping[str, Any]]


def report(stages: Stages, method: str, *, publish: bool) -> None:
    titled = {title: stages[name] for name, title in STAGES.items() if name in stages}
    tables = [_solve_rates(titled, method), _groups(titled), _minutes(stages)]
    if not publish:
        print(*map(markdown.render, tables), sep="\n")
        return
    markdown.publish("learning", COMMAND, tables)
    curves: dict[str, dict[str, list[Point]]] = {}
    for title, stage in titled.items():
        for env, level, solved, tasks in stage["solved"]:
            point = Point(level, solved / tasks, wilson(solved / tasks, tasks))
            curves.setdefault(env, {}).setdefault(title, []).append(point)
    (markdown.RESULTS / "learning.png").write_bytes(draw_curves(curves, "solve rate", "png"))


def _solve_rates(stages: Stages, method: str) -> Table:
    solve_rates: dict[tuple[str, str], dict[str, str | None]] = {}
    for title, stage in stages.items():
        for env, level, solved, tasks in stage["solved"]:
            solve_rates.setdefault((env, f"{level:g}"), {})[title] = _rate(solved, tasks)
    return table_of(
        "Held-out solve rate",
        ["environment", "difficulty"],
        solve_rates,
        f"Greedy replies to {tasks} eval tasks a cell, with 95% Wilson intervals. {method}\n\n"
        "![The same rates, by difficulty](learning.png)",
    )


def _groups(stages: Stages) -> Table:
    return table_of(
        "Groups whose outcomes differ, in the real GRPO loop",
        ["stage"],
        {
            (title,): {
                "groups": str(len(groups)),
                "mixed": _rate(sum(0 < rate < 1 for rate in groups), len(groups)),
                "all wrong": str(groups.count(0)),
                "all right": str(groups.count(1)),
            }
            for title, stage in stages.items()
            if (groups := stage.get("groups"))
        },
        "Both runs start from the same model, on difficulty -1 to 1. The adaptive one starts "
        "with an empty folder, so its first groups search for the level.",
    )


def _minutes(stages: Stages) -> Table:
    minutes = {STAGES[name]: stages[name]["minutes"] for name in RECIPE}
    minutes["the whole recipe"] = sum(minutes.values())
    rows = [[title, f"{spent:.0f}"] for title, spent in minutes.items()]
    return Table("Time", ["stage", "minutes"], rows, "Each includes its held-out evaluation.")


def _rate(count: int, total: int) -> str | None:
    return rate_with_interval(count / total, wilson(count / total, total))
