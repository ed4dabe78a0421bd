"""What a formula says of the makespan, without any search."""

from collections import defaultdict
from dataclasses import dataclass

from bimanual_chore_scheduling.model import ARMS, ARMS_OF, Chores, in_order


@dataclass(frozen=True, slots=True)
class Paths:
    """By task, with every task at its fastest and nothing contended."""

    fastest: dict[str, int]
    head: dict[str, int]
    """The minutes that must pass before it starts."""
    tail: dict[str, int]
    """The minutes that must pass after it ends."""

    def ahead(self) -> dict[str, int]:
        """The critical path from each task's start."""
        return {name: minutes + self.tail[name] for name, minutes in self.fastest.items()}


def paths(chores: Chores) -> Paths:
    order = in_order(chores.tasks)
    fastest = {task.id: min(task.minutes.values()) for task in order}
    head, tail = dict.fromkeys(fastest, 0), dict.fromkeys(fastest, 0)
    for task in order:
        for earlier in task.after:
            head[task.id] = max(head[task.id], head[earlier] + fastest[earlier])
    for task in reversed(order):
        for earlier in task.after:
            tail[earlier] = max(tail[earlier], tail[task.id] + fastest[task.id])
    return Paths(fastest, head, tail)


def closed_form(chores: Chores, paths: Paths) -> int:
    """The critical path, or the load of the arms or of a station with its least head and tail."""
    fastest, head, tail = paths.fastest, paths.head, paths.tail
    bound = max([head[name] + minutes for name, minutes in fastest.items()])
    for capacity, units in _demands(chores):
        work = sum([fastest[name] * held for name, held in units.items()])
        idle = min([head[name] for name in units]) + min([tail[name] for name in units])
        bound = max(bound, -(-work // capacity) + idle)
    return bound


def _demands(chores: Chores) -> list[tuple[int, dict[str, int]]]:
    """The capacity of each station, each arm and the pair, and what tasks are sure to hold."""
    of_station: defaultdict[str, dict[str, int]] = defaultdict(dict)
    of_arm: defaultdict[str, dict[str, int]] = defaultdict(dict)
    of_pair = {}
    for task in chores.tasks:
        for station, units in task.stations.items():
            of_station[station][task.id] = units
        if arms := task.arms():
            of_pair[task.id] = arms
        if len(task.minutes) == 1:
            for arm in ARMS_OF[next(iter(task.minutes))]:
                of_arm[arm][task.id] = 1
    demands = [(chores.stations[station], units) for station, units in of_station.items()]
    demands += [(1, units) for units in of_arm.values()]
    return [*demands, (len(ARMS), of_pair)] if of_pair else demands
