"""What reports say of a set of chores."""

from bimanual_chore_scheduling.model import Chores
from bimanual_chore_scheduling.solvers import bounds, greedy


def traits(chores: Chores) -> dict[str, float | str]:
    found: dict[str, float | str] = {
        "tasks": len(chores.tasks),
        "chains": len(chores.chains()),
        "joins": sum([len(task.after) > 1 for task in chores.tasks]),
    }
    if (optimum := chores.optimum) is None:
        return found
    paths = bounds.paths(chores)
    bound = bounds.closed_form(chores, paths)
    longest = chores.makespan(greedy.list_schedule(chores, paths.fastest))
    critical = chores.makespan(greedy.list_schedule(chores, paths.ahead()))
    return found | {
        "optimum": optimum,
        "closed-form bound": "met" if optimum == bound else "exceeded",
        "above the closed-form bound": float(optimum > bound),
        "longest first's makespan premium": longest / optimum - 1,
        "greedy's makespan premium": critical / optimum - 1,
    }


def skeleton(chores: Chores) -> str:
    """Each task as its minutes, what it holds and the minutes of those it follows, in no order."""
    minutes = {task.id: sorted(task.minutes.items()) for task in chores.tasks}
    tasks = [
        (
            minutes[task.id],
            sorted((units, chores.stations[station]) for station, units in task.stations.items()),
            sorted(minutes[earlier] for earlier in task.after),
        )
        for task in chores.tasks
    ]
    return str(sorted(tasks))
