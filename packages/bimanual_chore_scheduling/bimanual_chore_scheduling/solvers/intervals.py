"""The rules as a CP-SAT model of intervals."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from bimanual_chore_scheduling.model import ARMS, ARMS_OF, Chore, Chores, Label, Schedule
from certigym.errors import Unproved
from certigym.puzzle import cpsat

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import IntervalVar, LinearExprT

MANY_CHOICES = 20
BUSY_ARMS = 0.6


def decide(chores: Chores, makespan: int, time_limit: float) -> Schedule | None:
    """A schedule that ends by `makespan`; None only where CP-SAT proves that there is none."""
    return Intervals(chores, makespan, {}).find(time_limit)


class Intervals:
    """Every schedule that ends by `horizon` and keeps what is `placed`."""

    def __init__(self, chores: Chores, horizon: int, placed: Schedule) -> None:
        self.chores, self.horizon = chores, horizon
        self.model = cpsat.new_model()
        self.makespan = self.model.new_int_var(0, horizon, "")
        cap = min(chores.latest_start(), horizon)
        self.start = {task.id: self.model.new_int_var(0, cap, "") for task in chores.tasks}
        self.goes_left = {
            task.id: self.model.new_bool_var("") for task in chores.tasks if len(task.minutes) > 1
        }
        self.span = {task.id: self._span(task) for task in chores.tasks}
        self._keep_order()
        self._share_arms()
        self._share_stations()
        self._keep_placed(placed)
        self._order_twins([task for task in chores.tasks if task.id not in placed])

    def find(self, time_limit: float) -> Schedule | None:
        """None only on an exact INFEASIBLE."""
        relax = int(self._is_packing())
        found = cpsat.search(
            self.model, time_limit, linearization_level=relax, **cpsat.PLAIN_SEARCH
        )
        if found.result == "timeout":
            raise Unproved("CP-SAT reached its time limit without a proof")
        if found.result == "infeasible":
            return None
        value = found.solver.value
        schedule: Schedule = {}
        for task in self.chores.tasks:
            label: Label = next(iter(task.minutes))
            if task.id in self.goes_left:
                label = "left" if value(self.goes_left[task.id]) else "right"
            schedule[task.id] = label, value(self.start[task.id])
        return schedule

    def shortest(self, lower_bound: int, time_limit: float) -> Schedule | None:
        self.model.add(self.makespan >= lower_bound)
        self.model.minimize(self.makespan)
        return self.find(time_limit)

    def _is_packing(self) -> bool:
        """Many choices between two busy arms need the LP relaxation, which elsewhere only slows."""
        work = sum(task.arms() * min(task.minutes.values()) for task in self.chores.tasks)
        return len(self.goes_left) > MANY_CHOICES and work > BUSY_ARMS * len(ARMS) * self.horizon

    def _span(self, task: Chore) -> IntervalVar:
        start, minutes = self.start[task.id], set(task.minutes.values())
        if len(minutes) == 1:
            return self.model.new_fixed_size_interval_var(start, minutes.pop(), "")
        left, right = task.minutes["left"], task.minutes["right"]
        size = right + (left - right) * self.goes_left[task.id]
        end = self.model.new_int_var(0, self.horizon, "")
        return self.model.new_interval_var(start, size, end, "")

    def _keep_order(self) -> None:
        last = {name: span.end_expr() for name, span in self.span.items()}
        ends = dict(last)
        for task in self.chores.tasks:
            for earlier in task.after:
                self.model.add(ends[earlier] <= self.start[task.id])
                last.pop(earlier, None)
        for end in last.values():
            self.model.add(end <= self.makespan)

    def _share_arms(self) -> None:
        on_arm: dict[str, list[IntervalVar]] = {arm: [] for arm in ARMS}
        work: dict[str, list[LinearExprT]] = {arm: [] for arm in ARMS}
        for task in self.chores.tasks:
            for label, minutes in task.minutes.items():
                span, busy = self._option(task, label, minutes)
                for arm in ARMS_OF[label]:
                    on_arm[arm].append(span)
                    work[arm].append(busy)
        for arm in ARMS:
            self.model.add_no_overlap(on_arm[arm])
            # Redundant, but without it a refutation tries every order of a busy arm's tasks.
            self.model.add(sum(work[arm]) <= self.makespan)

    def _option(self, task: Chore, label: Label, minutes: int) -> tuple[IntervalVar, LinearExprT]:
        """The task under one label, and the minutes that it then adds to an arm's work."""
        if task.id not in self.goes_left:
            return self.span[task.id], minutes
        chosen = self.goes_left[task.id] if label == "left" else ~self.goes_left[task.id]
        start = self.start[task.id]
        span = self.model.new_optional_fixed_size_interval_var(start, minutes, chosen, "")
        return span, minutes * chosen

    def _share_stations(self) -> None:
        held: defaultdict[str, dict[str, int]] = defaultdict(dict)
        for task in self.chores.tasks:
            for station, units in task.stations.items():
                held[station][task.id] = units
        for station, units_of in held.items():
            spans = [self.span[name] for name in units_of]
            if (capacity := self.chores.stations[station]) == 1:
                self.model.add_no_overlap(spans)
            else:
                self.model.add_cumulative(spans, list(units_of.values()), capacity)

    def _keep_placed(self, placed: Schedule) -> None:
        for name, (label, start) in placed.items():
            self.model.add(self.start[name] == start)
            if name in self.goes_left:
                self.model.add(self.goes_left[name] == int(label == "left"))

    def _order_twins(self, movable: list[Chore]) -> None:
        """Tasks that could swap places start in listing order, or a proof tries every order."""
        followers: defaultdict[str, list[str]] = defaultdict(list)
        for task in self.chores.tasks:
            for earlier in task.after:
                followers[earlier].append(task.id)
        last_twin: dict[object, str] = {}
        for task in movable:
            needs = (task.minutes.items(), task.stations.items(), task.after, followers[task.id])
            kind = tuple(map(frozenset, needs))
            if kind in last_twin:
                self.model.add(self.start[last_twin[kind]] <= self.start[task.id])
            last_twin[kind] = task.id
