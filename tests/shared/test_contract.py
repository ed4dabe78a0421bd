"""What every registered puzzle must do."""

import importlib
import json
import math
import subprocess
import sys

import pytest

from certigym import BadInput
from certigym.pictures import draw_task
from certigym.seeding import Rng
from certigym.validation import validate
from tests.support import make_tasks, prompt_of

HEAVY = ("verifiers", "datasets", "ortools", "numba", "matplotlib", "pysat", "numpy")


@pytest.fixture(scope="module")
def tasks(puzzle):
    frontier = make_tasks(puzzle.name, 1, min_difficulty=1.2, max_difficulty=1.2)
    return make_tasks(puzzle.name, 16) + frontier


@pytest.fixture(scope="module")
def solutions(puzzle, tasks):
    return [puzzle.solve(task.instance) for task in tasks]


def test_generated_instances_are_valid_and_match_their_prompts(puzzle, tasks):
    for task in tasks:
        instance = puzzle.parse(task.instance)
        assert instance.has_truth()
        assert instance.to_json() == task.instance
        assert puzzle.prompt(instance) == prompt_of(task)
        assert json.loads(task.instance)["env"] == task.env == puzzle.name


def test_solve_confirms_the_stored_truth_and_its_reply_earns_one(puzzle, tasks, solutions):
    for task, solved in zip(tasks, solutions, strict=True):
        assert solved.instance == task.instance
        grade = puzzle.grade(task.instance, solved.reply)
        assert (grade.reward, grade.status, grade.violations) == (1.0, "solved", ())
        assert puzzle.grade(puzzle.parse(task.instance), solved.reply) == grade


def test_reasoning_and_cut_off_replies_are_never_paid(puzzle, tasks, solutions):
    instance, reply = tasks[0].instance, solutions[0].reply
    assert puzzle.grade(instance, f"<think>draft</think>{reply}").solved
    for unpaid in (
        puzzle.grade(instance, ""),
        puzzle.grade(instance, f"<think>{reply}"),
        puzzle.grade(instance, f"<think>{reply}</think>"),
        puzzle.grade(instance, reply, cut_off=True),
        puzzle.grade(instance, " " * 4_000_000 + reply),
    ):
        assert (unpaid.reward, unpaid.status) == (0.0, "unreadable")


def test_the_prompt_echoed_back_earns_nothing(puzzle, tasks):
    assert {puzzle.grade(task.instance, prompt_of(task)).reward for task in tasks} == {0.0}


def test_lazy_policies_get_coherent_grades(puzzle, tasks):
    assert {"constant", "random", puzzle.greedy} <= set(puzzle.policies)
    statuses = set()
    for task in tasks:
        instance = puzzle.parse(task.instance)
        weights = puzzle.weights(instance)
        assert math.fsum(weights.values()) == 1
        for name, policy in puzzle.policies.items():
            reply = policy(instance, Rng(task.id))
            if reply is None:
                assert name not in ("random", puzzle.greedy)
                continue
            grade = puzzle.grade(instance, reply)
            statuses.add(grade.status)
            assert 0 <= grade.reward <= 1
            assert grade.parts.keys() == weights.keys()
            assert puzzle.grade(instance, reply, reward="binary").reward == grade.solved
            assert bool(grade.violations) == (grade.status in ("wrong", "unreadable"))
            assert {v.kind for v in grade.violations} <= {"unreadable", *puzzle.violation_kinds}
    assert "wrong" in statuses


def test_the_cross_check_agrees(tasks):
    assert [validate(task.env, task.instance).outcome for task in tasks[:4]] == ["agreed"] * 4


def test_a_task_depends_on_its_index_and_not_on_the_count(puzzle, tasks):
    assert make_tasks(puzzle.name, 3, seed_offset=5) == tasks[5:8]
    assert len({task.id for task in tasks}) == len(tasks)


def test_two_seeds_give_unrelated_streams(puzzle):
    one, two = ({prompt_of(t) for t in make_tasks(puzzle.name, 20, seed=s)} for s in (1, 2))
    assert len(one | two) == 40


def test_difficulty_stays_in_the_range_asked_for(puzzle):
    chosen = make_tasks(puzzle.name, 10, min_difficulty=0.2, max_difficulty=0.4)
    assert all(0.2 <= task.difficulty <= 0.4 for task in chosen)


def test_traits_and_skeleton_describe_the_task(puzzle, tasks):
    instances = [puzzle.parse(task.instance) for task in tasks]
    assert all(puzzle.traits(instance) for instance in instances)
    assert len({puzzle.skeleton(instance) for instance in instances}) > len(tasks) // 2


def test_pictures_show_right_wrong_and_unreadable_answers(puzzle, tasks, solutions):
    instance = tasks[0].instance
    wrong = puzzle.policies["random"](puzzle.parse(instance), Rng(""))
    images = {draw_task(instance, reply, "svg") for reply in (solutions[0].reply, wrong, "?")}
    assert len(images) == 3


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"colour": 3}, "colour"),
        ({"split": "test"}, "split"),
        ({"max_difficulty": 2.5}, "max_difficulty"),
        ({"min_difficulty": float("nan")}, "min_difficulty"),
        ({"min_difficulty": 0.9, "max_difficulty": 0.1}, "min_difficulty"),
        ({"num_examples": -1}, "num_examples"),
        ({"num_examples": True}, "num_examples"),
        ({"seed_offset": -1}, "seed_offset"),
        ({"reward": "dense"}, "reward"),
    ],
)
def test_bad_options_are_refused_by_name(environment, options, named):
    with pytest.raises(BadInput, match=named):
        environment.load_dataset(**options)


def test_malformed_instances_raise(puzzle, tasks):
    good = json.loads(tasks[0].instance)
    for bad, named in [
        ("{", "JSON"),
        (json.dumps(good | {"surprise": 1}), "surprise"),
        (json.dumps(good | {"env": "other"}), "env"),
        (json.dumps(good | {"format_version": 2}), "format_version"),
    ]:
        with pytest.raises(BadInput, match=named):
            puzzle.grade(bad, "")


def test_the_package_exports_the_public_functions(environment, tasks, solutions):
    package = importlib.import_module(environment.module)
    dataset = package.load_dataset(3)
    assert dataset.column_names == ["id", "env", "difficulty", "prompt", "instance"]
    assert dataset.to_list() == [task.columns() for task in tasks[:3]]
    assert package.solve(dataset[0]["instance"]).instance == solutions[0].instance
    assert package.grade(dataset[0]["instance"], solutions[0].reply).solved


def test_importing_and_grading_load_no_heavy_library(environment, tasks, solutions):
    script = (
        f"import sys, {environment.module} as package\n"
        f"assert package.grade({tasks[0].instance!r}, {solutions[0].reply!r}).solved\n"
        f"print([name for name in {HEAVY} if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
