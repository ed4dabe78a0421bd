"""What the model reads, and the form of its answer."""

import json
from collections.abc import Iterator

from bimanual_chore_scheduling.model import Chore, Chores, Schedule
from certigym.text import fold_all


def render(chores: Chores) -> str:
    """Only the rules and stations that bear on these chores are given."""
    held = {station for task in chores.tasks for station in task.stations}
    stations = [f"- {name}: {units}" for name, units in chores.stations.items() if name in held]
    sections = [
        ["Schedule a two-arm robot's chores so that the last one ends as early as possible."],
        ["Stations, with their capacity:", *stations] if stations else [],
        ["Tasks, with their minutes under each label:", *map(_describe, chores.tasks)],
        ["Rules:", *[f"- {rule}" for rule in _rules(chores)]],
        [
            "End your reply with JSON that lists every task once as [task, label, start], like:",
            example(chores),
        ],
    ]
    return "\n\n".join(["\n".join(lines) for lines in sections if lines])


def example(chores: Chores) -> str:
    """An answer's form. It names a task that these chores lack, so a copy earns nothing."""
    taken, name = set(fold_all([task.id for task in chores.tasks])), "knit"
    while name in taken:
        name += "_more"
    return f'{{"schedule": [["{name}", "left", 0], ["sew", "right", 4]]}}'


def reply_for(schedule: Schedule) -> str:
    rows = [(name, label, start) for name, (label, start) in schedule.items()]
    return json.dumps({"schedule": sorted(rows, key=lambda row: row[2])}, ensure_ascii=False)


def _rules(chores: Chores) -> Iterator[str]:
    tasks = chores.tasks
    arms = {task.arms() for task in tasks}
    units = {units for task in tasks for units in task.stations.values()}
    has_order = any(task.after for task in tasks)
    cap = chores.latest_start()
    yield f"Give each task one of its labels and a start, a whole minute from 0 to {cap}."
    if 1 in arms:
        yield '"left" or "right" occupies that arm.'
    if 2 in arms:
        yield '"both" occupies both arms.'
    if 0 in arms:
        yield '"none" runs unattended and occupies no arm.'
    if len(tasks) > 1 and arms != {0}:
        yield "An arm does one task at a time."
    if len(tasks) > 2 or has_order or units:
        yield (
            "A task runs without a break. One that starts at 4 and takes 3 ends at 7, "
            "and another may take its place at 7."
        )
    if units:
        unless = ", unless more are shown" if units != {1} else ""
        yield (
            f"While it runs, a task holds one unit of each of its stations{unless}. The units held "
            "at any time cannot exceed the station's capacity. Nothing is held between tasks."
        )
    if has_order:
        yield "A task starts no earlier than the end of every task that it comes after."


def _describe(task: Chore) -> str:
    facts = [" or ".join([f"{label} {minutes}" for label, minutes in task.minutes.items()])]
    if task.stations:
        held = [
            name if units == 1 else f"{name} ({units} units)"
            for name, units in task.stations.items()
        ]
        facts.append(f"holds {' and '.join(held)}")
    if task.after:
        facts.append(f"after {' and '.join(task.after)}")
    return f"- {task.id}: {'; '.join(facts)}"
