"""Read a boxed answer into the question's own type.

Values are taken out of the box one sort at a time. What is left must be filler, words that cannot
change the meaning; so any phrasing of one answer is read, and "or", "not" or "maybe" never is.
"""

import re
from collections.abc import Iterable

from certigym.text import fold
from spatio_temporal.model import (
    NEVER,
    NO,
    NO_ONE,
    NO_ONE_SPELLINGS,
    YES,
    Answer,
    Cell,
    Kind,
    World,
)

MAX_ANSWER_CHARS = 400

Claim = tuple[Kind, Answer]
Claims = dict[Kind, Answer]
"""What a box says, by the kind of question that it answers.

That is always the world's own kind, and sometimes its sibling as well: "No one, on the ground at
(5, 0)" answers both `carrier` and `item_location`.
"""

_TOKEN = re.compile(r"[^\W\d_]+|-?(?:[0-9]+(?:\.[0-9]+)?|(?<!\w)\.[0-9]+)|[^\s_]")
_SIGN = re.compile(r"(?<![\w)])(?<![\w)] )[-\u2013\u2014] ?(?=[0-9])")
_PLAIN = str.maketrans({"\u2212": "-"} | dict.fromkeys("\u2018\u2019\u201c\u201d", "'"))


def _spaced(text: str) -> str:
    """Lower-case tokens with one space around each: `t=3` is ` t = 3 `."""
    plain = text.casefold().translate(_PLAIN).replace("n't", " not")
    words = _TOKEN.findall(_SIGN.sub("-", plain))
    return f" {' '.join(words)} "


def _phrase(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf" (?:{'|'.join(patterns)})(?= )")


_NUMBER_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
).split()
_INT = r"(-?[0-9]+)(?:\.0+)?"
_NUMBER = _phrase(_INT, f"(?<! no )({'|'.join(_NUMBER_WORDS)})")
_STEP = _phrase(f"(?:t|time|step|timestep)(?: [=:])? {_INT}")
_AXES = _phrase("x , y")
_CELL = _phrase(f"x [=:] {_INT}(?: ,| ;| and)? y [=:] {_INT}", f"{_INT} , {_INT}")
_CELL_Y_FIRST = _phrase(f"y [=:] {_INT}(?: ,| ;| and)? x [=:] {_INT}")
_NO_ONE = _phrase(
    *[_spaced(spelling).strip() for spelling in NO_ONE_SPELLINGS],
    "ground|floor|unheld|uncarried|not (?:being |yet )?(?:carried|held|picked up)",
)
_NEVER = _phrase(
    "never|none|no (?:such )?(?:meeting|step|time)|(?:do|did|are|were) not|not (?:met|adjacent)"
)
_YES, _NO = _phrase("yes|true"), _phrase("no|false")

_ANY_FILLER = "( ) [ ] , . : ; = ! ' \" - \u2013 \u2014 the final answer is was at of end agent s "
_TIMED_FILLER = _ANY_FILLER + "after step time it its "
_CELL_FILLER = _TIMED_FILLER + "in on cell position location coordinates located still remains "
_PACKAGE_FILLER = _CELL_FILLER + (
    "package lies lying by with has held holds holding holder carried carries carrying carrier "
    "being any anyone agents"
)
_MEETING_FILLER = _ANY_FILLER + (
    "they agents and are were do did become became first meet met meeting adjacent each other "
    "ever in on step time st nd rd th"
)
_FILLER: dict[Kind, frozenset[str]] = {
    "position": frozenset((_CELL_FILLER + "stands ends up").split()),
    "carrier": frozenset(_PACKAGE_FILLER.split()),
    "item_location": frozenset(_PACKAGE_FILLER.split()),
    "meeting": frozenset(_MEETING_FILLER.split()),
    "meeting_time": frozenset(_MEETING_FILLER.split()),
    "distance": frozenset(
        (
            _TIMED_FILLER + "a manhattan distance d between agents and they are apart "
            "cell cells unit units steps squares"
        ).split()
    ),
}


def read_claims(world: World, content: str) -> Claims:
    """Empty unless the content answers the world's question, and does so only once."""
    content = " ".join(content.split())
    found = _claims(world, content) if len(content) <= MAX_ANSWER_CHARS else []
    claims = dict(found)
    return claims if world.question.kind in claims and len(set(found)) == len(claims) else {}


class _Words:
    """The part of an answer that is not yet accounted for."""

    def __init__(self, content: str) -> None:
        self.text = _spaced(content)

    def take(self, pattern: re.Pattern[str]) -> list[list[str]]:
        """Remove every match, and return what each one captured."""
        found = [list(filter(None, match.groups())) for match in pattern.finditer(self.text)]
        self.text = pattern.sub("", self.text) if found else self.text
        return found

    def take_names(self, names: Iterable[str]) -> None:
        for name in map(_spaced, names):
            # A lone 2 is the answer, even where an agent is called 2.
            if name != self.text:
                self.text = self.text.replace(name, " ", 1)

    def take_steps(self) -> list[int]:
        return [int(step) for (step,) in self.take(_STEP)]

    def take_numbers(self) -> list[int]:
        """At most one: `2, 2` and `2 - 2` are not 2, so they are left unaccounted for."""
        if len(_NUMBER.findall(self.text)) > 1:
            return []
        return [
            _NUMBER_WORDS.index(word) if word.isalpha() else int(word)
            for (word,) in self.take(_NUMBER)
        ]

    def take_cells(self) -> list[Cell]:
        self.take(_AXES)
        cells = [(int(x), int(y)) for x, y in self.take(_CELL)]
        return cells + [(int(x), int(y)) for y, x in self.take(_CELL_Y_FIRST)]

    def take_agents(self, world: World) -> list[str]:
        """Longest names first, so that Ana Maria is not read as Ana."""
        names = [(_spaced(agent.id), agent.id) for agent in world.agents]
        found = []
        for name, agent in sorted(names, key=lambda pair: -len(pair[0])):
            if name in self.text:
                self.text = self.text.replace(name, " ", 1)
                found.append(agent)
        return found


def _claims(world: World, content: str) -> list[Claim]:
    """Every value in `content`, or none if it holds anything else that matters."""
    question = world.question
    if question.kind == "carrier" and (agent := _bare_agent(world, content)):
        return [("carrier", agent)]

    words = _Words(content)
    steps = words.take_steps()
    if question.t is not None and any(step != question.t for step in steps):
        return []
    claims: list[Claim] = []
    if question.agent:
        claims += [("position", cell) for cell in words.take_cells()]
        words.take_names(question.subjects)
    elif question.package:
        claims += [("item_location", cell) for cell in words.take_cells()]
        words.take_names(question.subjects)
        claims += [("carrier", NO_ONE) for _ in words.take(_NO_ONE)]
        claims += [("carrier", agent) for agent in words.take_agents(world)]
    elif question.kind == "distance":
        words.take_names(question.subjects)
        claims += [("distance", number) for number in words.take_numbers()]
    else:
        words.take_names(question.subjects)
        claims += [("meeting_time", NEVER) for _ in words.take(_NEVER)]
        claims += [("meeting_time", step) for step in steps + words.take_numbers()]
        claims += [("meeting", YES) for _ in words.take(_YES)]
        claims += [("meeting", NO) for _ in words.take(_NO)]
    return claims if _FILLER[question.kind].issuperset(words.text.split()) else []


def _bare_agent(world: World, content: str) -> str | None:
    """A name on its own is read whatever it is made of, even `T 1` or `Ground`."""
    ids = {fold(agent.id): agent.id for agent in world.agents}
    name = fold(content)
    return ids.get(name) or ids.get(name.removeprefix("agent").strip())
