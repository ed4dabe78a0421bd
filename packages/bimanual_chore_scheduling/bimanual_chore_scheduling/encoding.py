"""The rules as clauses: is there a schedule that ends by the horizon?"""

from collections.abc import Sequence
from dataclasses import dataclass

from bimanual_chore_scheduling.cnf import FALSE, TRUE, Formula, Ladder, require_small
from bimanual_chore_scheduling.model import ARMS, ARMS_OF, Chore, Chores, Label, Schedule, in_order


@dataclass(frozen=True, slots=True)
class Job:
    chore: Chore
    labels: dict[Label, int]
    start: Ladder
    end: Ladder
    window: range
    """The minutes in which it can be running."""


@dataclass(frozen=True, slots=True)
class Use:
    job: Job
    when: int
    units: int
    minutes: int
    """At least."""


def windows(chores: Chores, horizon: int) -> dict[str, range]:
    order = in_order(chores.tasks)
    fastest = {task.id: min(task.minutes.values()) for task in order}
    first: dict[str, int] = {}
    for task in order:
        first[task.id] = max([first[name] + fastest[name] for name in task.after], default=0)
    cap = chores.latest_start()
    last = {task.id: min(horizon, cap + max(task.minutes.values())) for task in order}
    for task in reversed(order):
        for name in task.after:
            last[name] = min(last[name], last[task.id] - fastest[task.id], cap)
    return {name: range(first[name], last[name]) for name in first}


class Encoding:
    def __init__(self, chores: Chores, horizon: int) -> None:
        require_small(len(chores.tasks) * horizon)
        self.formula = Formula()
        self.horizon = horizon
        self.jobs: dict[str, Job] = {}
        spans = windows(chores, horizon)
        cap = chores.latest_start()
        for task in chores.tasks:
            span = spans[task.id]
            if len(span) < min(task.minutes.values()) or span.start > cap:
                self.formula.add([(FALSE,)])
                return
            self.jobs[task.id] = self._job(task, span, cap)
        jobs = self.jobs.values()
        for job in jobs:
            for name in job.chore.after:
                self._precede(self.jobs[name], job)
        for arm in ARMS:
            self._share(
                [
                    Use(job, when, 1, job.chore.minutes[label])
                    for job in jobs
                    for label, when in job.labels.items()
                    if arm in ARMS_OF[label]
                ],
                1,
            )
        for station, capacity in chores.stations.items():
            self._share(
                [
                    Use(job, TRUE, job.chore.stations[station], min(job.chore.minutes.values()))
                    for job in jobs
                    if station in job.chore.stations
                ],
                capacity,
            )

    def ends_by(self, makespan: int) -> list[Sequence[int]]:
        return [(-job.end[makespan + 1],) for job in self.jobs.values()]

    def schedule(self, model: Sequence[int]) -> Schedule:
        true = set(model)
        return {
            name: (
                next(
                    (label for label, when in job.labels.items() if when in true),
                    next(iter(job.labels)),
                ),
                sum([step in true for step in job.start[1:]]),
            )
            for name, job in self.jobs.items()
        }

    def _job(self, task: Chore, window: range, cap: int) -> Job:
        formula, length = self.formula, self.horizon + 2
        fastest = min(task.minutes.values())
        choice = formula.variable() if len(task.minutes) > 1 else TRUE
        labels = dict(zip(task.minutes, (choice, -choice), strict=False))
        start = formula.ladder(window.start, min(window.stop - fastest, cap), length)
        if fastest == max(task.minutes.values()):
            return Job(task, labels, start, [TRUE] * fastest + start[:-fastest], window)
        end = formula.ladder(window.start + fastest, window.stop, length)
        for label, when in labels.items():
            minutes = task.minutes[label]
            low = FALSE if minutes == fastest else -when
            high = -when if minutes == fastest else FALSE
            shifted = ([TRUE] * min(minutes, length) + start)[:length]
            formula.add([(low, -s, e) for s, e in zip(shifted, end, strict=True)])
            formula.add([(high, s, -e) for s, e in zip(shifted, end, strict=True)])
        return Job(task, labels, start, end, window)

    def _precede(self, first: Job, second: Job) -> None:
        self.formula.add([(-e, s) for e, s in zip(first.end, second.start, strict=True)])

    def _share(self, uses: Sequence[Use], capacity: int) -> None:
        if not uses:
            return
        formula = self.formula
        span = range(min(u.job.window.start for u in uses), max(u.job.window.stop for u in uses))
        formula.at_most([(u.when, u.units * u.minutes) for u in uses], capacity * len(span))
        for minute in span:
            present = [u for u in uses if minute in u.job.window]
            if sum([u.units for u in present]) > capacity:
                running = [formula.variable() for _ in present]
                formula.add(
                    [
                        (-u.when, u.job.start[minute + 1], -u.job.end[minute + 1], r)
                        for u, r in zip(present, running, strict=True)
                    ]
                )
                formula.at_most(
                    [(r, u.units) for u, r in zip(present, running, strict=True)], capacity
                )
