"""List scheduling: the most urgent ready task takes the slot in which it ends soonest."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping

from bimanual_chore_scheduling.model import ARMS, ARMS_OF, Chore, Chores, Label, Schedule, in_order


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


class Calendar:
    """A schedule in the making, each task booked after all that it waits for."""

    def __init__(self, chores: Chores) -> None:
        self.schedule: Schedule = {}
        self.ends: dict[str, int] = {}
        self._arms = {arm: Timeline(1) for arm in ARMS}
        self._stations = {name: Timeline(units) for name, units in chores.stations.items()}

    def earliest(self, task: Chore, label: Label) -> int:
        """The first start at which the task fits, in a gap if there is one."""
        start = max([self.ends[earlier] for earlier in task.after], default=0)
        needs, minutes = self._needs(task, label), task.minutes[label]
        while True:
            tried = start
            for timeline, units in needs:
                start = timeline.earliest(start, minutes, units)
            if start == tried:
                return start

    def book(self, task: Chore, label: Label, start: int) -> None:
        end = start + task.minutes[label]
        for timeline, units in self._needs(task, label):
            timeline.book(start, end, units)
        self.schedule[task.id], self.ends[task.id] = (label, start), end

    def cancel(self, task: Chore) -> None:
        (label, start), end = self.schedule.pop(task.id), self.ends.pop(task.id)
        for timeline, units in self._needs(task, label):
            timeline.book(start, end, -units)

    def has_room(self, station: str, minute: int, units: int) -> bool:
        return self._stations[station].earliest(minute, 1, units) == minute

    def _needs(self, task: Chore, label: Label) -> list[tuple[Timeline, int]]:
        held = [(self._stations[station], units) for station, units in task.stations.items()]
        return held + [(self._arms[arm], 1) for arm in ARMS_OF[label]]


def list_schedule(chores: Chores, urgency: Mapping[str, float]) -> Schedule:
    """Keeps every rule, except a start cap below the default."""
    calendar = Calendar(chores)
    for task in in_order(chores.tasks, urgency):
        end, minutes, label = min(
            [
                (calendar.earliest(task, label) + minutes, minutes, label)
                for label, minutes in task.minutes.items()
            ]
        )
        calendar.book(task, label, end - minutes)
    return calendar.schedule
