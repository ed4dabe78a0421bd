"""Read a plan from a reply and test it against every rule."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from certigym.answers.objects import last_object, whole_number
from certigym.errors import Unreadable
from certigym.options import Grading
from certigym.text import brief, fold, listing
from certigym.verdict import Check, Violation
from shoot_scheduling.model import Plan, Shoot

VIOLATION_KINDS = (
    "missing_scene",
    "unknown_scene",
    "no_such_day",
    "set_clash",
    "actor_clash",
    "day_off",
    "precedence",
)

_DAY = re.compile(r"\s*(?:day|d)\s*([0-9]{1,30})\s*", re.IGNORECASE)


def weights(shoot: Shoot) -> Mapping[str, float]:
    return {"valid_plan": 1.0}


def check(shoot: Shoot, text: str, grading: Grading) -> Check:
    found = list(violations(shoot, read_plan(shoot, text)))
    return Check("wrong" if found else "solved", {"valid_plan": float(not found)}, found)


def read_plan(shoot: Shoot, text: str) -> Plan:
    """The plan as written, with scenes under the shoot's own spelling."""
    ids = {fold(scene.id): scene.id for scene in shoot.scenes}
    plan = {}
    for key, value in last_object(text, ids, "a scene id among its keys").items():
        scene = ids.get(key, key)
        named = _DAY.fullmatch(value) if isinstance(value, str) else None
        day = int(named[1]) if named else whole_number(value)
        if day is None:
            raise Unreadable(f'The value given for {brief(scene)} is not a day such as "D1".')
        plan[scene] = day
    return plan


def violations(shoot: Shoot, plan: Plan) -> Iterator[Violation]:
    yield from _coverage(shoot, plan)
    on_set: defaultdict[tuple[str, int], list[str]] = defaultdict(list)
    called: defaultdict[tuple[str, int], list[str]] = defaultdict(list)
    for scene in shoot.scenes:
        day = plan.get(scene.id)
        if day is None:
            continue
        if not 1 <= day <= shoot.days:
            message = f"{scene.id} is on D{day}, but the shoot runs from D1 to D{shoot.days}."
            yield Violation("no_such_day", message, (scene.id,))
            continue
        on_set[scene.set, day].append(scene.id)
        for actor in scene.cast:
            called[actor, day].append(scene.id)

    for (place, day), ids in on_set.items():
        if len(ids) > 1:
            message = f"The {place} set is used by {_together(ids, day)}."
            yield Violation("set_clash", message, tuple(ids))
    for (actor, day), ids in called.items():
        if len(ids) > 1:
            yield Violation("actor_clash", f"{actor} is in {_together(ids, day)}.", tuple(ids))
    for actor, days_off in shoot.unavailable.items():
        for day in days_off:
            if working := called.get((actor, day)):
                message = f"{actor} is in {listing(working)} on D{day}, a day off."
                yield Violation("day_off", message, tuple(working))
    for first, second in shoot.precedence:
        if first in plan and second in plan and plan[first] >= plan[second]:
            message = (
                f"{first} (D{plan[first]}) must be on an earlier day "
                f"than {second} (D{plan[second]})."
            )
            yield Violation("precedence", message, (first, second))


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
