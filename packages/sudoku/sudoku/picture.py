"""The grid: what the task gives in black, the model's digits in blue, violations on red."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from certigym.puzzle import palette
from certigym.puzzle.verdict import Violation
from sudoku.grid import BLANK
from sudoku.model import FREE, Sudoku
from sudoku.reader import Answer

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

CELL_INCHES = 0.42
VARIANT_CELL_INCHES = 0.58
"""Room for a cage's sum beside the digit."""
MIN_INCHES = 3.0
CAGE_REACH = 0.41
"""From the middle of a cell to the outline of its cage, in cells."""
CIRCLE_RADIUS = 0.33

Point = tuple[int, int]
"""A cell's column and row, from 1."""
SIDES = ((0, -1), (1, 0), (0, 1), (-1, 0))


def draw(
    figure: Figure, sudoku: Sudoku, written: Answer | None, violations: Sequence[Violation]
) -> None:
    geometry = sudoku.geometry
    size, pins = geometry.size, sudoku.pins or sudoku.puzzle.replace(BLANK, FREE)
    answer = written.grid if written else pins.replace(FREE, BLANK)
    faulty = {cell for violation in violations for cell in violation.subjects}

    side = max(size * (VARIANT_CELL_INCHES if sudoku.is_variant else CELL_INCHES), MIN_INCHES)
    figure.set_size_inches(side + 0.3, side + 0.8)
    axes = figure.subplots()
    _frame(axes, sudoku)
    _markings(axes, sudoku, points_per_cell=72 * side / size)
    for cell, (pin, digit) in enumerate(zip(pins, answer, strict=True)):
        y, x = divmod(cell, size)
        broken = geometry.names[cell] in faulty
        if broken or pin != FREE:
            colour = palette.VIOLATION_FILL if broken else palette.SHADE
            axes.bar(x + 1, 1, 1, y + 0.5, color=colour, linewidth=0)
        mark = "\N{MULTIPLICATION SIGN}" if pin == BLANK else pin
        if digit == pin == BLANK:
            axes.text(x + 1, y + 1, mark, ha="center", va="center", color=palette.MUTED)
        elif digit != BLANK:
            ink, weight = (palette.INK, 700) if digit == pin else (palette.line_colour(0), 400)
            axes.text(
                x + 1, y + 1.04, digit, ha="center", va="center", size=13, c=ink, weight=weight
            )
        if pin not in (FREE, digit):
            axes.text(x + 0.56, y + 0.57, mark, va="top", size=7, color=palette.VIOLATION)


def _frame(axes: Axes, sudoku: Sudoku) -> None:
    geometry = sudoku.geometry
    edge, numbers = geometry.size + 0.5, range(1, geometry.size + 1)
    axes.set(xlim=(0.5, edge), ylim=(edge, 0.5), xticks=numbers, yticks=numbers, aspect="equal")
    axes.xaxis.tick_top()
    axes.tick_params(length=0, labelsize=7, labelcolor=palette.MUTED)
    for rule, box in ((axes.axhline, geometry.box_rows), (axes.axvline, geometry.box_columns)):
        for line in range(geometry.size + 1):
            if line % box:
                rule(line + 0.5, color=palette.RULE, linewidth=0.7)
            else:
                rule(line + 0.5, color=palette.INK, linewidth=1.6, zorder=3, clip_on=False)
    if sudoku.pins:
        caption = f"at most {sudoku.max_clues} clues; \N{MULTIPLICATION SIGN} must stay blank"
    else:
        caption = f"needs {sudoku.technique}".replace("_", " ") if sudoku.technique else ""
    axes.set_xlabel(caption, color=palette.MUTED)


def _markings(axes: Axes, sudoku: Sudoku, points_per_cell: float) -> None:
    size = sudoku.geometry.size
    sums = defaultdict(list)
    for number, marking in enumerate(sudoku.markings):
        points = [(cell % size + 1, cell // size + 1) for cell in marking.cells]
        if marking.variant == "thermo":
            _thermometer(axes, points, palette.fill_colour(number), points_per_cell)
        elif marking.variant == "arrow":
            _arrow(axes, points)
        else:
            _cage_outline(axes, set(points))
            corners = _corners(points)
            for corner in corners:  # the parts of a split cage share a number
                split = f" #{number + 1}" if len(corners) > 1 else ""
                sums[corner].append(f"{marking.total}{split}")
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 0.6}
    for (x, y), labels in sums.items():
        label = ", ".join(labels)
        axes.text(x - 0.44, y - 0.44, label, va="top", size=7, c=palette.INK, bbox=backing)


def _cage_outline(axes: Axes, cage: set[Point]) -> None:
    for x, y in sorted(cage):
        for dx, dy in SIDES:
            if (x + dx, y + dy) in cage:
                continue
            ends = []
            for along_x, along_y in ((dy, dx), (-dy, -dx)):
                if (x + along_x, y + along_y) not in cage:
                    length = CAGE_REACH
                else:
                    turns_outward = (x + along_x + dx, y + along_y + dy) in cage
                    length = 1 - CAGE_REACH if turns_outward else 0.5
                ends.append(
                    (x + dx * CAGE_REACH + along_x * length, y + dy * CAGE_REACH + along_y * length)
                )
            axes.plot(*zip(*ends, strict=True), c=palette.MUTED, lw=0.8, dashes=(3, 2), zorder=2.5)


def _corners(cage: list[Point]) -> list[Point]:
    """The first cell, in reading order, of each connected part."""
    unvisited, corners = set(cage), []
    while unvisited:
        corners.append(min(unvisited, key=lambda point: point[::-1]))
        part = {corners[-1]}
        while part:
            unvisited -= part
            part = {(x + dx, y + dy) for x, y in part for dx, dy in SIDES} & unvisited
    return corners


def _thermometer(axes: Axes, points: list[Point], colour: str, points_per_cell: float) -> None:
    axes.plot(
        *zip(*points, strict=True),
        color=colour,
        linewidth=0.24 * points_per_cell,
        solid_capstyle="round",
        marker="o",
        markevery=[0],
        markersize=0.62 * points_per_cell,
    )


def _arrow(axes: Axes, points: list[Point]) -> None:
    from matplotlib.patches import Circle, FancyArrowPatch
    from matplotlib.path import Path

    (x, y), (next_x, next_y) = points[:2]
    share = CIRCLE_RADIUS / math.dist(*points[:2])
    on_the_circle = (x + (next_x - x) * share, y + (next_y - y) * share)
    shaft = Path([on_the_circle, *points[1:]])
    for patch in (
        Circle((x, y), CIRCLE_RADIUS),
        FancyArrowPatch(path=shaft, arrowstyle="->", mutation_scale=16),
    ):
        patch.set(color=palette.line_colour(2), fill=False, linewidth=1.2, zorder=2.4)
        axes.add_patch(patch)
