"""The rules: test a plan against each of them, and a claim by search."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from certigym.puzzle.verdict import Verdict, Violation
from certigym.text import brief, listing
from shoot_scheduling.model import Answer, Claim, Plan, Scene, Shoot
from shoot_scheduling.search.backtracking import Search
from shoot_scheduling.search.network import Network

VIOLATION_KINDS = (
    "missing_scene",
    "unknown_scene",
    "no_such_day",
    "set_clash",
    "actor_clash",
    "day_off",
    "precedence",
    "invalid_plan",
    "false_claim",
)
CLAIM_WORK = 5_000_000
"""About a second of search. A bound on work, unlike a clock, gives one verdict on any machine."""


def judge(shoot: Shoot, answer: Answer) -> Verdict:
    """Stored ground truth is never read, so no message can give away whether there is a plan."""
    if isinstance(answer, Claim):
        fault = _fault_of_claim(shoot, answer.scenes)
        subjects = () if unknown_scenes(shoot, answer.scenes) else answer.scenes
        return Verdict.of([Violation("false_claim", fault, subjects)] if fault else [])
    found = list(violations(shoot, answer))
    if found and shoot.conflict_cap:
        # Lets a report count the plans that are offered for impossible shoots.
        found.insert(0, Violation("invalid_plan", "The plan does not keep every rule."))
    return Verdict.of(found)


def _fault_of_claim(shoot: Shoot, named: tuple[str, ...]) -> str | None:
    if unknown := unknown_scenes(shoot, named):
        return f"There is no scene {listing(unknown)}."
    # Checked before any search, or naming every scene would ask whether the shoot has a plan.
    cap = shoot.conflict_cap or 0
    if not 1 <= len(named) <= cap:
        return f"A claim must name from 1 to {cap} scenes, and this one names {len(named)}."
    has_plan = Search(Network.of(shoot.only(named))).run(CLAIM_WORK)
    if has_plan is None:
        return "The claim is too hard to check; name fewer scenes."
    return f"With the other scenes dropped, {listing(named)} can be shot." if has_plan else None


def violations(shoot: Shoot, plan: Plan) -> Iterator[Violation]:
    yield from _coverage(shoot, plan)
    yield from broken_rules(shoot, plan)


def broken_rules(shoot: Shoot, plan: Plan) -> Iterator[Violation]:
    """What the scenes that have a day break, whether the plan is whole or not."""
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
        unknown = unknown_scenes(shoot, plan)
        yield Violation("unknown_scene", f"There is no scene {listing(unknown)}.", tuple(unknown))


def unknown_scenes(shoot: Shoot, names: Iterable[str]) -> list[str]:
    ids = {scene.id for scene in shoot.scenes}
    return [brief(name) for name in names if name not in ids]


def _together(ids: list[str], day: int) -> str:
    return f"{listing(ids)}, {'both' if len(ids) == 2 else 'all'} on D{day}"
