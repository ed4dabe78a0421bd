"""The rules as clauses in the order encoding: is there a schedule that ends by the horizon?"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from bimanual_chore_scheduling.model import ARMS, ARMS_OF, Chore, Chores, Label, Schedule, in_order
from bimanual_chore_scheduling.solvers.sat.cnf import TRUE, Formula, Ladder
from bimanual_chore_scheduling.solvers.sat.windows import Windows, arms_held, fastest

FEW_IDLE_MINUTES = 16


@dataclass(frozen=True, slots=True)
class Operation:
    """A task's variables."""

    task: Chore
    window: range
    labels: dict[Label, int]
    start: Ladder
    end: Ladder


class Encoding:
    def __init__(self, formula: Formula, chores: Chores, windows: Windows) -> None:
        self._formula = formula
        self._chores = chores
        length = max([window.stop for window in windows.values()]) + 2
        formula.spend(len(chores.tasks) * length)
        cap = chores.latest_start()
        self._operations = {
            t.id: self._operation(t, windows[t.id], cap, length) for t in chores.tasks
        }
        self._keep_precedence()
        self._keep_rivals_apart()
        for station in chores.stations:
            self._keep_capacity(station)
        self._count_arm_work()

    def schedule(self, model: Sequence[int]) -> Schedule:
        true = {literal for literal in model if literal > 0}
        return {
            name: (label, sum([rung in true for rung in operation.start[1:]]))
            for name, operation in self._operations.items()
            for label, chosen in operation.labels.items()
            if (abs(chosen) in true) == (chosen > 0)
        }

    def _operation(self, task: Chore, window: range, cap: int, length: int) -> Operation:
        formula = self._formula
        least, most = fastest(task), max(task.minutes.values())
        choice = formula.variable() if len(task.minutes) > 1 else TRUE
        labels = dict(zip(task.minutes, (choice, -choice), strict=False))
        start = formula.ladder(window.start, min(window.stop - least, cap), length)
        if least == most:
            return Operation(task, window, labels, start, _plus(start, least))
        end = formula.ladder(window.start + least, window.stop, length)
        slow = labels[max(labels, key=task.minutes.__getitem__)]
        live = slice(window.start + least, window.stop + 2)
        rungs = list(
            zip(_plus(start, least)[live], end[live], _plus(start, most)[live], strict=True)
        )
        formula.add([(-soon, ends) for soon, ends, _ in rungs])
        formula.add([(-ends, late) for _, ends, late in rungs])
        formula.add([(slow, -ends, soon) for soon, ends, _ in rungs])
        formula.add([(-slow, -late, ends) for _, ends, late in rungs])
        return Operation(task, window, labels, start, end)

    def _precede(self, first: Operation, second: Operation, when: int) -> None:
        # Rungs outside this stretch follow from its two ends.
        low = max(first.window.start + fastest(first.task), second.window.start)
        high = min(first.window.stop, second.window.stop - fastest(second.task) + 1)
        live = slice(low, max(low, high) + 1)
        rungs = zip(first.end[live], second.start[live], strict=True)
        self._formula.add([(-when, -ends, starts) for ends, starts in rungs])

    def _keep_precedence(self) -> None:
        for operation in self._operations.values():
            for name in operation.task.after:
                self._precede(self._operations[name], operation, TRUE)

    def _keep_rivals_apart(self) -> None:
        """Of two tasks that need the same arm, or too much of a station, one goes first."""
        waits_for: dict[str, set[str]] = {}
        for task in in_order(self._chores.tasks):
            waited = set(task.after).union(*[waits_for[name] for name in task.after])
            self._formula.spend(len(waits_for))
            for name in waits_for:
                if name not in waited:
                    self._keep_apart(self._operations[name], self._operations[task.id])
            waits_for[task.id] = waited

    def _keep_apart(self, one: Operation, other: Operation) -> None:
        if one.window.stop <= other.window.start or other.window.stop <= one.window.start:
            return
        crowded = any(
            units + other.task.stations.get(station, 0) > self._chores.stations[station]
            for station, units in one.task.stations.items()
        )
        clashes = [
            (mine, theirs)
            for my_label, mine in one.labels.items()
            for their_label, theirs in other.labels.items()
            if crowded or not set(ARMS_OF[my_label]).isdisjoint(ARMS_OF[their_label])
        ]
        if not clashes:
            return
        ahead = self._formula.variable()
        always = len(clashes) == len(one.labels) * len(other.labels)
        behind = -ahead if always else self._formula.variable()
        self._formula.add([(-mine, -theirs, ahead, behind) for mine, theirs in clashes])
        self._precede(one, other, ahead)
        self._precede(other, one, behind)

    def _keep_capacity(self, station: str) -> None:
        """Count, minute by minute, what the tasks that may share a station hold of it."""
        capacity = self._chores.stations[station]
        users = [
            (op, n) for op in self._operations.values() if (n := op.task.stations.get(station))
        ]
        if all(mine + theirs > capacity for (_, mine), (_, theirs) in combinations(users, 2)):
            return
        for minute in _span([operation for operation, _ in users]):
            self._formula.spend(len(users))
            present = [
                (operation, units) for operation, units in users if minute in operation.window
            ]
            if sum([units for _, units in present]) > capacity:
                held = [
                    (self._running(operation, TRUE, minute), units) for operation, units in present
                ]
                self._formula.at_most(held, capacity)

    def _count_arm_work(self) -> None:
        """Redundant, but clause learning cannot count: without it, full arms take for ever."""
        formula = self._formula
        operations = [
            operation for operation in self._operations.values() if arms_held(operation.task)
        ]
        span = _span(operations)
        spare = len(ARMS) * len(span) - sum(
            [arms_held(op.task) * fastest(op.task) for op in operations]
        )
        wasted = [
            (chosen, extra)
            for operation in operations
            for label, chosen in operation.labels.items()
            if (extra := operation.task.minutes[label] - fastest(operation.task))
        ]
        turns = [
            [
                (op, label, op.labels[label])
                for op in operations
                for label in op.labels
                if arm in ARMS_OF[label]
            ]
            for arm in ARMS
        ]
        for uses in turns:
            work = [(chosen, operation.task.minutes[label]) for operation, label, chosen in uses]
            formula.at_most(work, len(span))
        if spare <= FEW_IDLE_MINUTES:
            for minute in span:
                for uses in turns:
                    busy = [
                        self._running(op, c, minute) for op, _, c in uses if minute in op.window
                    ]
                    idle = formula.variable()
                    formula.add([(idle, *busy)])
                    formula.at_most([(literal, 1) for literal in busy], 1)
                    wasted.append((idle, 1))
        formula.at_most(wasted, spare)

    def _running(self, operation: Operation, when: int, minute: int) -> int:
        """A literal for: `when` holds and the operation is under way in this minute."""
        running = self._formula.variable()
        started, unfinished = -operation.start[minute + 1], operation.end[minute + 1]
        self._formula.add(
            [
                (running, -when, -started, -unfinished),
                (-running, when),
                (-running, started),
                (-running, unfinished),
            ]
        )
        return running


def _plus(ladder: Ladder, minutes: int) -> Ladder:
    return ([TRUE] * min(minutes, len(ladder)) + ladder)[: len(ladder)]


def _span(operations: Sequence[Operation]) -> range:
    return range(
        min([operation.window.start for operation in operations], default=0),
        max([operation.window.stop for operation in operations], default=0),
    )
