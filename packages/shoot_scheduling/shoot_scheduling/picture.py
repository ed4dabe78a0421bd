"""A stripboard: one column a day, one strip a scene, coloured by set."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from certigym.puzzle import palette
from certigym.puzzle.verdict import Violation
from certigym.text import brief, listing
from shoot_scheduling.model import Plan, Scene, Shoot

if TYPE_CHECKING:
    from matplotlib.figure import Figure

STRIP_INCHES = (1.55, 0.48)
MAX_INCHES = 60
MIN_UNPLACED_ROWS = 6


def draw(figure: Figure, shoot: Shoot, plan: Plan | None, violations: Sequence[Violation]) -> None:
    columns = _columns(shoot, plan or {})
    sets = list(dict.fromkeys(scene.set for scene in shoot.scenes))
    faulty = {scene for violation in violations for scene in violation.subjects}
    depth = max(len(scenes) for _, _, scenes in columns)

    width, height = len(columns) * STRIP_INCHES[0], (depth + 2) * STRIP_INCHES[1]
    figure.set_size_inches(min(max(width, 4), MAX_INCHES), min(height, MAX_INCHES))
    axes = figure.subplots()
    axes.set(xlim=(-0.5, len(columns) - 0.5), ylim=(depth, -1.1))
    axes.set_axis_off()
    for x, (title, note, scenes) in enumerate(columns):
        axes.text(x, -0.75, title, ha="center", va="center", fontweight="bold", color=palette.INK)
        axes.text(x, -0.3, note, ha="center", va="center", fontsize=6.5, color=palette.MUTED)
        for y, scene in enumerate(scenes):
            broken = scene.id in faulty
            axes.bar(
                x,
                0.88,
                0.94,
                y + 0.04,
                color=palette.fill_colour(sets.index(scene.set)),
                edgecolor=palette.VIOLATION if broken else palette.RULE,
                linewidth=2.2 if broken else 0.6,
            )
            heading = brief(f"{scene.id}  {scene.set}", 18)
            axes.text(x - 0.43, y + 0.3, heading, va="center", fontsize=8, fontweight="bold")
            axes.text(
                x - 0.43, y + 0.68, brief(", ".join(scene.cast), 22), va="center", fontsize=7.5
            )


def _columns(shoot: Shoot, plan: Plan) -> list[tuple[str, str, list[Scene]]]:
    """Each column's title, note and scenes; scenes without a real day follow the last day."""
    by_day = defaultdict(list)
    for scene in shoot.scenes:
        day = plan.get(scene.id, 0)
        by_day[day if 1 <= day <= shoot.days else 0].append(scene)
    columns = []
    for day in range(1, shoot.days + 1):
        away = [actor for actor, days in shoot.unavailable.items() if day in days]
        note = brief(f"off: {listing(away, 3)}", 32) if away else ""
        columns.append((f"D{day}", note, by_day[day]))
    rows = max(MIN_UNPLACED_ROWS, *(len(scenes) for _, _, scenes in columns))
    unplaced = by_day[0]
    return columns + [("no day", "", unplaced[i : i + rows]) for i in range(0, len(unplaced), rows)]
