"""What a formula says of the makespan, without any search."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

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

    def critical(self) -> int:
        return max([minutes + self.tail[name] for name, minutes in self.fastest.items()])


class Load(NamedTuple):
    """The work that a station, an arm or the pair of arms is sure to get."""

    holder: str
    capacity: int
    units: dict[str, int]
    """What each of its tasks holds."""
    work: int
    head: int
    tail: int
    """The least head and tail among its tasks."""

    @property
    def minutes(self) -> int:
        return -(-self.work // self.capacity)

    @property
    def bound(self) -> int:
        return self.head + self.minutes + self.tail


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
    return max([paths.critical(), *[load.bound for load in loads(chores, paths)]])


def loads(chores: Chores, paths: Paths) -> list[Load]:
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

    def load(holder: str, capacity: int, units: dict[str, int]) -> Load:
        work = sum([paths.fastest[name] * held for name, held in units.items()])
        head, tail = (
            min(map(paths.head.__getitem__, units)),
            min(map(paths.tail.__getitem__, units)),
        )
        return Load(holder, capacity, units, work, head, tail)

    found = [load(name, chores.stations[name], units) for name, units in of_station.items()]
    found += [load(f"{arm} arm", 1, units) for arm, units in of_arm.items()]
    return [*found, load("pair of arms", len(ARMS), of_pair)] if of_pair else found
