"""Read a plan from a reply and test it against every rule."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from certigym.answers.objects import last_object, whole_number
from certigym.errors import Unreadable
from certigym.puzzle.verdict import Verdict, Violation
from certigym.text import brief, by_folded, listing
from shoot_scheduling.model import Plan, Scene, Shoot
from shoot_scheduling.prompt import DAY_NAMES

VIOLATION_KINDS = (
    "missing_scene",
    "unknown_scene",
    "no_such_day",
    "set_clash",
    "actor_clash",
    "day_off",
    "precedence",
)

_AS_ASKED = {name: day for day, name in enumerate(DAY_NAMES)}
_DAY = re.compile(r"\s*(?:day|d)\s*([0-9]{1,30})\s*", re.IGNORECASE)


def judge(shoot: Shoot, plan: Plan) -> Verdict:
    return Verdict.of(violations(shoot, plan))


def read_plan(shoot: Shoot, text: str) -> Plan:
    """The plan as written, with scenes under the shoot's own spelling."""
    ids = by_folded([scene.id for scene in shoot.scenes])
    plan = {}
    for key, value in last_object(text, ids, "a scene id among its keys").items():
        scene = ids.get(key, key)
        day = (isinstance(value, str) and _AS_ASKED.get(value)) or _day(value)
        if day is None:
            raise Unreadable(f'The value given for {brief(scene)} is not a day such as "D1".')
        plan[scene] = day
    return plan


def _day(value: object) -> int | None:
    named = _DAY.fullmatch(value) if isinstance(value, str) else None
    return int(named[1]) if named else whole_number(value)


def violations(shoot: Shoot, plan: Plan) -> Iterator[Violation]:
    yield from _coverage(shoot, plan)
    by_day: defaultdict[int, list[Scene]] = defaultdict(list)
    for scene in shoot.scenes:
        if scene.id in plan:
            by_day[plan[scene.id]].append(scene)
    away: defaultdict[int, set[str]] = defaultdict(set)
    for actor, days_off in shoot.unavailable.items():
        for day in days_off:
            away[day].add(actor)
    for day, scenes in sorted(by_day.items()):
        if 1 <= day <= shoot.days:
            yield from _clashes(day, scenes, away[day])
            continue
        for scene in scenes:
            message = f"{scene.id} is on D{day}, but the shoot runs from D1 to D{shoot.days}."
            yield Violation("no_such_day", message, (scene.id,))
    for first, second in shoot.precedence:
        if first in plan and second in plan and plan[first] >= plan[second]:
            message = (
                f"{first} (D{plan[first]}) must be on an earlier day "
                f"than {second} (D{plan[second]})."
            )
            yield Violation("precedence", message, (first, second))


def _clashes(day: int, scenes: list[Scene], away: set[str]) -> Iterator[Violation]:
    if len({scene.set for scene in scenes}) < len(scenes):
        for place, ids in _users((scene.set, scene.id) for scene in scenes):
            if len(ids) > 1:
                message = f"The {place} set is used by {_together(ids, day)}."
                yield Violation("set_clash", message, tuple(ids))
    called = [actor for scene in scenes for actor in scene.cast]
    if len(set(called) - away) < len(called):
        for actor, ids in _users((actor, scene.id) for scene in scenes for actor in scene.cast):
            if len(ids) > 1:
                yield Violation("actor_clash", f"{actor} is in {_together(ids, day)}.", tuple(ids))
            if actor in away:
                message = f"{actor} is in {listing(ids)} on D{day}, a day off."
                yield Violation("day_off", message, tuple(ids))


def _users(uses: Iterable[tuple[str, str]]) -> Iterable[tuple[str, list[str]]]:
    """The scenes that use each set or actor."""
    users = defaultdict(list)
    for name, scene in uses:
        users[name].append(scene)
    return users.items()


def _coverage(shoot: Shoot, plan: Plan) -> Iterator[Violation]:
    missing = [scene.id for scene in shoot.scenes if scene.id not in plan]
    if missing:
        yield Violation("missing_scene", f"No day is given for {listing(missing)}.", tuple(missing))
    if len(plan) + len(missing) > len(shoot.scenes):
        ids = {scene.id for scene in shoot.scenes}
        unknown = [brief(name) for name in plan if name not in ids]
        yield Violation("unknown_scene", f"There is no scene {listing(unknown)}.", tuple(unknown))


def _together(ids: list[str], day: int) -> str:
    return f"{listing(ids)}, {'both' if len(ids) == 2 else 'all'} on D{day}"
