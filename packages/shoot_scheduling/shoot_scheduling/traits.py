"""What reports say of a shoot."""

from collections import defaultdict
from itertools import permutations

from shoot_scheduling.model import Scene, Shoot

MAX_SCENES_REORDERED = 4


def traits(shoot: Shoot) -> dict[str, float | str]:
    calls = [actor for scene in shoot.scenes for actor in scene.cast]
    found: dict[str, float | str] = {
        "scenes": len(shoot.scenes),
        "days": shoot.days,
        "actor utilisation": len(calls) / (len(set(calls)) * shoot.days) if calls else 0.0,
    }
    if shoot.conflict_cap:
        found["kind"] = "has a plan" if shoot.conflict is None else "impossible"
    return found


def skeleton(shoot: Shoot) -> str:
    """Sets and actors lose their names; in the tiniest shoots, where repeats occur, scenes too."""
    if len(shoot.scenes) > MAX_SCENES_REORDERED:
        return _nameless(shoot, shoot.scenes)
    return min(_nameless(shoot, order) for order in permutations(shoot.scenes))


def _nameless(shoot: Shoot, order: tuple[Scene, ...]) -> str:
    sets, actors = defaultdict(list), defaultdict(list)
    for position, scene in enumerate(order):
        sets[scene.set].append(position)
        for actor in scene.cast:
            actors[actor].append(position)
    roles = sorted((scenes, shoot.unavailable.get(actor, ())) for actor, scenes in actors.items())
    places = {scene.id: position for position, scene in enumerate(order)}
    pairs = sorted((places[first], places[second]) for first, second in shoot.precedence)
    return str((shoot.days, sorted(sets.values()), roles, pairs))
