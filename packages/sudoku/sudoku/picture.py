"""The grid: what the task gives in black, the model's digits in blue, violations on red."""

from __future__ import annotations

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
MIN_INCHES = 3.0


def draw(
    figure: Figure, sudoku: Sudoku, written: Answer | None, violations: Sequence[Violation]
) -> None:
    geometry = sudoku.geometry
    size, pins = geometry.size, sudoku.pins or sudoku.puzzle.replace(BLANK, FREE)
    answer = written.grid if written else pins.replace(FREE, BLANK)
    faulty = {cell for violation in violations for cell in violation.subjects}

    side = max(size * CELL_INCHES, MIN_INCHES)
    figure.set_size_inches(side + 0.3, side + 0.8)
    axes = figure.subplots()
    _frame(axes, sudoku)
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
