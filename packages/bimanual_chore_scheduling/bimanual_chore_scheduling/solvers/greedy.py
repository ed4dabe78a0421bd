"""List scheduling: the most urgent ready task takes the slot in which it ends soonest."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping

from bimanual_chore_scheduling.model import ARMS, ARMS_OF, Chores, Schedule, in_order


class Timeline:
    """The free units of an arm or a station: `free[i]` from `times[i]` until the next time."""

    __slots__ = ("free", "times")

    def __init__(self, capacity: int) -> None:
        self.times, self.free = [0], [capacity]

    def earliest(self, start: int, minutes: int, units: int) -> int:
        times, free = self.times, self.free
        for i in range(bisect_right(times, start) - 1, len(times) - 1):
            if times[i] >= start + minutes:
                break
            if free[i] < units:
                start = times[i + 1]
        return start

    def book(self, start: int, end: int, units: int) -> None:
        for i in range(self._split(start), self._split(end)):
            self.free[i] -= units

    def _split(self, time: int) -> int:
        i = bisect_left(self.times, time)
        if i == len(self.times) or self.times[i] != time:
            self.times.insert(i, time)
            self.free.insert(i, self.free[i - 1])
        return i


def list_schedule(chores: Chores, urgency: Mapping[str, float]) -> Schedule:
    """Keeps every rule, except a start cap below the default."""
    arms = {arm: Timeline(1) for arm in ARMS}
    stations = {station: Timeline(capacity) for station, capacity in chores.stations.items()}
    schedule: Schedule = {}
    ends: dict[str, int] = {}
    for task in in_order(chores.tasks, urgency):
        ready = max([ends[earlier] for earlier in task.after], default=0)
        held = [(stations[station], units) for station, units in task.stations.items()]
        slots = []
        for label, minutes in task.minutes.items():
            needs = held + [(arms[arm], 1) for arm in ARMS_OF[label]]
            slots.append((_earliest(needs, ready, minutes) + minutes, minutes, label, needs))
        end, minutes, label, needs = min(slots)
        for timeline, units in needs:
            timeline.book(end - minutes, end, units)
        schedule[task.id], ends[task.id] = (label, end - minutes), end
    return schedule


def _earliest(needs: list[tuple[Timeline, int]], start: int, minutes: int) -> int:
    while True:
        tried = start
        for timeline, units in needs:
            start = timeline.earliest(start, minutes, units)
        if start == tried:
            return start
