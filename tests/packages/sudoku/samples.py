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


SLOW = (
    ".....A.9..4....G.D.5.G...A2.1..F...C8..E7.F.DA..2G1.7..4....B.93"
    ".83.5..7F9.G...A7......G1..4...5.....1...8....G......D..2....4.8"
    "6.B.......A.7.4..2....6........1...1...FG6......G.....C......E.."
    "4..3.....E...7FC....1..2.D.....B..A........8.D6.E.5...G.6...3..."
)
"""A 16x16 that takes seconds of search to prove unsolvable."""
