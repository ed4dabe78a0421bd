r"""Boxed answers: the `\boxed{...}` or `<answer>` tag that starts last."""

import re
from collections import deque
from typing import NamedTuple

from certigym.errors import Unreadable

_BOX = re.compile(r"\\boxed\s*+(?:[{(\[0-9]|\Z)")
_TAG = re.compile(r"<(?i:answer)\s*+(?:>|\Z)")
_TAG_END = re.compile(r"</(?i:answer)\s*+>")
_BRACES = re.compile(r"\\.|\{++|\}++", re.DOTALL)

_ROW_BREAK = re.compile(r"\\\\(?:\[[0-9.]{1,6}[a-z]{2}\])?|\\(?:cr|newline)(?![a-zA-Z])")
_COLUMNS = r"(?:\[[a-z]\])?\s*+\{(?:[^{}\\]++|\{(?:[^{}\\]++|\{[^{}\\]*+\})*+\}|\\[,;: ])*+\}"
_STYLE = re.compile(
    rf"""\\(?:
        begin\s*+\{{(?:array|tabular)\}}{_COLUMNS}
      | renewcommand\{{\\arraystretch\}}\{{[0-9.]++\}}
      | (?:begin|end|color|textcolor|colorbox|cline)\s*+\{{[^{{}}]*+\}}
      | (?:left|right)\.
      | (?:text(?:bf|it|rm|tt|sf|sc|up|normal|style)?|math(?:bf|it|rm|tt|sf|cal)|operatorname|bm|bf
          |rm|it|tt|emph|boldsymbol|underline|displaystyle|ensuremath|small|[lL]arge|[hH]uge|left
          |right|substack|scriptsize|footnotesize|[mhf]box|[bB]igg?[lr]?|hline|hdashline)(?![a-zA-Z])
      | [!()\[\]]
    )""",
    re.VERBOSE,
)
_SPACE = re.compile(r"\\(?:[,;:> ]|(?:q?quad|enspace|thinspace)(?![a-zA-Z])|hspace\{[^{}]*+\})")
_MARKS = str.maketrans({"{": None, "}": None, "$": None, "`": None, "~": " ", "&": " "})


class Box(NamedTuple):
    content: str
    """Without its LaTeX dressing."""
    boxed: bool
    """False for an `<answer>` tag."""


def last_box(text: str) -> Box | None:
    """None if the reply has neither a box nor a tag. Raises `Unreadable` if the last is open."""
    box = _last(_BOX, text, 0)
    if tag := _last(_TAG, text, box.end() if box else 0):
        end = _TAG_END.search(text, tag.end())
        if end is None:
            raise Unreadable("The last <answer> tag is never closed.")
        return Box(undress(text[tag.end() : end.start()]), boxed=False)
    if box is None:
        return None
    if not box[0].endswith("{"):
        raise Unreadable(r"The last \boxed has no braces.")
    return Box(undress(_inside_braces(text, box.end())), boxed=True)


def undress(latex: str) -> str:
    r"""Drop fonts, spacing and table markup; a row break becomes a newline.

    Commands that could change the meaning (`\neq`, `\lor`, `\cancel`) stay, to be refused.
    """
    text = _SPACE.sub(" ", _STYLE.sub("", _ROW_BREAK.sub("\n", latex)))
    return text.replace(r"\_", "_").replace("**", "").translate(_MARKS).strip()


def _last(pattern: re.Pattern[str], text: str, start: int) -> re.Match[str] | None:
    last = deque(pattern.finditer(text, start), maxlen=1)
    return last[0] if last else None


def _inside_braces(text: str, start: int) -> str:
    depth = 1
    for token in _BRACES.finditer(text, start):
        run = token[0]
        if run[0] == "{":
            depth += len(run)
        elif run[0] == "}":
            if len(run) >= depth:
                return text[start : token.start() + depth - 1]
            depth -= len(run)
    raise Unreadable(r"The last \boxed{ is never closed.")
