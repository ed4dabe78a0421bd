"""JSON answers: the last object, finished or not, that has one of the wanted keys."""

import re
from collections.abc import Container
from decimal import Decimal
from typing import Any

import jiter

from certigym.answers.latex import undress_json
from certigym.errors import Unreadable
from certigym.text import brief, fold, fold_all

MAX_NUMBER = 10**30

# A brace that may open an object; groups such as {S3, S4} are passed over at once.
_OPENING = re.compile(r"""\{(?![^{}"':]*+\})""")
# A string counts only where JSON punctuation follows it, so the stray quote of an abandoned draft
# cannot swallow a later answer. A key that is not JSON (S1: or 'S1': or \"S1\": or \text{S1}:)
# marks an answer too, a broken one.
_TOKEN = re.compile(
    r"""
      (?P<open>\{++)
    | (?P<close>\}++)
    | "(?<!\\")(?P<string>(?>[^"\\\n]++|\\.)*+)"\s*+(?:(?P<key>[:=]|\Z|(?="))|(?=[,}\]]))
    | ['\u2018\u201c](?P<quoted>[^'"\u2018\u2019\u201c\u201d{}\n]++)['\u2019\u201d]\s*+:
    | \\[a-z]++\{"?(?P<dressed>[^{}"\n]++)"?\}[\s&]*+:
    | (?<![\w-])(?P<bare>[\w-]++)[\\"*`]*+\s*+(?::|\Z)
    """,
    re.VERBOSE,
)
_AFTER_COMMA = re.compile(r",\s*\Z")
_KEY_POSITION = re.compile(r"""(?:(?<!\\text)(?<!\\textbf)\{|[,\n])[\s\\"*`]*\Z""")
_LOOK_BACK = 24
_FONTS = (r"\text", r"\texttt", r"\textbf", r"\mathrm", r"\mathtt")
_WHOLE = re.compile(r"\s*([+-]?[0-9]{1,30})(?:\.0+)?\s*")


def last_object(text: str, keys: Container[str], wanted: str) -> dict[str, Any]:
    """The answer object, its keys folded. `keys` are folded; `wanted` describes them in errors."""
    found = _ending_object(text, keys)
    if found is None:
        start, end = _locate(text, keys)
        if start is None:
            raise Unreadable(f"The reply has no JSON object with {wanted}.")
        if end is None:
            raise Unreadable("The last JSON answer is unfinished.")
        found = _decode_dressed(text[start:end], keys)
    folded = dict(zip(fold_all(found), found.values(), strict=True))
    if len(folded) < len(found):
        raise Unreadable("The last JSON answer gives a key twice.")
    return folded


def whole_number(value: object) -> int | None:
    """`12`, `12.0` and `"12"` as 12; None for booleans, fractions, huge numbers and the rest."""
    if type(value) is int:
        return value if -MAX_NUMBER < value < MAX_NUMBER else None
    if isinstance(value, str):
        match = _WHOLE.fullmatch(value)
        return int(match[1]) if match else None
    if isinstance(value, Decimal) and -MAX_NUMBER < value < MAX_NUMBER:
        return int(value) if value == value.to_integral_value() else None
    return None


def _ending_object(text: str, keys: Container[str]) -> dict[str, Any] | None:
    """The usual case, without a scan: a flat answer that no other JSON follows."""
    start, end = text.rfind("{"), text.rfind("}") + 1
    if not 0 <= start < end or text.find('"', end) >= 0:
        return None
    try:
        found = _decode(text[start:end])
    except Unreadable:
        return None
    return found if _has_key(found, keys) else None


def _locate(text: str, keys: Container[str]) -> tuple[int | None, int | None]:
    """Where the last object with a wanted key starts and, if it does, ends. One pass."""
    start = end = None
    position = 0
    opened: list[int] = []
    answers: set[int] = set()
    while opening := _OPENING.search(text, position):
        position = len(text)
        for token in _TOKEN.finditer(text, opening.start()):
            kind = token.lastgroup
            if kind == "string":
                continue
            if kind == "close":
                closer, stop = token.span()
                while opened and closer < stop:
                    closer += 1
                    if (closed := opened.pop()) in answers:
                        start, end = closed, closer
                if opened:
                    continue
                position = stop
                break
            if kind == "open":
                opened.extend(range(*token.span()))
                continue
            if opened[-1] in answers or _key(token) not in keys:
                continue
            if (owner := _owner(text, opened)) in answers:
                continue
            before = (text, max(0, token.start() - _LOOK_BACK), token.start())
            # A stray brace before an answer, and a key quoted in the prose after it, are no object.
            stray = start is not None and owner < start and not _AFTER_COMMA.search(*before)
            prose = kind == "bare" and not _KEY_POSITION.search(*before)
            if not stray and not prose:
                start, end = owner, None
                answers.add(start)
    return start, end


def _owner(text: str, opened: list[int]) -> int:
    r"""Where the innermost open object starts. In `\{\text{"a": 1}\}`, `\text{` starts none."""
    inner = opened[-1]
    in_latex_object = len(opened) > 1 and text.endswith("\\", 0, opened[-2])
    return opened[-2] if in_latex_object and text.endswith(_FONTS, 0, inner) else inner


def _key(token: re.Match[str]) -> str:
    key = token["string"] or token["bare"] or token["quoted"] or token["dressed"] or ""
    if key.startswith(_FONTS):  # in JSON, that would start with a tab
        key = undress_json(key)
    elif "\\" in key:
        try:
            key = jiter.from_json(f'"{key}"'.encode())
        except ValueError:
            key = undress_json(key)
    return fold(key)


def _has_key(found: dict[str, Any], keys: Container[str]) -> bool:
    return any(fold(key) in keys for key in found)


def _decode_dressed(source: str, keys: Container[str]) -> dict[str, Any]:
    r"""An object in JSON, or in the LaTeX for JSON. `{"\text{a}": 1}` is valid as either."""
    try:
        if _has_key(found := _decode(source), keys):
            return found
    except Unreadable:
        if "\\" not in source:
            raise
    inside = undress_json(source[1:-1].removesuffix("\\"))
    if not _has_key(found := _decode(f"{{{inside}}}"), keys):
        raise Unreadable("The last JSON answer has a damaged key.")
    return found


def _decode(source: str) -> dict[str, Any]:
    try:
        found: dict[str, Any] = jiter.from_json(
            source.encode(errors="replace"),
            allow_inf_nan=False,
            catch_duplicate_keys=True,
            float_mode="decimal",
        )
    except (ValueError, ArithmeticError) as error:
        reason = brief(str(error), 100)
        raise Unreadable(f"The last JSON answer is not valid: {reason}.") from None
    return found
