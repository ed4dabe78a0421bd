"""A Gantt chart: one row for each arm and station, coloured by chain."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from bimanual_chore_scheduling.model import ARMS, ARMS_OF, Chores, Schedule
from certigym.puzzle import palette
from certigym.puzzle.verdict import Violation
from certigym.text import brief

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

WIDTH_INCHES = 14.0
LANE_INCHES = 0.72
MAX_INCHES = 40.0
FONT_POINTS = 6.5
LETTER_INCHES = 0.055
LINE_INCHES = 0.1


class Bar(NamedTuple):
    start: int
    end: int
    task: str


def draw(
    figure: Figure, chores: Chores, schedule: Schedule | None, violations: Sequence[Violation]
) -> None:
    axes = figure.subplots()
    rows = _rows(chores, schedule or {})
    end = max((bar.end for _, bars in rows for bar in bars), default=0)
    begin = min([0, *(bar.start for _, bars in rows for bar in bars)])
    span = 1.01 * (max(end, chores.optimum or 1) - begin)
    colours = _colours(chores)
    faulty = {task for violation in violations for task in violation.subjects}

    top, ticks = 0, []
    for _, bars in rows:
        lanes = _lanes(bars)
        for y, lane in enumerate(lanes, top):
            for bar in lane:
                _draw_bar(axes, bar, y, span, colours[bar.task], bar.task in faulty)
        ticks.append(top + len(lanes) / 2)
        top += len(lanes)
        axes.axhline(top, color=palette.RULE, linewidth=0.6)

    figure.set_size_inches(WIDTH_INCHES, min(1 + top * LANE_INCHES, MAX_INCHES))
    axes.set(xlim=(float(begin), begin + span), ylim=(top, 0))
    axes.set_yticks(ticks, [brief(title, 24) for title, _ in rows])
    axes.tick_params(axis="y", length=0)
    axes.spines[["top", "right"]].set_visible(False)
    legend = f"minutes; ends at {end}" if end else "minutes"
    if chores.optimum is not None:
        axes.axvline(chores.optimum, color=palette.INK, linestyle="--", linewidth=0.8)
        legend += f"; the dashed line is the optimum, {chores.optimum}"
    axes.set_xlabel(legend)


def _rows(chores: Chores, schedule: Schedule) -> list[tuple[str, list[Bar]]]:
    on_arm: dict[str, list[Bar]] = {arm: [] for arm in ARMS}
    at_station: dict[str, list[Bar]] = {station: [] for station in chores.stations}
    elsewhere: list[Bar] = []
    for task in chores.tasks:
        if task.id not in schedule:
            continue
        label, start = schedule[task.id]
        bar = Bar(start, start + task.minutes.get(label, min(task.minutes.values())), task.id)
        places = [on_arm[arm] for arm in ARMS_OF[label]] + [at_station[s] for s in task.stations]
        for bars in places or [elsewhere]:
            bars.append(bar)
    rows = [(f"{arm} arm", bars) for arm, bars in on_arm.items()]
    rows += [(f"{name} ({chores.stations[name]})", bars) for name, bars in at_station.items()]
    return [*rows, ("elsewhere", elsewhere)] if elsewhere else rows


def _lanes(bars: list[Bar]) -> list[list[Bar]]:
    """Bars that overlap go one above the other, so that a clash hides neither."""
    lanes: list[list[Bar]] = [[]]
    for bar in sorted(bars):
        free = next((lane for lane in lanes if not lane or lane[-1].end <= bar.start), None)
        if free is None:
            lanes.append([bar])
        else:
            free.append(bar)
    return lanes


def _colours(chores: Chores) -> dict[str, str]:
    """One for each chain. Tasks outside any chain are grey."""
    colours = {task.id: palette.SHADE for task in chores.tasks}
    for index, chain in enumerate(chores.chains()):
        colours.update(dict.fromkeys(chain, palette.fill_colour(index)))
    return colours


def _draw_bar(axes: Axes, bar: Bar, y: int, span: float, colour: str, faulty: bool) -> None:
    start, minutes = float(bar.start), float(bar.end - bar.start)
    axes.broken_barh(
        [(start, minutes)],
        (y + 0.05, 0.9),
        facecolor=colour,
        edgecolor=palette.VIOLATION if faulty else palette.MUTED,
        linewidth=2 if faulty else 0.5,
        zorder=2 if faulty else 1,
    )
    inches = minutes / span * (WIDTH_INCHES - 1)
    upright = inches >= LANE_INCHES
    along, across = (inches, LANE_INCHES) if upright else (LANE_INCHES, inches)
    if lines := int(across / LINE_INCHES):
        words = textwrap.wrap(bar.task.replace("_", " "), int(along / LETTER_INCHES) - 1)
        axes.text(
            start + minutes / 2,
            y + 0.5,
            "\n".join(words[-lines:]),
            ha="center",
            va="center",
            fontsize=FONT_POINTS,
            linespacing=0.95,
            rotation=0 if upright else 90,
        )
