"""The rules for the kernel: among tasks that cannot all run at once, two are put in order."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from time import monotonic

import numpy as np

from bimanual_chore_scheduling.model import ARMS_OF, Chore, Chores, Label, Schedule
from bimanual_chore_scheduling.solvers import kernel
from bimanual_chore_scheduling.solvers.bounds import Paths
from certigym.errors import Unproved

MAX_TASKS = 150
MAX_CLAUSE_TERMS = 100_000
"""A station that many tasks can share has more crowds than are worth listing."""
CONFLICTS_PER_SLICE = 2000
"""The clock is read between slices, which last a twentieth of a second at most."""

# Sides of the kernel's first two variables, the second of which is always 1.
MAKESPAN = 0
ALWAYS = 2


@dataclass(slots=True, eq=False)
class Slot:
    """A task's variables, as sides. It ends by the side `end` plus `lag`."""

    task: Chore
    start: int
    end: int
    lag: int
    opens: int
    closes: int
    """It runs within these two minutes."""
    labels: dict[Label, int]
    """The condition under which it takes each."""
    arms: dict[Label, int]
    """The condition under which it occupies each."""
    waits_for: set["Slot"]
    """Directly or not."""


class Orderings:
    """Every schedule that ends by `horizon` and keeps what is `placed`.

    Raises `Unproved` for chores that are too large for the kernel.
    """

    def __init__(self, chores: Chores, paths: Paths, horizon: int, placed: Schedule) -> None:
        _require(len(chores.tasks) <= MAX_TASKS)
        self._chores, self._horizon = chores, horizon
        self._ranges = [0, horizon, 1, 1]
        self._first_switch = self._variables = 2 + 2 * len(chores.tasks)
        self._gaps: list[int] = []
        self._clauses: list[int] = []
        self._orders: dict[tuple[Slot, Slot], tuple[int, int]] = {}
        self._crowds_tried = 0
        self.conflicts = 0
        """How many the last finished search took."""
        self._cap = chores.latest_start()

        # Most urgent first: that keeps precedence, and is the order that the search tries first.
        ahead = paths.ahead()
        self._slots: dict[str, Slot] = {}
        for task in sorted(chores.tasks, key=lambda task: -ahead[task.id]):
            self._add_task(task, paths, placed.get(task.id))
        may_overlap = self._keep_pairs_apart()
        self._thin_crowds(may_overlap)

    def shortest(self, floor: int, max_conflicts: int, time_limit: float) -> Schedule | None:
        """None only on a proof that there is none. Raises `Unproved` at either limit."""
        deadline = monotonic() + time_limit
        ranges = np.array(self._ranges, np.int64)
        widths = ranges[1::2] - ranges[::2]
        if widths.min() < 0:
            return None
        self._require_room(int(widths.sum()))
        states = np.empty(1, kernel.STATE)
        switches = self._variables - self._first_switch
        gaps, clauses = np.array(self._gaps, np.int64), np.array(self._clauses, np.int64)
        kernel.load(states, ranges, switches, gaps, clauses, floor)
        for limit in range(CONFLICTS_PER_SLICE, max_conflicts + 1, CONFLICTS_PER_SLICE):
            if monotonic() >= deadline:
                break
            if kernel.search(states, limit):
                self.conflicts = int(states["conflicts"][0])
                best = states["best"][0, : self._variables].tolist()
                return self._schedule(best) if states["solutions"][0] else None
        raise Unproved("the search reached its limit without a proof")

    def _require_room(self, width: int) -> None:
        _require(self._horizon + width + 3 * self._variables < kernel.MAX_EVENTS)
        _require(self._variables <= kernel.MAX_VARIABLES)
        _require(len(self._gaps) <= 4 * kernel.MAX_GAPS)
        _require(len(self._clauses) <= MAX_CLAUSE_TERMS)

    def _schedule(self, values: list[int]) -> Schedule:
        return {
            task.id: (label, values[self._slots[task.id].start >> 1])
            for task in self._chores.tasks
            for label, chosen in self._slots[task.id].labels.items()
            if values[chosen >> 1] != chosen & 1
        }

    def _switch(self) -> int:
        self._variables += 1
        return 2 * self._variables - 2

    def _add_task(self, task: Chore, paths: Paths, place: tuple[Label, int] | None) -> None:
        quick = place[0] if place else task.fastest_label()
        least = task.minutes[quick]
        opens, closes = paths.head[task.id], self._horizon - paths.tail[task.id]
        if place:
            opens, closes = max(opens, place[1]), min(closes, place[1] + least)
        start = len(self._ranges)
        end, lag, labels = start, least, {quick: ALWAYS}
        self._ranges += opens, min(closes - least, self._cap)
        if len(task.minutes) > 1 and not place:
            slow: Label = "left" if quick == "right" else "right"
            chosen = self._switch()
            end, lag, labels = start + 2, 0, {quick: chosen, slow: chosen ^ 1}
            self._ranges += opens + least, closes
            self._gaps += start, end, least, ALWAYS, start, end, task.minutes[slow], chosen ^ 1
        else:
            self._ranges += 0, 0  # It needs no variable for its end.
        arms = {arm: chosen for label, chosen in labels.items() for arm in ARMS_OF[label]}
        slot = self._slots[task.id] = Slot(
            task, start, end, lag, opens, closes, labels, arms, set()
        )
        for name in task.after:
            earlier = self._slots[name]
            slot.waits_for |= {earlier, *earlier.waits_for}
            self._gaps += earlier.end, start, earlier.lag, ALWAYS
        if not paths.tail[task.id]:
            self._gaps += end, MAKESPAN, lag, ALWAYS

    def _keep_pairs_apart(self) -> set[tuple[Slot, Slot]]:
        """Returns the pairs that may run at once."""
        may_overlap = set()
        for one, other in combinations(self._slots.values(), 2):
            if one in other.waits_for or one.closes <= other.opens or other.closes <= one.opens:
                continue
            if self._always_clash(one, other):
                first = self._switch()
                self._add_order(one, other, first, first ^ 1)
                continue
            may_overlap.add((one, other))
            for arm, mine in one.arms.items():
                if theirs := other.arms.get(arm):
                    unless = [chosen ^ 1 for chosen in (mine, theirs) if chosen != ALWAYS]
                    self._clauses += *self._either_order(one, other), *unless, kernel.NONE
        return may_overlap

    def _always_clash(self, one: Slot, other: Slot) -> bool:
        for station, units in one.task.stations.items():
            if units + other.task.stations.get(station, 0) > self._chores.stations[station]:
                return True
        if not (one.arms and other.arms):
            return False
        if len(one.labels) == len(other.labels) == 1:
            return not one.arms.keys().isdisjoint(other.arms)
        return "both" in one.labels or "both" in other.labels

    def _thin_crowds(self, may_overlap: set[tuple[Slot, Slot]]) -> None:
        """Tasks that overlap in pairs share a minute, so a pair in each crowd must be apart."""
        users: defaultdict[str, list[Slot]] = defaultdict(list)
        for slot in self._slots.values():
            for station in slot.task.stations:
                users[station].append(slot)
        for station, slots in users.items():
            if (capacity := self._chores.stations[station]) > 1:
                self._grow_crowd([], slots, station, capacity, may_overlap)

    def _grow_crowd(
        self,
        crowd: list[Slot],
        joiners: Sequence[Slot],
        station: str,
        room: int,
        may_overlap: set[tuple[Slot, Slot]],
    ) -> None:
        """Every way to overfill the station by adding some of `joiners` to `crowd`."""
        if sum([slot.task.stations[station] for slot in joiners]) <= room:
            return
        self._crowds_tried += len(joiners)
        _require(self._crowds_tried + len(self._clauses) <= MAX_CLAUSE_TERMS)
        for index, slot in enumerate(joiners):
            larger, left = [*crowd, slot], room - slot.task.stations[station]
            if left >= 0:
                rest = [other for other in joiners[index + 1 :] if (slot, other) in may_overlap]
                self._grow_crowd(larger, rest, station, left, may_overlap)
                continue
            for one, other in combinations(larger, 2):
                self._clauses += self._either_order(one, other)
            self._clauses.append(kernel.NONE)

    def _either_order(self, one: Slot, other: Slot) -> tuple[int, int]:
        """The conditions under which `one` goes first, and `other`. Neither need hold."""
        orders = self._orders.get((one, other))
        if orders is None:
            orders = self._orders[one, other] = self._switch(), self._switch() ^ 1
            self._add_order(one, other, *orders)
        return orders

    def _add_order(self, one: Slot, other: Slot, one_first: int, other_first: int) -> None:
        self._gaps += one.end, other.start, one.lag, one_first
        self._gaps += other.end, one.start, other.lag, other_first


def _require(fits: bool) -> None:
    if not fits:
        raise Unproved("the chores are too large for the compiled search")
