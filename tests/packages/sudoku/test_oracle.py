import json
from functools import cache
from math import isqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sudoku import grade
from tests.packages.sudoku import oracle
from tests.support import make_tasks


@cache
def generated(size, eval_type):
    # Plain backtracking is too slow on the sparser 16x16 puzzles.
    top = 0.5 if (size, eval_type) == (16, "generate") else 1
    tasks = make_tasks("sudoku", 30, size=size, eval_type=eval_type, max_difficulty=top)
    return [json.loads(task.instance) for task in tasks]


@st.composite
def cases(draw):
    """A task, and answers to it: a right one, then others that are one edit away."""
    size = draw(st.sampled_from(list(oracle.BOXES)))
    eval_type = draw(st.sampled_from(["solve", "generate"]))
    rng = draw(st.randoms(use_true_random=True))
    task = rng.choice(generated(size, eval_type))
    a, b = rng.sample(range(size * size), 2)
    one, other = rng.sample(oracle.digits(size), 2)
    right = task["solution" if eval_type == "solve" else "puzzle"]
    answers = [
        right,
        put(right, a, one),
        put(put(right, a, right[b]), b, right[a]),
        right.translate(str.maketrans(one + other, other + one)),
    ]
    if eval_type == "generate":
        clue = rng.choice([cell for cell, digit in enumerate(right) if digit != "."])
        answers += [
            put(right, clue, "."),
            put(right, clue, one),
            put(right, a, task["solution"][a]),
        ]
    return task, answers


def put(grid, cell, digit):
    return grid[:cell] + digit + grid[cell + 1 :]


def graded(task, grid):
    return grade(json.dumps(task), f"\\boxed{{{grid}}}")


def assert_agrees(task, grid):
    """Returns whether the grid is a right answer."""
    if "pins" in task:
        right = oracle.meets_the_terms(task, grid)
        reward = float(right)
    else:
        right, reward = oracle.solves(task, grid), oracle.solving_reward(task, grid)
    verdict = graded(task, grid)
    assert verdict.status == ("solved" if right else "wrong")
    assert verdict.reward == pytest.approx(reward)
    return right


@given(cases())
def test_checker_agrees_with_the_oracle(case):
    task, answers = case
    right = [assert_agrees(task, grid) for grid in answers]
    assert right[0]


def test_checker_agrees_with_the_oracle_on_every_edit_of_a_written_puzzle():
    outcomes = set()
    for task in generated(4, "generate"):
        for cell in range(16):
            outcomes |= {assert_agrees(task, put(task["puzzle"], cell, digit)) for digit in ".1234"}
    assert outcomes == {True, False}


@given(cases(), st.randoms(use_true_random=True))
def test_relabelling_and_symmetries_never_change_a_verdict(case, rng):
    task, answers = case
    move = oracle.random_symmetry(isqrt(len(task["puzzle"])), rng)
    moved = task | {key: move(task[key]) for key in ("puzzle", "solution", "pins") if key in task}
    for grid in answers:
        before, after = graded(task, grid), graded(moved, move(grid))
        assert (after.reward, after.status, after.parts) == (
            before.reward,
            before.status,
            before.parts,
        )
