"""The rules of a shoot, restated pair by pair on plain JSON. Shares no code with the package."""

from itertools import combinations


def form_faults(shoot, plan):
    """How `plan` fails to give each scene one day of the shoot."""
    ids = {scene["id"] for scene in shoot["scenes"]}
    faults = {
        "missing_scene": ids - set(plan),
        "unknown_scene": set(plan) - ids,
        "no_such_day": {id for id in ids & set(plan) if not 1 <= plan[id] <= shoot["days"]},
    }
    return {kind for kind, scenes in faults.items() if scenes}


def conflicts(shoot, plan):
    """Each (broken rule, scene concerned) of a plan that has no fault of form."""
    found = set()
    for one, other in combinations(shoot["scenes"], 2):
        if plan[one["id"]] != plan[other["id"]]:
            continue
        if one["set"] == other["set"]:
            found |= {("set_clash", one["id"]), ("set_clash", other["id"])}
        if set(one["cast"]) & set(other["cast"]):
            found |= {("actor_clash", one["id"]), ("actor_clash", other["id"])}
    for scene in shoot["scenes"]:
        for actor in scene["cast"]:
            if plan[scene["id"]] in shoot["unavailable"].get(actor, []):
                found.add(("day_off", scene["id"]))
    for first, second in shoot["precedence"]:
        if not plan[first] < plan[second]:
            found |= {("precedence", first), ("precedence", second)}
    return found


def is_valid(shoot, plan):
    return not form_faults(shoot, plan) and not conflicts(shoot, plan)


def only(shoot, ids):
    """The shoot with the other scenes dropped, and every precedence that names one."""
    return shoot | {
        "scenes": [scene for scene in shoot["scenes"] if scene["id"] in ids],
        "precedence": [pair for pair in shoot["precedence"] if set(pair) <= set(ids)],
    }


def has_plan(shoot, placed=None):
    """Try every day for each scene in turn, giving up a branch only once it breaks a rule."""
    placed = placed or {}
    if conflicts(only(shoot, placed), placed):
        return False
    waiting = [scene["id"] for scene in shoot["scenes"] if scene["id"] not in placed]
    days = range(1, shoot["days"] + 1)
    return not waiting or any(has_plan(shoot, placed | {waiting[0]: day}) for day in days)
