"""A stripboard: one column a day, one strip a scene, coloured by set."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from textwrap import wrap
from typing import TYPE_CHECKING, NamedTuple

from certigym.puzzle import palette
from certigym.puzzle.verdict import Violation
from certigym.text import brief, listing
from shoot_scheduling.model import Answer, Claim, Plan, Scene, Shoot

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

STRIP_INCHES = (1.55, 0.48)
MAX_INCHES = 60
MIN_UNPLACED_ROWS = 6
CAPTION_CHARS_PER_COLUMN = 26
CAPTION_LINES_PER_ROW = 3


class Column(NamedTuple):
    title: str
    note: str
    scenes: Sequence[Scene]


def draw(
    figure: Figure, shoot: Shoot, answer: Answer | None, violations: Sequence[Violation]
) -> None:
    conflict = shoot.conflict or ()
    if isinstance(answer, Claim):
        columns = _by_claim(shoot, answer)
        conflict = conflict if violations else answer.scenes  # a true claim is a conflict too
    else:
        columns = _by_day(shoot, answer or {})
    caption = _caption(shoot, conflict, CAPTION_CHARS_PER_COLUMN * len(columns))
    depth = max(len(column.scenes) for column in columns)
    rows = depth + len(caption) / CAPTION_LINES_PER_ROW

    width, height = len(columns) * STRIP_INCHES[0], (rows + 2) * STRIP_INCHES[1]
    figure.set_size_inches(min(max(width, 4), MAX_INCHES), min(height, MAX_INCHES))
    axes = figure.subplots()
    axes.set(xlim=(-0.5, len(columns) - 0.5), ylim=(rows + 0.2, -1.1))
    axes.set_axis_off()
    axes.text(-0.47, depth + 0.15, "\n".join(caption), va="top", fontsize=7.5, color=palette.INK)
    sets = list(dict.fromkeys(scene.set for scene in shoot.scenes))
    faulty = {scene for violation in violations for scene in violation.subjects}
    for x, (title, note, scenes) in enumerate(columns):
        axes.text(x, -0.75, title, ha="center", va="center", fontweight="bold", color=palette.INK)
        axes.text(x, -0.3, note, ha="center", va="center", fontsize=6.5, color=palette.MUTED)
        for y, scene in enumerate(scenes):
            _strip(
                axes, x, y, scene, palette.fill_colour(sets.index(scene.set)), scene.id in faulty
            )
            if scene.id in conflict:
                axes.bar(x + 0.43, 0.88, 0.08, y + 0.04, color=palette.INK)


def _strip(axes: Axes, x: int, y: int, scene: Scene, colour: str, broken: bool) -> None:
    edge, weight = (palette.VIOLATION, 2.2) if broken else (palette.RULE, 0.6)
    axes.bar(x, 0.88, 0.94, y + 0.04, color=colour, edgecolor=edge, linewidth=weight)
    heading = brief(f"{scene.id}  {scene.set}", 18)
    axes.text(x - 0.43, y + 0.3, heading, va="center", fontsize=8, fontweight="bold")
    axes.text(x - 0.43, y + 0.68, brief(", ".join(scene.cast), 22), va="center", fontsize=7)


def _by_day(shoot: Shoot, plan: Plan) -> list[Column]:
    """Scenes without a real day follow the last day."""
    by_day = defaultdict(list)
    for scene in shoot.scenes:
        day = plan.get(scene.id, 0)
        by_day[day if 1 <= day <= shoot.days else 0].append(scene)
    columns = []
    for day in range(1, shoot.days + 1):
        away = [actor for actor, days in shoot.unavailable.items() if day in days]
        note = brief(f"off: {listing(away, 3)}", 32) if away else ""
        columns.append(Column(f"D{day}", note, by_day[day]))
    rows = max(MIN_UNPLACED_ROWS, *(len(column.scenes) for column in columns))
    return columns + _piled("no day", by_day[0], rows)


def _by_claim(shoot: Shoot, claim: Claim) -> list[Column]:
    """The days stay empty, but show who is off."""
    named = set(claim.scenes)
    claimed = [scene for scene in shoot.scenes if scene.id in named]
    dropped = [scene for scene in shoot.scenes if scene.id not in named]
    return [
        *_by_day(shoot, {})[: shoot.days],
        *_piled("claimed", claimed, MIN_UNPLACED_ROWS),
        *_piled("dropped", dropped, MIN_UNPLACED_ROWS),
    ]


def _piled(title: str, scenes: list[Scene], rows: int) -> list[Column]:
    return [
        Column(title, "", scenes[start : start + rows]) for start in range(0, len(scenes), rows)
    ]


def _caption(shoot: Shoot, conflict: Sequence[str], width: int) -> list[str]:
    order = [f"{brief(first, 18)} before {brief(second, 18)}" for first, second in shoot.precedence]
    lines = [f"Order: {listing(order, 16)}."] if order else []
    if conflict:
        named = listing([brief(scene, 18) for scene in conflict], 24)
        lines.append(f"Conflict, marked with a dark bar: {named} cannot all be shot.")
    return [part for line in lines for part in wrap(line, width)]
