"""Is an instance's ground truth right?"""

from certigym.errors import Unproved, Unsolvable, WrongInstance
from certigym.puzzle.spec import DEFAULT_TIME_LIMIT, AnyPuzzle
from certigym.puzzle.verdict import CrossCheck


def cross_check(puzzle: AnyPuzzle, instance: str, time_limit: float) -> CrossCheck:
    if puzzle.cross_check is None:
        return CrossCheck("unchecked", f"{puzzle.name} has no cross-check")
    return puzzle.cross_check(puzzle.parse(instance), time_limit)


def validate(
    puzzle: AnyPuzzle, instance: str, time_limit: float = DEFAULT_TIME_LIMIT
) -> CrossCheck:
    """Cross-check the ground truth, then see that the reference earns 1 and an empty reply 0."""
    try:
        found = cross_check(puzzle, instance, time_limit)
        if found.outcome != "agreed":
            return found
        reference = puzzle.grade(instance, puzzle.solve(instance, time_limit=time_limit).reply)
    except (Unsolvable, WrongInstance) as error:
        return CrossCheck("disagreed", str(error))
    except Unproved as error:
        return CrossCheck("unchecked", str(error))
    if reference.reward != 1:
        return CrossCheck("disagreed", f"the reference reply earns {reference.reward:g}, not 1")
    if (empty := puzzle.grade(instance, "").reward) != 0:
        return CrossCheck("disagreed", f"an empty reply earns {empty:g}, not 0")
    return found


def confirm(puzzle: AnyPuzzle, instance: str, task_id: str) -> None:
    """Raise unless the cross-check agrees with the ground truth."""
    found = cross_check(puzzle, instance, DEFAULT_TIME_LIMIT)
    if found.outcome == "disagreed":
        raise WrongInstance(f"task {task_id} failed its cross-check: {found.detail}")
    if found.outcome == "unchecked":
        raise Unproved(f"task {task_id} could not be cross-checked: {found.detail}")
