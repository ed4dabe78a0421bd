from itertools import pairwise
from statistics import fmean

import pytest

import sudoku
from certigym import Rng
from sudoku import PUZZLE, Sudoku
from tests.packages.sudoku.samples import instances

BLIND_FILLS = ("ones", "clues_plus_ones", "random", "commonest_missing", "shuffled_rows")


def with_mistakes(task, count):
    """The solution in a box, with that many blanks wrong."""
    grid = list(task.solution)
    for cell in [cell for cell, clue in enumerate(task.puzzle) if clue == "."][:count]:
        grid[cell] = "1" if grid[cell] != "1" else "2"
    return rf"\boxed{{{''.join(grid)}}}"


@pytest.mark.parametrize(
    "options",
    [
        *({"size": size, "max_difficulty": 0.5} for size in (4, 6, 9)),
        *({"size": size, "blanks": blanks} for size in (4, 9) for blanks in (1, 2, 3, 5, 10)),
        {"size": 16, "blanks": 60},
    ],
    ids=str,
)
def test_a_blind_fill_earns_nothing_unless_it_is_the_solution(options):
    tasks = instances(30, **options)
    for name in BLIND_FILLS:
        rng, fill = Rng(name), PUZZLE.policies[name]
        grades = [sudoku.grade(task, fill(task, rng)) for task in tasks * 5]
        assert fmean(grade.reward * (not grade.solved) for grade in grades) <= 0.01, name
        assert sum(0 < grade.reward < 1 for grade in grades) <= 0.05 * len(grades), name


def test_the_additive_reward_pays_for_any_grid_in_a_box():
    rewards = [
        sudoku.grade(task, PUZZLE.policies["ones"](task, Rng("")), reward="additive").reward
        for task in instances(20)
    ]
    assert all(0.25 < reward < 0.26 for reward in rewards)


@pytest.mark.parametrize("decay", [2, 8, 1e300])
def test_credit_grows_with_each_right_cell_once_half_of_the_blanks_are_right(decay):
    for task in instances(10):
        mistakes = range(task.puzzle.count(".") // 2 + 1)
        grades = [
            sudoku.grade(task, with_mistakes(task, n), correctness_decay=decay) for n in mistakes
        ]
        assert grades[0].reward == 1
        assert grades[1].reward <= 0.75, "a near miss must not beat a solution without a box"
        assert all(better.reward > worse.reward > 0 for better, worse in pairwise(grades))


def test_correctness_is_measured_from_the_blind_mark_and_scales_formatting():
    # Each row lacks two digits, so one unlucky order leaves just two cells wrong.
    task = Sudoku(puzzle="..21..34..12..43", solution="3421123443122143")
    one_cell = 0.5 ** (81 / 16 / 8)
    credit = (one_cell - one_cell**2) / (1 - one_cell**2)
    near = with_mistakes(task, 1)
    assert sudoku.grade(task, near).parts == pytest.approx(
        {"correctness": credit, "validity": 0, "formatting": credit}
    )
    assert sudoku.grade(task, near[7:-1]).reward == pytest.approx(0.5 * credit)
    assert sudoku.grade(task, with_mistakes(task, 2)).reward == 0
