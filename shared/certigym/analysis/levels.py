"""What an adaptive folder says of a run: each entry's level, now and over time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import accumulate
from pathlib import Path

from certigym.analysis.tables import Table
from certigym.puzzle import palette
from certigym.tasks.adaptive.history import Period
from certigym.tasks.adaptive.teacher import teachers_in

PLOTTED_POINTS = 40


@dataclass(frozen=True)
class EntryProgress:
    entry: str
    level: float
    min_difficulty: float
    max_difficulty: float
    periods: list[Period]


def read_levels(folder: Path) -> list[EntryProgress]:
    return [
        EntryProgress(
            one.syllabus.name, one.level(), one.syllabus.low, one.syllabus.high, one.history.periods
        )
        for one in teachers_in(folder)
    ]


def levels_table(entries: Sequence[EntryProgress]) -> Table:
    rows = []
    for entry in entries:
        whole = _joined(entry.periods)
        lately = _joined(entry.periods[-(len(entry.periods) // 10 + 1) :])
        rows.append(
            [
                entry.entry,
                f"{entry.level:.2f}",
                f"{entry.min_difficulty:g} to {entry.max_difficulty:g}",
                f"{whole.tasks:,}",
                f"{whole.rollouts:,}",
                f"{lately.solved / lately.rollouts:.0%}" if lately.rollouts else "-",
                f"{lately.mixed / lately.groups:.0%}" if lately.groups else "-",
            ]
        )
    header = ["entry", "level", "range", "tasks", "rollouts", "solved", "mixed groups"]
    note = (
        "The last two columns cover the latest tenth of the run. "
        "A mixed group has both a success and a failure."
    )
    return Table("Adaptive levels", header, rows, note)


def draw_levels(entries: Sequence[EntryProgress], kind: str) -> bytes:
    from certigym.analysis.pictures import encode, new_figure

    with new_figure() as figure:
        figure.set_size_inches(8, 5.5)
        levels, shares = figure.subplots(2, 1, sharex=True)
        lines = []
        for index, entry in enumerate(entries):
            colour, periods = palette.line_colour(index), entry.periods
            tasks = list(accumulate(period.tasks for period in periods))
            lines += levels.plot(tasks, [period.level for period in periods], color=colour)
            width = len(periods) // PLOTTED_POINTS + 1
            windows = [
                _joined(periods[max(0, end - width) : end]) for end in range(1, len(tasks) + 1)
            ]
            mixed = [one.mixed / one.groups if one.groups else float("nan") for one in windows]
            shares.plot(tasks, mixed, color=colour)
        levels.set(ylabel="level")
        levels.legend(lines, [entry.entry for entry in entries], fontsize=8)
        shares.set(xlabel="tasks of the entry", ylabel="share of mixed groups", ylim=(-0.03, 1.03))
        for axes in (levels, shares):
            axes.grid(color=palette.SHADE)
            axes.spines[["top", "right"]].set_visible(False)
        return encode(figure, kind)


def _joined(periods: Sequence[Period]) -> Period:
    return reduce(Period.followed_by, periods, Period())
