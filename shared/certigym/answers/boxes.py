r"""Boxed answers: the `\boxed{...}`, `\fbox{...}` or `<answer>` tag that starts last."""

import re
from collections import deque
from typing import NamedTuple

from certigym.answers.latex import undress
from certigym.errors import Unreadable

_BOX = re.compile(r"\\boxed\s*+(?:[{(\[0-9]|\Z)")
_FRAME = re.compile(r"\\(?:fbox|framebox|bbox|Aboxed)(?:\[[^][\\]*+\]){0,2}\s*+(?:\{|\Z)")
_TAG = re.compile(r"<(?i:answer)\s*+(?:>|\Z)")
_TAG_END = re.compile(r"</(?i:answer)\s*+>")
_BRACES = re.compile(r"\\.|\{++|\}++", re.DOTALL)


class Box(NamedTuple):
    content: str
    """Without its LaTeX dressing."""
    boxed: bool
    """False for an `<answer>` tag."""


def last_box(text: str) -> Box | None:
    """None if the reply has neither a box nor a tag. Raises `Unreadable` if the last is open."""
    box = _last(_BOX, text, 0)
    if frame := _last(_FRAME, text, box.end() if box else 0):
        # A frame within a box only dresses a part of it.
        box_end = _closing_brace(text, box) if box else None
        if box_end is None or box_end < frame.start():
            box = frame
    if tag := _last(_TAG, text, box.end() if box else 0):
        tag_end = _TAG_END.search(text, tag.end())
        if tag_end is None:
            raise Unreadable("The last <answer> tag is never closed.")
        return Box(undress(text[tag.end() : tag_end.start()]), boxed=False)
    if box is None:
        return None
    if not box[0].endswith("{"):
        raise Unreadable(r"The last \boxed has no braces.")
    if (end := _closing_brace(text, box)) is None:
        raise Unreadable(r"The last \boxed{ is never closed.")
    return Box(undress(text[box.end() : end]), boxed=True)


def _last(pattern: re.Pattern[str], text: str, start: int) -> re.Match[str] | None:
    last = deque(pattern.finditer(text, start), maxlen=1)
    return last[0] if last else None


def _closing_brace(text: str, box: re.Match[str]) -> int | None:
    depth = 1
    for token in _BRACES.finditer(text, box.end()):
        run = token[0]
        if run[0] == "{":
            depth += len(run)
        elif run[0] == "}":
            if len(run) >= depth:
                return token.start() + depth - 1
            depth -= len(run)
    return None
