"""The rules at their plainest, on raw JSON: a minute-by-minute replay and an exhaustive search."""

from collections import Counter

from hypothesis import strategies as st

HANDS = {"left": ["left"], "right": ["right"], "both": ["left", "right"], "none": []}
LABEL_SETS = [
    ["left", "right"],
    ["left", "right"],
    ["left"],
    ["right"],
    ["both"],
    ["none"],
    ["none"],
]


def start_cap(instance):
    longest = sum(max(task["minutes"].values()) for task in instance["tasks"])
    return instance.get("start_cap", longest)


def replay(instance, rows):
    """The makespan of the [task, label, start] rows, or None if they break a rule."""
    tasks = {task["id"]: task for task in instance["tasks"]}
    cap = start_cap(instance)
    for name, label, start in rows:
        if label not in tasks[name]["minutes"] or not 0 <= start <= cap:
            return None
    left_to_do = {name: tasks[name]["minutes"][label] for name, label, _ in rows}
    minute = 0
    while any(left_to_do.values()):
        active = [row for row in rows if row[2] <= minute and left_to_do[row[0]]]
        hands = [hand for _, label, _ in active for hand in HANDS[label]]
        if len(hands) > len(set(hands)):
            return None
        held = Counter()
        for name, _, _ in active:
            if any(left_to_do[earlier] for earlier in tasks[name]["after"]):
                return None
            held.update(tasks[name]["stations"])
        if any(units > instance["stations"][station] for station, units in held.items()):
            return None
        for name, _, _ in active:
            left_to_do[name] -= 1
        minute += 1
    return minute


def shortest(instance):
    """The rows of a shortest schedule, or None."""
    best, limit = None, float("inf")

    def extend(rows, ends):
        nonlocal best, limit
        if len(rows) == len(instance["tasks"]):
            best, limit = rows, max(ends.values())
            return
        # Some shortest schedule starts each task at 0 or as another ends; try all, in start order.
        for task in instance["tasks"]:
            if task["id"] in ends or any(earlier not in ends for earlier in task["after"]):
                continue
            for start in sorted({0, *ends.values()}):
                if rows and (start, task["id"]) < (rows[-1][2], rows[-1][0]):
                    continue
                for label, minutes in task["minutes"].items():
                    longer = [*rows, [task["id"], label, start]]
                    in_time = max([start + minutes, *ends.values()]) < limit
                    if in_time and replay(instance, longer) is not None:
                        extend(longer, ends | {task["id"]: start + minutes})

    extend([], {})
    return best


def can_complete(instance, rows, makespan):
    """Whether a schedule that ends by `makespan` has these rows. Tries every label and minute."""
    placed = {row[0]: row for row in rows}

    def extend(chosen):
        if len(chosen) == len(instance["tasks"]):
            return True
        # A tiny instance lists each task after those that it waits for.
        task = instance["tasks"][len(chosen)]
        every = [[task["id"], label, t] for label in task["minutes"] for t in range(makespan)]
        for row in [placed[task["id"]]] if task["id"] in placed else every:
            end = replay(instance, [*chosen, row])
            if end is not None and end <= makespan and extend([*chosen, row]):
                return True
        return False

    return extend([])


@st.composite
def tiny_instances(draw, max_tasks=5):
    capacities = draw(st.lists(st.integers(1, 3), max_size=3))
    stations = {f"station {index}": capacity for index, capacity in enumerate(capacities)}
    tasks = []
    for index in range(draw(st.integers(1, max_tasks))):
        labels = draw(st.sampled_from(LABEL_SETS))
        units = {station: draw(st.integers(0, most)) for station, most in stations.items()}
        tasks.append(
            {
                "id": f"task {index}",
                "minutes": {label: draw(st.integers(1, 4)) for label in labels},
                "stations": {station: count for station, count in units.items() if count},
                "after": [task["id"] for task in tasks if draw(st.integers(0, 3)) == 3],
            }
        )
    instance = {"env": "bimanual-chore-scheduling", "stations": stations, "tasks": tasks}
    if draw(st.booleans()):
        instance["start_cap"] = draw(st.integers(0, 2 * len(tasks)))
    return instance
