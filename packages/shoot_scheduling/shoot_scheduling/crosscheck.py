"""The rules as a CP-SAT model, which shares nothing with the checker or our own search."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from certigym.errors import Unproved
from certigym.puzzle import cpsat
from certigym.puzzle.verdict import CrossCheck
from shoot_scheduling.model import Plan, Shoot

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, IntVar

MAX_SCENES_FROM_SCRATCH = 16
"""The top of the standard range. Larger shoots are built so that search takes long."""


def cross_check(shoot: Shoot, time_limit: float) -> CrossCheck:
    try:
        if shoot.conflict is not None:
            return _check_conflict(shoot, set(shoot.conflict), time_limit)
        if shoot.solution is not None and not admits(shoot, shoot.solution, time_limit):
            return CrossCheck("disagreed", "the stored solution breaks a rule")
        if shoot.solution is not None and len(shoot.scenes) > MAX_SCENES_FROM_SCRATCH:
            return CrossCheck("agreed")
        if find_plan(shoot, time_limit) is not None:
            return CrossCheck("agreed")
    except Unproved as error:
        return CrossCheck("unchecked", str(error))
    if shoot.conflict_cap and shoot.solution is None:
        return CrossCheck("agreed", refutations=1)
    return CrossCheck("disagreed", f"no plan keeps every rule with days={shoot.days}")


def _check_conflict(shoot: Shoot, conflict: set[str], time_limit: float) -> CrossCheck:
    scenes = tuple(scene for scene in shoot.scenes if scene.id in conflict)
    if len(scenes) < len(conflict) or len(conflict) > (shoot.conflict_cap or 0):
        return CrossCheck("disagreed", "the stored conflict names unknown scenes, or too many")
    order = tuple((a, b) for a, b in shoot.precedence if a in conflict and b in conflict)
    alone = shoot.model_copy(update={"scenes": scenes, "precedence": order})
    if find_plan(alone, time_limit) is not None:
        return CrossCheck("disagreed", "the scenes of the stored conflict can all be shot")
    return CrossCheck("agreed", refutations=1)


def admits(shoot: Shoot, plan: Plan, time_limit: float) -> bool:
    """Whether the rules hold with every scene fixed to its day in `plan`."""
    model, shot = build_model(shoot)
    if plan.keys() != shot.keys() or any(day not in shot[scene] for scene, day in plan.items()):
        return False
    model.add_bool_and(shot[scene][day] for scene, day in plan.items())
    return _decide(model, time_limit).result == "solved"


def find_plan(shoot: Shoot, time_limit: float) -> Plan | None:
    """None if there is no plan."""
    model, shot = build_model(shoot)
    if not shoot.precedence and not any(shoot.unavailable.values()):
        # The days are interchangeable, and proving each order of them impossible takes ages.
        for day, scene in enumerate(_mutual_rivals(shoot)[: shoot.days], 1):
            model.add_bool_and([shot[scene][day]])
    found = _decide(model, time_limit)
    if found.result == "infeasible":
        return None
    return {
        scene: next(day for day, chosen in days.items() if found.solver.value(chosen))
        for scene, days in shot.items()
    }


def build_model(shoot: Shoot) -> tuple[CpModel, dict[str, dict[int, IntVar]]]:
    model = cpsat.new_model()
    days = range(1, shoot.days + 1)
    shot = {scene.id: {day: model.new_bool_var("") for day in days} for scene in shoot.scenes}

    for scene in shoot.scenes:
        model.add_exactly_one(shot[scene.id].values())
    for rivals in _sharing(shoot):
        for day in days:
            model.add_at_most_one(shot[scene][day] for scene in rivals)
    for scene in shoot.scenes:
        for actor in scene.cast:
            model.add_bool_and(~shot[scene.id][day] for day in shoot.unavailable.get(actor, ()))
    for first, second in shoot.precedence:
        model.add(sum(day * (shot[second][day] - shot[first][day]) for day in days) >= 1)
    return model, shot


def _sharing(shoot: Shoot) -> list[list[str]]:
    """The scenes of each set and each actor that has several."""
    users = defaultdict(list)
    for scene in shoot.scenes:
        users["set", scene.set].append(scene.id)
        for actor in scene.cast:
            users["actor", actor].append(scene.id)
    return [scenes for scenes in users.values() if len(scenes) > 1]


def _mutual_rivals(shoot: Shoot) -> list[str]:
    """A large group of scenes of which no two can share a day."""
    rivals: dict[str, set[str]] = {scene.id: set() for scene in shoot.scenes}
    for scenes in _sharing(shoot):
        for scene in scenes:
            rivals[scene].update(scenes)
    group, candidates = [], set(rivals)
    while candidates:
        best = max(sorted(candidates), key=lambda scene: len(rivals[scene] & candidates))
        group.append(best)
        candidates &= rivals[best] - {best}
    return group


def _decide(model: CpModel, time_limit: float) -> cpsat.Finding:
    found = cpsat.search(model, time_limit)
    if found.result == "timeout":
        raise Unproved(f"CP-SAT found neither a plan nor a refutation in {time_limit:g} s")
    return found
