"""Generated tasks, and what lazy policies earn on them."""

from certigym.puzzle.seeding import Rng
from sudoku import PUZZLE
from tests.support import make_tasks


def instances(count, at=None, **options):
    if at is not None:
        options |= {"min_difficulty": at, "max_difficulty": at}
    return [PUZZLE.parse(task.instance) for task in make_tasks("sudoku", count, **options)]


def grades(policy, tasks):
    return [PUZZLE.grade(t, PUZZLE.policies[policy](t, Rng(t.puzzle))) for t in tasks]
