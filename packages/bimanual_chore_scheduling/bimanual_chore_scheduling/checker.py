"""Read a schedule from a reply and test it against every rule."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from heapq import heappop, heappush
from itertools import groupby, islice
from operator import itemgetter

from bimanual_chore_scheduling.model import ARMS, ARMS_OF, Chores, Label, Schedule
from certigym.answers.objects import last_object, whole_number
from certigym.errors import Unreadable, WrongInstance
from certigym.puzzle.verdict import Verdict, Violation
from certigym.text import brief, by_folded, fold, listing

VIOLATION_KINDS = ("label", "start_range", "precedence", "arm_clash", "station_overload")
MAX_OVERLOADS = 20
"""Reported for each arm and station, so that the report stays linear in the tasks."""
_LABELS: Mapping[str, Label] = {label: label for label in ARMS_OF}
_START = itemgetter(0)

Use = tuple[int, int, int, str]
"""A hold on an arm or a station: start, end, units and task."""


def judge(chores: Chores, schedule: Schedule) -> Verdict:
    """The verdict on a schedule of every task."""
    if found := tuple(violations(chores, schedule)):
        return Verdict("wrong", found)
    makespan, optimum = chores.makespan(schedule), chores.optimum
    if optimum is None or makespan < optimum:
        raise WrongInstance(f"a feasible schedule takes {makespan} minutes, but optimum={optimum}")
    return Verdict("solved" if makespan == optimum else "suboptimal")


def read_schedule(chores: Chores, text: str) -> Schedule:
    """A whole answer, which has every task exactly once."""
    schedule = read_entries(chores, text)
    if missing := unplaced(chores, schedule):
        raise Unreadable(f"The schedule leaves out {listing(missing)}.")
    return schedule


def read_entries(chores: Chores, text: str) -> Schedule:
    """The tasks that a reply places, each at most once, under the instance's own spelling."""
    rows = last_object(text, ("schedule",), 'the key "schedule"')["schedule"]
    if not isinstance(rows, list):
        raise Unreadable('"schedule" must be a list of [task, label, start].')
    ids = by_folded([task.id for task in chores.tasks])
    schedule: Schedule = {}
    for number, row in enumerate(rows, 1):
        if not (isinstance(row, list) and len(row) == 3 and isinstance(row[0], str)):
            raise Unreadable(f"Entry {number} of the schedule is not [task, label, start].")
        name = ids.get(row[0]) or ids.get(fold(row[0]))
        if name is None:
            raise Unreadable(f'There is no task "{brief(row[0])}".')
        if name in schedule:
            raise Unreadable(f"{name} is listed more than once.")
        label = _LABELS.get(fold(row[1])) if isinstance(row[1], str) else None
        if label is None:
            raise Unreadable(f'The label of {name} is not "left", "right", "both" or "none".')
        start = whole_number(row[2])
        if start is None:
            raise Unreadable(f"The start of {name} is not a whole number of minutes.")
        schedule[name] = label, start
    return schedule


def unplaced(chores: Chores, schedule: Schedule) -> list[str]:
    return [task.id for task in chores.tasks if task.id not in schedule]


def violations(chores: Chores, schedule: Schedule) -> Iterator[Violation]:
    """The rules that the scheduled tasks break among themselves."""
    cap = chores.latest_start()
    placed = [task for task in chores.tasks if task.id in schedule]
    ends: dict[str, int] = {}
    on_arm: dict[Label, list[Use]] = {arm: [] for arm in ARMS}
    at_station: defaultdict[str, list[Use]] = defaultdict(list)
    for task in placed:
        label, start = schedule[task.id]
        if not 0 <= start <= cap:
            message = f"{task.id} starts at {start}, but starts run from 0 to {cap}."
            yield Violation("start_range", message, (task.id,))
        if label not in task.minutes:
            allowed = " or ".join(f'"{option}"' for option in task.minutes)
            message = f'{task.id} is labelled "{label}", but it takes only {allowed}.'
            yield Violation("label", message, (task.id,))
            continue
        end = ends[task.id] = start + task.minutes[label]
        for arm in ARMS_OF[label]:
            on_arm[arm].append((start, end, 1, task.id))
        for station, units in task.stations.items():
            at_station[station].append((start, end, units, task.id))

    for task in placed:
        start = schedule[task.id][1]
        for earlier in task.after:
            if ends.get(earlier, start) > start:
                message = f"{task.id} starts at {start}, before {earlier} ends at {ends[earlier]}."
                yield Violation("precedence", message, (task.id, earlier))
    for arm, uses in on_arm.items():
        for minute, names in islice(_overloads(uses, 1), MAX_OVERLOADS):
            message = f"At minute {minute} the {arm} arm is needed by {listing(names)}."
            yield Violation("arm_clash", message, names)
    for station, uses in at_station.items():
        capacity = chores.stations[station]
        for minute, names in islice(_overloads(uses, capacity), MAX_OVERLOADS):
            message = (
                f"At minute {minute} {listing(names)} hold {station} "
                f"beyond its capacity of {capacity}."
            )
            yield Violation("station_overload", message, names)


def _overloads(uses: list[Use], capacity: int) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Each unbroken stretch over capacity: its first minute, and the tasks running then."""
    uses.sort()
    running: list[tuple[int, int, str]] = []
    load = 0
    for start, arrivals in groupby(uses, _START):
        while running and running[0][0] <= start:
            load -= heappop(running)[1]
        reported = load > capacity
        for _, end, units, task in arrivals:
            heappush(running, (end, units, task))
            load += units
        if load > capacity and not reported:
            yield start, tuple([task for _, _, task in sorted(running)])
