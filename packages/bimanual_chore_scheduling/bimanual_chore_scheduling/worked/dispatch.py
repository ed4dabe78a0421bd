"""The schedule built in time order by a rule of thumb, with a guess wherever the rule would fail.

Some shortest schedule always starts its next task as early as it fits, so one of the picks on offer
always keeps the optimum within reach. The solver only says which do. The text therefore does not
depend on which schedule a solver returns.

The text aims for the bound. A step that plainly misses the aim is undone, or kept with a guess that
the aim cannot be met. So no line tests anything against the optimum, which the reader cannot see.
"""

from collections.abc import Iterator
from typing import NamedTuple

from bimanual_chore_scheduling.model import ARMS_OF, Chore, Label
from bimanual_chore_scheduling.solvers.exact import Solver
from bimanual_chore_scheduling.solvers.greedy import Calendar
from bimanual_chore_scheduling.worked.wording import Wording
from certigym.errors import WrongInstance
from certigym.puzzle.spec import DEFAULT_TIME_LIMIT

MAX_UNDOS = 4


class Pick(NamedTuple):
    task: Chore
    label: Label
    start: int

    @property
    def end(self) -> int:
        return self.start + self.task.minutes[self.label]


class Dispatch:
    def __init__(self, solver: Solver, wording: Wording) -> None:
        self.calendar = Calendar(solver.chores)
        self._solver, self._wording = solver, wording
        self._tasks = solver.chores.tasks
        self._ahead = solver.paths.ahead()
        self._witness = solver.complete({}, DEFAULT_TIME_LIMIT) or {}
        """A shortest schedule that keeps all that is booked."""
        self._passed_over: set[Pick] = set()
        self._now = self._undos = 0
        self._aim = solver.bound

    def lines(self) -> Iterator[str]:
        yield self._wording.rule
        for _ in self._tasks:
            yield from self._book_next()

    def _book_next(self) -> Iterator[str]:
        picks = self._picks()
        undone: set[str] = set()
        for pick in picks:
            if pick.start < self._now or pick in self._passed_over:
                continue
            line = f"{'' if pick is picks[0] else 'Guess: '}{self._describe(pick)}."
            self.calendar.book(*pick)
            total, objection = self._longest_chain(pick)
            if total <= (self._solver.chores.optimum or 0) and self._is_on_track(pick):
                self._now = pick.start
                yield line
                if total > self._aim:
                    yield f"{objection} {self._wording.settle.format(aim=self._aim, total=total)}"
                    self._aim = total
                return
            self.calendar.cancel(pick.task)
            self._passed_over.add(pick)
            if total > self._aim and self._undos < MAX_UNDOS and pick.task.id not in undone:
                self._undos += 1
                undone.add(pick.task.id)
                yield from (line, f"{objection} {self._wording.undo.format(aim=self._aim)}")
        raise WrongInstance(f"no schedule ends by optimum={self._solver.chores.optimum}")

    def _picks(self) -> list[Pick]:
        """In the order of the rule of thumb."""
        picks = [pick for task in self._ready() for pick in self._earliest_picks(task)]
        return sorted(picks, key=lambda pick: (pick.start, -self._ahead[pick.task.id], pick.end))

    def _ready(self) -> list[Chore]:
        booked = self.calendar.schedule.keys()
        return [task for task in self._tasks if task.id not in booked and booked >= {*task.after}]

    def _earliest_picks(self, task: Chore) -> list[Pick]:
        return [Pick(task, label, self.calendar.earliest(task, label)) for label in task.minutes]

    def _longest_chain(self, booked: Pick) -> tuple[int, str]:
        """The minute before which the schedule plainly cannot end, and why."""
        ends = {booked.task.id: booked.end}
        for task in self._ready():
            ends[task.id] = min([pick.end for pick in self._earliest_picks(task)])
        tail = self._solver.paths.tail
        name = max(ends, key=lambda name: ends[name] + tail[name])
        total = ends[name] + tail[name]
        follow = f", and {tail[name]} more minutes make {total}" if tail[name] else ""
        return total, f"But then {name} ends at {ends[name]} at best{follow}."

    def _is_on_track(self, booked: Pick) -> bool:
        if self._witness.get(booked.task.id) == (booked.label, booked.start):
            return True
        witness = self._solver.complete(self.calendar.schedule, DEFAULT_TIME_LIMIT)
        self._witness = witness or self._witness
        return witness is not None

    def _describe(self, pick: Pick) -> str:
        place = self._wording.place.format(
            task=pick.task.id, label=pick.label, start=pick.start, end=pick.end
        )
        return place + self._wait(pick) if pick.start else place

    def _wait(self, pick: Pick) -> str:
        """A pick is as early as it fits, so something that ends at its start held it back."""
        calendar, task = self.calendar, pick.task
        just_ended = [other for other in self._tasks if calendar.ends.get(other.id) == pick.start]
        for other in just_ended:
            if other.id in task.after:
                return self._wording.follows.format(other=other.id)
        for other in just_ended:
            its_arms = ARMS_OF[calendar.schedule[other.id][0]]
            holders = [
                station
                for station, units in task.stations.items()
                if station in other.stations
                and not calendar.has_room(station, pick.start - 1, units)
            ] + [f"{arm} arm" for arm in ARMS_OF[pick.label] if arm in its_arms]
            if holders:
                return self._wording.queues.format(other=other.id, holder=holders[0])
        raise AssertionError(f"{task.id} could have started before {pick.start}")
