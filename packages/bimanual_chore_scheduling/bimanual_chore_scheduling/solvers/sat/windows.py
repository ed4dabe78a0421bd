"""When each task can run under a horizon, and whether the work fits there at all.

Only the SAT prover uses this, so that a mistake here cannot also reach the others.
"""

from collections.abc import Sequence

from bimanual_chore_scheduling.model import ARMS, ARMS_OF, Chore, Chores, in_order

Windows = dict[str, range]
"""For each task, the minutes in which it can be running."""


def fastest(task: Chore) -> int:
    return min(task.minutes.values())


def arms_held(task: Chore) -> int:
    return min([len(ARMS_OF[label]) for label in task.minutes])


def find_windows(chores: Chores, horizon: int) -> Windows | None:
    """None where precedence, the start cap or sheer workload rule the horizon out."""
    order = in_order(chores.tasks)
    least = {task.id: fastest(task) for task in order}
    first: dict[str, int] = {}
    for task in order:
        first[task.id] = max([first[name] + least[name] for name in task.after], default=0)
    cap = chores.latest_start()
    stop = {task.id: min(horizon, cap + max(task.minutes.values())) for task in order}
    for task in reversed(order):
        for name in task.after:
            stop[name] = min(stop[name], stop[task.id] - least[task.id], cap)
    if any(first[name] > min(cap, stop[name] - least[name]) for name in first):
        return None
    windows = {name: range(first[name], stop[name]) for name in first}

    def fits(units: Sequence[int], capacity: int) -> bool:
        work = [(windows[t.id], n * least[t.id]) for t, n in zip(order, units, strict=True) if n]
        return _fits(work, capacity)

    if fits([arms_held(task) for task in order], len(ARMS)) and all(
        fits([task.stations.get(station, 0) for task in order], capacity)
        for station, capacity in chores.stations.items()
    ):
        return windows
    return None


def _fits(work: list[tuple[range, int]], capacity: int) -> bool:
    """Whether every stretch of time has room for the work that must be done inside it."""
    work.sort(key=lambda item: item[0].stop)
    for opening in {window.start for window, _ in work}:
        total = 0
        for window, amount in work:
            if window.start >= opening:
                total += amount
                if total > capacity * (window.stop - opening):
                    return False
    return True
