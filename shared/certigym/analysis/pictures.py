"""A task and an answer as a picture."""

import io
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.text import Text

from certigym.errors import BadInput, Unreadable
from certigym.puzzle import palette
from certigym.puzzle.instance import Instance
from certigym.puzzle.spec import AnyPuzzle
from certigym.puzzle.verdict import Violation
from certigym.tasks import registry
from certigym.text import printable

FORMATS = ("png", "svg")
MAX_CAPTIONS = 6


@contextmanager
def new_figure() -> Iterator[Figure]:
    """A figure on which names stay text: no mathtext, no TeX."""
    style = matplotlib.rc_context(
        {"text.parse_math": False, "text.usetex": False, "font.size": 9, "svg.hashsalt": "certigym"}
    )
    with style, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield Figure(layout="constrained", dpi=110)


def format_of(path: Path) -> str:
    kind = path.suffix.lower().lstrip(".")
    if kind not in FORMATS:
        raise BadInput(f"{path}: a picture's name must end in .png or .svg")
    return kind


def encode(figure: Figure, kind: str) -> bytes:
    for label in figure.findobj(Text):
        label.set_text(printable(label.get_text()))
    image = io.BytesIO()
    figure.savefig(image, format=kind, bbox_inches="tight")
    return image.getvalue()


def draw_task(
    instance: str, reply: str, kind: str, *, cut_off: bool = False, **options: Any
) -> bytes:
    """The answer in `reply`, drawn on its task, with the verdict and each violation."""
    puzzle = registry.puzzle_of(instance)
    parsed, reward_options = puzzle.gradable(instance), puzzle.rubric.options.parse(options)
    grade = puzzle.grade_reply(parsed, reply, cut_off, reward_options)
    try:
        answer = puzzle.reader(parsed, reward_options.final_text(reply, cut_off))
    except Unreadable:
        answer = None
    verdict = "cut off" if cut_off else grade.status
    return draw_answer(puzzle, parsed, answer, verdict, grade.violations, kind)


def draw_answer(
    puzzle: AnyPuzzle,
    instance: Instance,
    answer: object,
    title: str,
    violations: Sequence[Violation],
    kind: str,
) -> bytes:
    if puzzle.picture is None:
        raise BadInput(f"{puzzle.name} has no picture")
    with new_figure() as figure:
        puzzle.picture(figure, instance, answer, violations)
        figure.suptitle(f"{puzzle.name}: {title}", color=palette.INK, fontweight="bold")
        captions = [textwrap.fill(found.message, 90) for found in violations[:MAX_CAPTIONS]]
        if (more := len(violations) - MAX_CAPTIONS) > 0:
            captions.append(f"... and {more} more")
        figure.text(0.01, 0, "\n".join(captions), va="top", color=palette.VIOLATION)
        return encode(figure, kind)
