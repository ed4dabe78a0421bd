"""The three families, the options that size them, and how lazy players fare."""

import json
from functools import cache
from statistics import mean, median

import pytest

from bimanual_chore_scheduling import PUZZLE, load_dataset, shape
from bimanual_chore_scheduling.generation import housework
from bimanual_chore_scheduling.generation.recipes import RECIPES
from bimanual_chore_scheduling.generation.steps import abridged, least_length, predecessors
from bimanual_chore_scheduling.options import ChoreOptions
from bimanual_chore_scheduling.solvers import exact
from certigym.errors import BadInput
from certigym.puzzle.seeding import Rng, split_of
from tests.support import make_tasks, prompt_of


@cache
def make(count, low=None, high=None, **options):
    if low is not None:
        options |= {"min_difficulty": low, "max_difficulty": low if high is None else high}
    return [PUZZLE.parse(task.instance) for task in make_tasks(PUZZLE.name, count, **options)]


def on_ramp():
    return make(200, -1, 0)


def households():
    return make(200)


def kitchens():
    return make(20, 1.01, 1.6)


def size(chores):
    return len(chores.tasks), PUZZLE.traits(chores)["chains"]


def grades(policy, instances, **options):
    return [
        PUZZLE.grade(chores, PUZZLE.policies[policy](chores, Rng(str(number))), **options)
        for number, chores in enumerate(instances)
    ]


def test_the_dial_reaches_every_size_up_to_a_household():
    assert {len(chores.tasks) for chores in on_ramp()} == set(range(2, 13))
    assert {len(chores.tasks) for chores in households()} == set(range(12, 27))


def test_households_have_every_ingredient():
    for chores in households():
        tasks = {task.id: task for task in chores.tasks}
        assert list(tasks["run_washer"].minutes) == list(tasks["run_dryer"].minutes) == ["none"]
        assert [task.id for task in chores.tasks if len(task.stations) == 2] == ["move_to_dryer"]
        assert list(tasks["move_to_dryer"].minutes) == ["both"]
        assert chores.decay == 5


def test_larger_households_vary_and_defeat_critical_path_first():
    larger = make(100, 0.5, 1)
    for chores in larger:
        batches = sum("dishwasher" in t.stations and not t.arms() for t in chores.tasks)
        assert batches >= 2
        assert len(chores.chains()) >= batches + 3
        assert any(len(task.after) > 1 for task in chores.tasks)
    assert len({frozenset(t.id for t in chores.tasks) for chores in larger}) == len(larger)
    assert mean(result.solved for result in grades("critical_path_first", larger)) <= 0.15


def test_the_start_cap_says_nothing_of_the_optimum():
    for chores in on_ramp() + households() + kitchens():
        assert chores.start_cap == sum(max(task.minutes.values()) for task in chores.tasks)
        assert PUZZLE.prompt(chores) == PUZZLE.prompt(chores.model_copy(update={"optimum": None}))


@pytest.mark.parametrize("policy", ["constant", "one_at_a_time"])
def test_schedules_that_take_no_reasoning_earn_nothing_at_any_size(policy):
    results = grades(policy, on_ramp() + households() + kitchens())
    assert {result.reward for result in results} == {0}


def test_the_blind_rate_is_what_the_best_blind_policy_solves():
    for difficulty in (-1, -0.85, -0.5):
        tasks = make(200, difficulty)
        best = max(mean(g.solved for g in grades(name, tasks)) for name in PUZZLE.blind_policies)
        assert best == pytest.approx(PUZZLE.blind_rate(difficulty, ChoreOptions()), abs=0.08)


def test_lazy_players_leave_something_to_learn():
    rewards = []
    for policy in ("one_at_a_time", "longest_first", "critical_path_first"):
        results = grades(policy, households())
        assert {result.status for result in results} <= {"solved", "suboptimal"}
        rewards.append(mean(result.reward for result in results))
    assert rewards == sorted(rewards)
    assert mean(result.solved for result in grades("longest_first", households())) < 0.05
    assert (
        median(PUZZLE.traits(chores)["greedy's makespan premium"] for chores in kitchens()) > 0.05
    )
    assert mean(result.reward for result in grades("critical_path_first", make(5, 2))) >= 0.2


def test_no_formula_gives_a_kitchens_optimum():
    for chores in kitchens() + make(20, tasks=12, chains=4, split="eval"):
        assert PUZZLE.traits(chores)["closed-form bound"] == "exceeded"
        assert 2 in chores.stations.values()


def test_every_recipe_gives_every_chain_length():
    assert len(RECIPES) >= shape.MAX_CHAINS
    for recipe in RECIPES:
        assert len({step.name for step in recipe}) == shape.MAX_CHAIN_LENGTH
        assert least_length(recipe) == shape.MIN_CHAIN_LENGTH


def test_an_abridged_chain_keeps_what_its_steps_need_and_stays_in_one_piece():
    rng = Rng("abridged")
    for chain in (*RECIPES, housework.LAUNDRY, *housework.DISH_BATCHES, *housework.SHORT_CHAINS):
        for length in [*range(least_length(chain), len(chain) + 1)] * 3:
            steps = abridged(rng, chain, length)
            names = {step.name for step in steps}
            assert len(names) == length
            assert names >= {step.name for step in chain if step.essential}
            assert names >= {name for step in steps for name in step.needs}
            assert sum(map(len, predecessors(steps).values())) == length - 1


def test_nothing_is_drained_that_was_never_wet():
    drained = [step for recipe in RECIPES for step in recipe if "_drain_" in step.name]
    assert drained
    for step in drained:
        food = step.name.rpartition("_")[2]
        assert any(name.endswith(food) for name in step.needs), step.name


@pytest.mark.parametrize(
    ("difficulty", "expected", "decay"),
    [(1.0001, (26, 4), 5.0025), (2, (48, 7), 30), (3, (100, 9), 50)],
)
def test_kitchens_grow_and_sharpen(difficulty, expected, decay):
    (chores,) = make(1, difficulty)
    assert (size(chores), chores.decay) == (expected, decay)
    assert PUZZLE.traits(chores)["closed-form bound"] == "exceeded"


@pytest.mark.parametrize(
    ("options", "expected", "difficulty"),
    [
        ({"tasks": 37}, (37, 5), 1.5),
        ({"chains": 4}, (26, 4), 1.0001),
        ({"tasks": 60, "chains": 4}, (60, 4), pytest.approx(1.6155, abs=1e-3)),
        ({"tasks": 30, "chains": 10}, (30, 10), 2.0909),
        ({"tasks": 37, "min_difficulty": 1.2, "max_difficulty": 3}, (37, 5), 1.5),
        ({"tasks": 40, "min_difficulty": 2, "max_difficulty": 2}, (40, 7), 2),
        ({"chains": 6, "min_difficulty": 2, "max_difficulty": 2}, (48, 6), 2),
        ({"tasks": 50, "chains": 7, "max_difficulty": 2}, (50, 7), 2),
    ],
)
def test_sizes_can_be_set_directly(options, expected, difficulty):
    (task,) = make_tasks(PUZZLE.name, 1, **options)
    assert (size(PUZZLE.parse(task.instance)), task.difficulty) == (expected, difficulty)


@pytest.mark.parametrize(("tasks", "difficulty"), [(2, -1), (5, -0.5), (19, 0.5)])
def test_a_small_size_sets_its_own_difficulty(tasks, difficulty):
    for task in make_tasks(PUZZLE.name, 5, tasks=tasks, max_difficulty=2):
        assert (len(json.loads(task.instance)["tasks"]), task.difficulty) == (tasks, difficulty)
        assert ("run_washer" in prompt_of(task)) == (tasks == 19)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"tasks": 1}, "option tasks"),
        ({"tasks": 101}, "option tasks"),
        ({"chains": 1}, "option chains"),
        ({"chains": 11}, "option chains"),
        ({"tasks": 46, "chains": 3}, "tasks=46 cannot make chains=3"),
        ({"tasks": 14, "chains": 5}, "tasks=14 cannot make chains=5"),
        ({"tasks": 9, "chains": 3}, "at least 12 tasks"),
        ({"tasks": 14, "min_difficulty": 2}, "tasks=14 puts the difficulty at 0.1429, below"),
        ({"tasks": 19, "min_difficulty": 0.6}, "tasks=19 puts the difficulty at 0.5, below"),
        ({"tasks": 28, "max_difficulty": 1}, "tasks=28 puts the difficulty at 1.0909, above"),
        ({"chains": 2, "min_difficulty": 2}, "chains=2 puts the difficulty at 1.0001, below"),
        ({"tasks": 48, "chains": 7, "min_difficulty": 2.3}, "tasks=48 with chains=7 puts"),
    ],
)
def test_impossible_sizes_are_refused_by_name(options, named):
    with pytest.raises(BadInput, match=named):
        load_dataset(1, **options)


def disguised(chores):
    """The same puzzle with other names, in another order, and with the arms swapped."""
    text = chores.to_json().replace('"left"', '"@"').replace('"right"', '"left"')
    text = text.replace('"@"', '"right"').replace("washer", "tub").replace("_", " ")
    twin = PUZZLE.parse(text.replace("start cap", "start_cap").replace("format v", "format_v"))
    return twin.model_copy(update={"tasks": twin.tasks[::-1]})


@pytest.mark.parametrize("split", ["train", "eval"])
def test_no_disguise_moves_a_task_to_the_other_split(split):
    for chores in make(30, -0.4, 1.2, split=split):
        assert PUZZLE.prompt(disguised(chores)) != PUZZLE.prompt(chores)
        assert split_of(PUZZLE.split_key(disguised(chores))) == split


def test_the_skeleton_ignores_names_and_order():
    chores, other = households()[:2]
    renamed = PUZZLE.parse(chores.to_json().replace("washer", "tub"))
    reordered = renamed.model_copy(update={"tasks": renamed.tasks[::-1]})
    assert PUZZLE.skeleton(reordered) == PUZZLE.skeleton(chores) != PUZZLE.skeleton(other)


def test_a_frontier_kitchen_takes_real_search_to_prove():
    tasks = make_tasks(PUZZLE.name, 3, min_difficulty=2.5, max_difficulty=2.5)
    for task in tasks:
        chores = PUZZLE.parse(task.instance)
        assert exact.minimise_with_effort(chores, 1500, 16_000).optimum == chores.optimum
        assert exact.minimise_with_effort(chores, 16_000, 16_000) is None
