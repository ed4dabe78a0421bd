"""What the model reads, and the form of its answer."""

import json

from bimanual_chore_scheduling.model import Chore, Chores, Schedule


def render(chores: Chores) -> str:
    stations = [f"- {name}: {capacity}" for name, capacity in chores.stations.items()]
    tasks = "\n".join([_describe(task) for task in chores.tasks])
    example = json.dumps(chores.tasks[0].id, ensure_ascii=False)
    capacities = "\n".join(stations) or "- none"
    return f"""\
You control a household robot with a left arm and a right arm. Schedule its chores so that the \
last one ends as early as possible.

Stations, with their capacity:
{capacities}

Tasks, with the minutes they take under each label they allow:
{tasks}

Rules:
1. Give every task one of its labels and a start, a whole minute from 0 to {chores.latest_start()}.
2. "left" or "right" occupies that arm, "both" occupies both arms, and "none" is a task that runs \
unattended and occupies no arm.
3. A task runs without a break for the minutes of its label. One that starts at 4 and takes 3 ends \
at 7, and whatever it occupied is free again at 7.
4. An arm does one task at a time.
5. While it runs, a task holds one unit of each of its stations, unless more are shown. The units \
held at any time cannot exceed the station's capacity. Nothing is held between tasks.
6. A task starts no earlier than the end of every task that it comes after.

End your reply with one JSON object that lists every task exactly once as [task, label, start]:
{{"schedule": [[{example}, "<label>", <start>], ...]}}"""


def reply_for(schedule: Schedule) -> str:
    rows = [(name, label, start) for name, (label, start) in schedule.items()]
    return json.dumps({"schedule": sorted(rows, key=lambda row: row[2])}, ensure_ascii=False)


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
