import json
import random
from functools import cache
from math import isqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sudoku import grade, play
from tests.packages.sudoku import oracle
from tests.support import make_tasks


@cache
def generated(size, eval_type):
    # Plain backtracking is too slow on the sparser 16x16 puzzles.
    top = 0.5 if (size, eval_type) == (16, "generate") else 1
    tasks = make_tasks("sudoku", 30, size=size, eval_type=eval_type, max_difficulty=top)
    return [json.loads(task.instance) for task in tasks]


@cache
def variants(size):
    blanks = {4: 16, 6: 26, 9: 35, 16: 30}[size]
    return [oracle.random_variant(size, random.Random(seed), blanks) for seed in range(4)]


@st.composite
def cases(draw, kinds=("solve", "generate")):
    """A task, and answers to it: a right one, then others that are one edit away."""
    size = draw(st.sampled_from(list(oracle.BOXES)))
    eval_type = draw(st.sampled_from(kinds))
    rng = draw(st.randoms(use_true_random=True))
    task = rng.choice(variants(size) if eval_type == "variant" else generated(size, eval_type))
    a, b = rng.sample(range(size * size), 2)
    one, other = rng.sample(oracle.digits(size), 2)
    right = task["puzzle" if eval_type == "generate" else "solution"]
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


def graded(task, grid, **options):
    return grade(json.dumps(task), f"\\boxed{{{grid}}}", **options)


def assert_agrees(task, grid):
    """Returns whether the grid is a right answer."""
    if "pins" in task:
        right = oracle.meets_the_terms(task, grid)
        reward = float(right)
    else:
        right, reward = oracle.solves(task, grid), oracle.additive_reward(task, grid)
    verdict = graded(task, grid, reward="additive")
    assert verdict.status == ("solved" if right else "wrong")
    assert verdict.reward == pytest.approx(reward)
    assert marking_kinds(verdict.violations) == oracle.broken_markings(task, grid)
    shaped = graded(task, grid).reward
    assert shaped == reward if right or "pins" in task else 0 <= shaped < reward
    return right


def marking_kinds(violations):
    return {v.kind for v in violations if v.kind.startswith(("cage", "thermo", "arrow"))}


@given(cases(("solve", "generate", "variant")))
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


@given(cases(("solve", "variant")), st.randoms(use_true_random=True))
def test_feedback_on_a_part_of_a_grid_agrees_with_the_oracle(case, rng):
    task, answers = case
    for grid in answers:
        part = "".join(map(rng.choice, zip(grid, task["puzzle"], strict=True)))
        episode = play(json.dumps(task), max_turns=2)
        episode.step(f"\\boxed{{{part}}}")
        violations = episode.progress.violations
        assert marking_kinds(violations) == oracle.broken_markings(task, part)
        assert any(found.kind == "repeat" for found in violations) == oracle.has_clash(part)


@pytest.mark.parametrize("size", [4, 6])
def test_on_track_agrees_with_exhaustive_search_for_every_first_move(size):
    outcomes = set()
    for task in [*variants(size)[:2], *generated(size, "solve")[:2]]:
        for cell in (cell for cell, clue in enumerate(task["puzzle"]) if clue == "."):
            for digit in oracle.digits(size):
                episode = play(json.dumps(task), max_turns=2)
                episode.step(f"\\boxed{{{oracle.name_of(cell, size)}={digit}}}")
                completions = oracle.count_solutions(put(task["puzzle"], cell, digit), task)
                assert episode.on_track() == bool(completions)
                outcomes.add((episode.on_track(), bool(episode.progress.violations)))
    assert outcomes == {(True, False), (False, False), (False, True)}
