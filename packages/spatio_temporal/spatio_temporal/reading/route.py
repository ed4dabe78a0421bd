"""Read a list of moves. Any other word, such as "or", makes the whole list unreadable."""

import re

from spatio_temporal.model import MAX_STEPS, MOVES, Move, Route

MAX_ROUTE_CHARS = 40 * MAX_STEPS

_COMPASS = {"N": "north", "E": "east", "S": "south", "W": "west"}
_SPELLINGS: dict[str, Move] = {move.casefold(): move for move in MOVES} | {
    "".join(map(_COMPASS.__getitem__, move)): move for move in MOVES if move != "stay"
}
_SEPARATOR = re.compile(r"[,;\n\u2192]|->|\\(?:to|rightarrow)\b")
_DRESSING = str.maketrans(dict.fromkeys("[]()\"'\u2018\u2019\u201c\u201d", " "))
_HYPHENATED = re.compile(r"\b(north|south)-(east|west)\b")
_STEP = re.compile(r"(?:- )?(?:t ?= ?|step )?([0-9]{1,4}) ?[:.]? ?")


def read_route(agent: str, content: str) -> Route:
    """Empty if the content is anything but moves, each perhaps with its step and agent."""
    if len(content) > MAX_ROUTE_CHARS:
        return ()
    name = agent.casefold()
    plain = _HYPHENATED.sub(r"\1\2", content.casefold().translate(_DRESSING)).strip()
    plain = re.sub(rf"\A(?:(?:agent )?{re.escape(name)}|moves) ?[:=]", "", plain)
    items = [
        " ".join(item.split()) for item in _SEPARATOR.split(plain.removesuffix(".")) if item.strip()
    ]
    # Agents are called E and N too. Such a word is a name only if it stands before every move.
    named = len(items) > 1 and (
        name not in _SPELLINGS or all(item.startswith(f"{name} ") for item in items)
    )
    route: list[Move] = []
    for item in items:
        step = _STEP.match(item)
        if step and int(step[1]) != len(route) + 1:
            return ()
        words = item[step.end() :] if step else item
        alone = words.removeprefix(f"{name} ") if step or named else words
        if alone.startswith(("north ", "south ")) and len(items) > 1:
            alone = alone.replace(" ", "")
        spellings = [alone] if alone in _SPELLINGS else words.split()
        if not spellings or not _SPELLINGS.keys() >= set(spellings):
            return ()
        route += map(_SPELLINGS.__getitem__, spellings)
    return tuple(route)
