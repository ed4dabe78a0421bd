"""Is a task's ground truth right?"""

from certigym import registry
from certigym.errors import Unproved, Unsolvable, WrongInstance
from certigym.puzzle import DEFAULT_TIME_LIMIT
from certigym.task import Task
from certigym.verdict import CrossCheck


def validate(env: str, instance: str, time_limit: float = DEFAULT_TIME_LIMIT) -> CrossCheck:
    """Cross-check the ground truth, then see that the reference earns 1 and an empty reply 0."""
    puzzle = registry.puzzle(env)
    try:
        task = puzzle.parse(instance)
        found = puzzle.cross_check(task, time_limit)
        if found.outcome != "agreed":
            return found
        reference = puzzle.grade(task, puzzle.solve(task, time_limit=time_limit).reply)
    except (Unsolvable, WrongInstance) as error:
        return CrossCheck("disagreed", str(error))
    except Unproved as error:
        return CrossCheck("unchecked", str(error))
    if reference.reward != 1:
        return CrossCheck("disagreed", f"the reference reply earns {reference.reward:g}, not 1")
    if (empty := puzzle.grade(task, "").reward) != 0:
        return CrossCheck("disagreed", f"an empty reply earns {empty:g}, not 0")
    return found


def confirm(task: Task) -> None:
    """Raise unless the cross-check agrees with the task's ground truth."""
    puzzle = registry.puzzle(task.env)
    found = puzzle.cross_check(puzzle.parse(task.instance), DEFAULT_TIME_LIMIT)
    if found.outcome == "disagreed":
        raise WrongInstance(f"task {task.id} failed its cross-check: {found.detail}")
    if found.outcome == "unchecked":
        raise Unproved(f"task {task.id} could not be cross-checked: {found.detail}")
