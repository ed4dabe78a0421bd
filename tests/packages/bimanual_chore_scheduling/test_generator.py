"""The two families, the options that size them, and how lazy players fare."""

import json
from statistics import mean, median

import pytest

from bimanual_chore_scheduling import PUZZLE, load_dataset, shape
from bimanual_chore_scheduling.recipes import RECIPES
from certigym.errors import BadInput
from certigym.puzzle.seeding import Rng
from tests.support import make_tasks, prompt_of


def make(count, **options):
    return [PUZZLE.parse(task.instance) for task in make_tasks(PUZZLE.name, count, **options)]


def size(chores):
    return len(chores.tasks), PUZZLE.traits(chores)["chains"]


def grades(policy, instances):
    return [PUZZLE.grade(chores, PUZZLE.policies[policy](chores, Rng(""))) for chores in instances]


@pytest.fixture(scope="module")
def households():
    return make(200)


@pytest.fixture(scope="module")
def kitchens():
    return make(20, min_difficulty=1.01, max_difficulty=1.6)


def test_households_have_every_ingredient(households):
    assert {len(chores.tasks) for chores in households} == set(range(12, 27))
    batches = []
    for chores in households:
        tasks = {task.id: task for task in chores.tasks}
        assert list(tasks["run_washer"].minutes) == list(tasks["run_dryer"].minutes) == ["none"]
        assert [task.id for task in chores.tasks if len(task.stations) == 2] == ["move_to_dryer"]
        assert list(tasks["move_to_dryer"].minutes) == ["both"]
        assert chores.decay == 5
        batches.append(sum("dishwasher" in t.stations and not t.arms() for t in chores.tasks))
    assert set(batches) == {0, 2, 3, 4}
    assert 0.15 < batches.count(0) / len(batches) < 0.35


def test_the_start_cap_says_nothing_of_the_optimum(households, kitchens):
    for chores in households + kitchens:
        assert chores.start_cap == sum(max(task.minutes.values()) for task in chores.tasks)
        assert PUZZLE.prompt(chores) == PUZZLE.prompt(chores.model_copy(update={"optimum": None}))


def test_lazy_players_leave_something_to_learn(households, kitchens):
    rewards = []
    for policy in ("one_at_a_time", "longest_first", "critical_path_first"):
        results = grades(policy, households)
        assert {result.status for result in results} <= {"solved", "suboptimal"}
        rewards.append(mean(result.reward for result in results))
    assert rewards == sorted(rewards)
    assert mean(result.solved for result in grades("longest_first", households)) < 0.03
    assert mean(result.solved for result in grades("critical_path_first", households)) < 0.6
    assert median(PUZZLE.traits(chores)["greedy's makespan premium"] for chores in kitchens) > 0.05


def test_no_formula_gives_a_frontier_optimum(kitchens):
    smallest = make(20, tasks=12, chains=4, split="eval")
    for chores in kitchens + smallest:
        assert PUZZLE.traits(chores)["above the closed-form bound"] == 1
        assert 2 in chores.stations.values()


def test_every_recipe_gives_every_chain_length():
    assert len(RECIPES) >= shape.MAX_CHAINS
    for recipe in RECIPES:
        assert len({step.name for step in recipe}) == shape.MAX_CHAIN_LENGTH
        assert sum(step.essential for step in recipe) == shape.MIN_CHAIN_LENGTH


@pytest.mark.parametrize(
    ("difficulty", "expected", "decay"), [(1.0001, (26, 4), 5.0025), (2, (48, 7), 30)]
)
def test_the_frontier_grows_and_sharpens(difficulty, expected, decay):
    (chores,) = make(1, min_difficulty=difficulty, max_difficulty=difficulty)
    assert (size(chores), chores.decay) == (expected, decay)


@pytest.mark.parametrize(
    ("options", "expected", "difficulty"),
    [
        ({"tasks": 37}, (37, 6), 1.5),
        ({"chains": 4}, (26, 4), 1.0001),
        ({"chains": 2, "min_difficulty": 2, "max_difficulty": 2}, (30, 2), 2),
        ({"tasks": 60, "chains": 4}, (60, 4), pytest.approx(1.5, abs=1e-3)),
        ({"tasks": 30, "chains": 10}, (30, 10), 1.5909),
        ({"tasks": 14, "min_difficulty": 2, "max_difficulty": 2}, (14, 4), 2),
    ],
)
def test_sizes_can_be_set_directly(options, expected, difficulty):
    (task,) = make_tasks(PUZZLE.name, 1, **options)
    assert (size(PUZZLE.parse(task.instance)), task.difficulty) == (expected, difficulty)


def test_a_household_size_sets_a_household_difficulty():
    for task in make_tasks(PUZZLE.name, 5, tasks=19, max_difficulty=2):
        assert (len(json.loads(task.instance)["tasks"]), task.difficulty) == (19, 0.5)
        assert "run_washer" in prompt_of(task)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"tasks": 11}, "option tasks"),
        ({"tasks": 61}, "option tasks"),
        ({"chains": 1}, "option chains"),
        ({"chains": 11}, "option chains"),
        ({"tasks": 46, "chains": 3}, "tasks=46 cannot make chains=3"),
        ({"tasks": 14, "chains": 5}, "tasks=14 cannot make chains=5"),
    ],
)
def test_impossible_sizes_are_refused_by_name(options, named):
    with pytest.raises(BadInput, match=named):
        load_dataset(1, **options)


def test_the_skeleton_ignores_names_and_order(households):
    chores = households[0]
    renamed = PUZZLE.parse(chores.to_json().replace("washer", "tub"))
    reordered = renamed.model_copy(update={"tasks": renamed.tasks[::-1]})
    assert PUZZLE.skeleton(reordered) == PUZZLE.skeleton(chores) != PUZZLE.skeleton(households[1])
