import re
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from certigym import BadInput
from certigym.puzzle.seeding import split_of
from spatio_temporal import ENVIRONMENT, PUZZLE, solve
from spatio_temporal.model import KINDS, SIMULATION_KINDS
from spatio_temporal.options import WorldOptions
from spatio_temporal.second_opinion import JudgeOptions
from tests.support import make_tasks


def make_worlds(count, **options):
    return [PUZZLE.parse(task.instance) for task in make_tasks(PUZZLE.name, count, **options)]


def dials(world):
    varied = len({agent.speed for agent in world.agents}) > 1
    counts = len(world.agents), len(set(world.obstacles)), world.steps, len(world.packages)
    return world.size, *counts, varied


@pytest.mark.parametrize(
    ("difficulty", "expected"),
    [(0, (10, 2, 0, 4, 1, False)), (1, (50, 6, 20, 8, 3, True)), (2, (50, 12, 60, 40, 6, True))],
)
def test_difficulty_sets_the_dials(difficulty, expected):
    level = {"min_difficulty": difficulty, "max_difficulty": difficulty}
    assert {dials(world) for world in make_worlds(6, question_kinds="carrier", **level)} == {
        expected
    }
    assert not any(world.packages for world in make_worlds(6, question_kinds="distance", **level))


@pytest.mark.parametrize("kind", ["position", "lost_moves"])
def test_the_work_grows_smoothly_from_one_move(kind):
    options = WorldOptions.parse({})
    shapes = [options.shape(tenth / 10, kind) for tenth in range(-10, 31)]
    work = [shape.agents * shape.steps for shape in shapes]
    assert (work[0], work[10]) == (1, 8)
    assert all(less <= more <= 2 * less for less, more in pairwise(work))


@pytest.mark.parametrize(
    ("options", "kinds"),
    [
        ({"min_difficulty": -1, "max_difficulty": -0.8}, {"position"}),
        ({"min_difficulty": -0.2, "max_difficulty": 0}, set(SIMULATION_KINDS)),
        ({"min_difficulty": 2.001, "max_difficulty": 2.1}, {"lost_moves"}),
        ({"min_difficulty": 2.1, "max_difficulty": 2.1, "size": 9, "packages": 0}, {"lost_moves"}),
        ({"min_difficulty": -1, "max_difficulty": -1, "question_kinds": KINDS}, set(KINDS)),
        ({"agents": 2, "steps": 1}, set(SIMULATION_KINDS)),
    ],
)
def test_the_kinds_follow_the_difficulty_unless_they_are_named(options, kinds):
    assert {world.question.kind for world in make_worlds(50, **options)} == kinds


@pytest.mark.parametrize("options", [{"agents": 20, "steps": 50}, {"steps": 500}])
def test_a_large_world_is_labelled_so_and_is_not_turned_to_lost_moves(options):
    for task in make_tasks(PUZZLE.name, 3, **options):
        assert (task.difficulty, "lost_moves" in task.instance) == (3, False)


@pytest.mark.parametrize(
    ("options", "low", "high"),
    [
        ({"agents": 3}, 0, 1),
        ({"steps": 4}, 0, 1),
        ({"size": 12, "min_difficulty": 1}, 1, 1),
        ({"size": 50, "obstacles": 20, "packages": 6, "varied_speeds": True}, 0, 1),
        ({"size": 1000}, 1, 1),
        ({"obstacles": 500}, 2, 2),
        ({"agents": 6, "steps": 8}, 1, 1),
        ({"agents": 12, "steps": 40}, 2, 2),
        ({"agents": 11, "steps": 24, "question_kinds": "lost_moves"}, 3, 3),
    ],
    ids=str,
)
def test_options_that_fix_a_size_place_it_on_the_dial(options, low, high):
    assert WorldOptions.parse(options).difficulty_range() == (low, high)


@pytest.mark.parametrize("fixed", [{"agents": 3}, {"agents": 9}, {"steps": 4}], ids=str)
def test_with_agents_or_steps_fixed_the_other_keeps_the_label_honest(fixed):
    for task in make_tasks(PUZZLE.name, 20, **fixed):
        world = PUZZLE.parse(task.instance)
        both = WorldOptions.parse({"agents": len(world.agents), "steps": world.steps})
        assert both.difficulty_range()[0] == pytest.approx(task.difficulty, abs=0.13)


@pytest.mark.parametrize("split", ["train", "eval"])
@pytest.mark.parametrize(
    "expected",
    [(3, 2, 0, 1, 1, False), (3, 4, 3, 5, 2, True), (1000, 26, 10_000, 60, 100, True)],
)
def test_each_dial_can_be_set_directly(expected, split):
    names = "size", "agents", "obstacles", "steps", "packages", "varied_speeds"
    worlds = make_worlds(4, split=split, **dict(zip(names, expected, strict=True)))
    assert {dials(world) for world in worlds} == {expected}


@given(
    st.fixed_dictionaries(
        {"seed": st.integers(0, 99), "max_difficulty": st.floats(-1, 2.2)}
        | {"min_difficulty": st.just(-1)},
        optional={
            "size": st.integers(3, 12),
            "agents": st.integers(2, 26),
            "obstacles": st.integers(0, 120),
            "steps": st.integers(1, 12),
            "packages": st.integers(0, 30),
            "varied_speeds": st.booleans(),
            "question_kinds": st.lists(st.sampled_from(KINDS), min_size=1),
            "split": st.just("eval"),
        },
    )
)
def test_any_options_give_a_true_task_or_are_refused_at_once(options):
    try:
        WorldOptions.parse(options)
    except BadInput as refusal:
        assert re.search(r"packages=|puts the difficulty at", str(refusal))
        return
    for task in make_tasks(PUZZLE.name, 2, **options):
        assert solve(task.instance).instance == task.instance


@pytest.mark.parametrize("split", ["train", "eval"])
def test_each_split_has_its_own_starts_and_an_even_mix_of_kinds(split):
    worlds = make_worlds(600, split=split)
    assert {split_of(PUZZLE.split_key(world)) for world in worlds} == {split}
    kinds = Counter(world.question.kind for world in worlds)
    assert all(70 <= kinds[kind] <= 130 for kind in SIMULATION_KINDS)
    assert {bool(each.at) for world in worlds for each in world.packages} == {True, False}


def test_question_kinds_is_a_set_however_it_is_written():
    worlds = make_worlds(20, question_kinds=["distance", "carrier"])
    assert {world.question.kind for world in worlds} == {"carrier", "distance"}
    assert make_worlds(20, question_kinds="carrier, distance,carrier") == worlds


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"max_attempts": 2}, "max_attempts"),
        ({"agents": 26, "max_difficulty": 0.1}, "agents=26.*max_difficulty"),
        ({"steps": 1000, "max_difficulty": 0.1}, "steps=1000.*max_difficulty"),
        ({"size": 1000, "max_difficulty": 0.1}, "size=1000.*max_difficulty"),
        ({"agents": 2, "steps": 4, "min_difficulty": 0.5}, "agents=2 with steps=4.*min_difficulty"),
        ({"question_kinds": ["colour"]}, "question_kinds"),
        ({"question_kinds": []}, "question_kinds"),
        ({"packages": 0}, "packages=0"),
        ({"agents": 1}, "agents"),
        ({"size": 4, "obstacles": 12}, "size=4.*obstacles=12"),
        ({"judge_base_url": "localhost"}, "judge_base_url"),
    ],
)
def test_impossible_options_are_refused_by_name(options, named):
    with pytest.raises(BadInput, match=named):
        ENVIRONMENT.configure(options)


def test_defaults():
    options = WorldOptions.parse({})
    assert (options.count(), options.seed) == (10_000, 42)
    assert JudgeOptions.parse({}).judge_model is None


@pytest.mark.parametrize(
    ("options", "url", "key"),
    [
        ({}, None, "PRIME_API_KEY"),
        ({"use_prime_inference": False}, "https://api.openai.com/v1", "OPENAI_API_KEY"),
        ({"judge_base_url": "http://127.0.0.1", "judge_api_key_var": "K"}, "http://127.0.0.1", "K"),
    ],
)
def test_the_judge_options_name_an_endpoint(options, url, key):
    endpoint = JudgeOptions.parse({"judge_model": "m", **options}).endpoint()
    assert (endpoint.get("base_url"), endpoint["api_key_var"]) == (url, key)
