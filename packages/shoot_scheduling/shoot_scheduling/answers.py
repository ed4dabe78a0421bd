"""Plans and claims as text: read from a reply, and written into one."""

import json
import re

from certigym.answers.objects import last_object, whole_number
from certigym.errors import Unreadable
from certigym.text import brief, by_folded, fold
from shoot_scheduling.model import CLAIM_KEY, MAX_DAYS, Answer, Claim, Plan, Shoot

DAY_NAMES = [f"D{day}" for day in range(MAX_DAYS + 1)]

_AS_ASKED = {name: day for day, name in enumerate(DAY_NAMES)}
_DAY = re.compile(r"\s*(?:day|d)\s*([0-9]{1,30})\s*", re.IGNORECASE)


def read_answer(shoot: Shoot, text: str) -> Answer:
    """The plan or claim as written, with scenes under the shoot's own spelling."""
    ids = by_folded([scene.id for scene in shoot.scenes])
    wanted = f'a scene id or "{CLAIM_KEY}"' if shoot.conflict_cap else "a scene id"
    # A claim ends a reply even where none is allowed, or the draft before it would be graded.
    found = last_object(text, {*ids, CLAIM_KEY}, f"{wanted} among its keys")
    if CLAIM_KEY in ids or CLAIM_KEY not in found:
        return _plan(found, ids)
    if not shoot.conflict_cap:
        raise Unreadable("This task asks for a plan: give each scene a day.")
    if len(found) > 1:
        raise Unreadable(f'Give a plan or a claim, not both: "{CLAIM_KEY}" must be the only key.')
    return _claim(found[CLAIM_KEY], ids)


def reply_for(answer: Answer) -> str:
    if isinstance(answer, Claim):
        return json.dumps({CLAIM_KEY: answer.scenes}, ensure_ascii=False)
    return json.dumps({scene: f"D{day}" for scene, day in answer.items()}, ensure_ascii=False)


def _plan(found: dict[str, object], ids: dict[str, str]) -> Plan:
    plan = {}
    for key, value in found.items():
        scene = ids.get(key, key)
        day = (isinstance(value, str) and _AS_ASKED.get(value)) or _day(value)
        if day is None:
            raise Unreadable(f'The value given for {brief(scene)} is not a day such as "D1".')
        plan[scene] = day
    return plan


def _day(value: object) -> int | None:
    named = _DAY.fullmatch(value) if isinstance(value, str) else None
    return int(named[1]) if named else whole_number(value)


def _claim(named: object, ids: dict[str, str]) -> Claim:
    if not isinstance(named, list) or not all(type(name) in (str, int) for name in named):
        raise Unreadable(f'"{CLAIM_KEY}" needs a list of the scenes that cannot all be shot.')
    distinct = dict.fromkeys(fold(str(name)) for name in dict.fromkeys(named))
    return Claim(tuple(ids.get(name, name) for name in distinct))
