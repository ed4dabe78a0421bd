"""Counts that take no search, from which a classifier might tell whether a shoot has a plan."""

from collections.abc import Iterable, Sequence
from statistics import fmean, pstdev

from shoot_scheduling.model import Shoot
from shoot_scheduling.search.network import Network, members


def label(shoot: Shoot) -> str:
    return "has a plan" if shoot.conflict is None else "impossible"


def features(shoot: Shoot) -> list[float]:
    network = Network.of(shoot)
    open_days, users = network.open_days, network.users
    counts = [days.bit_count() for days in open_days.values()]
    rivals = [(one, other) for one, others in enumerate(network.rivals) for other in others]
    ordered = [(one, other) for one, others in enumerate(network.later) for other in others]
    calendar = range(1, shoot.days + 1)

    def spare_days(scenes: Iterable[int]) -> int:
        days = [open_days[scene] for scene in scenes]
        return len({day for some in days for day in members(some)}) - len(days)

    cast = {actor for scene in shoot.scenes for actor in scene.cast}
    free = [sum(day not in shoot.unavailable.get(a, ()) for a in cast) for day in calendar]
    groups: list[Sequence[float]] = [
        counts,
        [len(days) for days in shoot.unavailable.values()],
        [len(others) / count for others, count in zip(network.rivals, counts, strict=True)],
        [spare_days(scenes) for scenes in users.values()],
        [spare_days(pair) for pair in rivals],
        [(open_days[a] & open_days[b]).bit_count() / counts[a] / counts[b] for a, b in rivals],
        [counts[first] + counts[second] for first, second in ordered],
        [open_days[b].bit_length() - min(members(open_days[a])) for a, b in ordered],
        [sum(days >> day & 1 for days in open_days.values()) for day in calendar],
        [sum(day in days for days in shoot.unavailable.values()) for day in calendar],
        free,
        [actors // len(shoot.scenes[0].cast) for actors in free],
    ]
    sizes = [len(shoot.scenes), shoot.days, shoot.conflict_cap or 0, len(rivals), len(users)]
    return [*sizes, *(number for group in groups for number in _summary(group))]


def _summary(values: Sequence[float]) -> list[float]:
    values = values or [0.0]
    least = min(values)
    return [least, values.count(least), max(values), sum(values), fmean(values), pstdev(values)]
