from collections import Counter
from fractions import Fraction
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

import certigym_mix
from certigym import BadInput
from certigym_mix.rota import Rota
from tests.conftest import PUZZLE_NAMES
from tests.support import make_tasks, prompt_of, write_lines

MIX, SHOOT = "certigym-mix", "shoot-scheduling"
weights = st.lists(
    st.integers(1, 40) | st.integers(1, 999).map(lambda n: n / 1000), min_size=1, max_size=8
)


@given(weights)
def test_proportions_are_exact_to_within_one_task_in_every_prefix(weights):
    shares = [Fraction(str(weight)) for weight in weights]
    total, counts = sum(shares), Counter()
    for length, entry in enumerate(islice(Rota(weights), 120), 1):
        counts[entry] += 1
        assert all(abs(counts[i] - length * share / total) < 1 for i, share in enumerate(shares))


@given(weights, st.integers(0, 300))
def test_a_rota_can_start_anywhere(weights, start):
    stepped, skipped = Rota(weights), Rota(weights, start)
    list(islice(stepped, start))
    assert skipped.taken == stepped.taken
    assert list(islice(skipped, 9)) == list(islice(stepped, 9))


def test_weights_with_no_short_round_can_start_far_away():
    weights, start = [2**0.5, 3**0.5, 5**0.5], 10**15
    stepped = Rota(weights, start - 100)
    list(islice(stepped, 100))
    assert Rota(weights, start).taken == stepped.taken
    assert sum(stepped.taken) == start


def test_the_default_mix_is_everything_equally():
    dataset = certigym_mix.load_dataset(2 * len(PUZZLE_NAMES))
    assert Counter(dataset["env"]) == dict.fromkeys(PUZZLE_NAMES, 2)
    for instance in dataset["instance"]:
        assert certigym_mix.grade(instance, certigym_mix.solve(instance).reply).reward == 1


def test_entries_have_their_own_weights_and_options():
    envs = [
        {"env": SHOOT, "weight": 3, "max_difficulty": 0.2},
        {"env": SHOOT, "min_difficulty": 1.5, "max_difficulty": 2},
    ]
    tasks = make_tasks(MIX, 40, envs=envs)
    assert Counter(task.difficulty <= 0.2 for task in tasks) == {True: 30, False: 10}
    assert make_tasks(MIX, 5, envs=envs, seed_offset=17) == tasks[17:22]
    assert len(make_tasks(MIX, 1, envs=envs, seed_offset=10**12)) == 1


def test_equal_entries_and_other_seeds_draw_other_tasks():
    tasks = [task for seed in (0, 1) for task in make_tasks(MIX, 20, envs=[SHOOT] * 2, seed=seed)]
    assert len({prompt_of(task) for task in tasks}) == 40


def test_a_curriculum_orders_the_same_tasks():
    plain = make_tasks(MIX, 12)
    assert make_tasks(MIX, 12, curriculum=True) == sorted(plain, key=lambda task: task.difficulty)


def test_spatio_temporal_gets_one_attempt_in_a_mix():
    taskset = certigym_mix.load_environment(4, max_attempts=3).taskset
    attempts = {task.data.env: task.data.play_options.get("max_attempts", 1) for task in taskset}
    assert attempts.pop("spatio-temporal") == 1
    assert set(attempts.values()) == {3}


def test_an_entry_whose_source_runs_out_says_so(tmp_path):
    file = write_lines(tmp_path / "own.jsonl", [task.row() for task in make_tasks(SHOOT, 2)])
    envs = [SHOOT, {"env": SHOOT, "source": file}]
    assert len(make_tasks(MIX, 4, envs=envs)) == 4
    with pytest.raises(BadInput, match="ran out after 2"):
        make_tasks(MIX, 6, envs=envs)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"envs": ["chess"]}, "uv pip install"),
        ({"envs": [MIX]}, "none of its own"),
        ({"envs": []}, "envs"),
        ({"envs": {SHOOT: 0}}, "weight"),
        ({"envs": [{"env": SHOOT, "split": "eval"}]}, "split"),
        ({"envs": [{"env": SHOOT, "blanks": 3}]}, "blanks"),
        ({"num_examples": -1, "curriculum": True}, "curriculum"),
    ],
)
def test_a_bad_mix_is_refused_by_name(options, cause):
    with pytest.raises(BadInput, match=cause):
        certigym_mix.load_dataset(**options)


def test_an_entrys_tasks_depend_on_its_name_and_not_on_its_place_or_its_neighbours():
    envs = [{"env": SHOOT, "max_difficulty": 0.5}, {"env": SHOOT, "scenes": 9}, "spatio-temporal"]
    tasks = make_tasks("certigym-mix", 7, envs=envs)
    assert make_tasks("certigym-mix", 7, envs=envs[::-1]) == tasks
    alone = make_tasks("certigym-mix", 2, envs=["spatio_temporal"])
    assert [task for task in tasks if task.env == "spatio-temporal"] == alone


def test_two_entries_may_not_share_a_name():
    with pytest.raises(BadInput, match="two entries are named 'sudoku'"):
        make_tasks("certigym-mix", 1, envs=["sudoku", {"env": SHOOT, "name": "sudoku"}])


def test_a_bound_reaches_an_entry_with_a_source_even_at_its_usual_value(tmp_path):
    rows = [task.row() for task in make_tasks(SHOOT, 30, max_difficulty=2)]
    envs = [{"env": SHOOT, "source": write_lines(tmp_path / "shoots.jsonl", rows)}]
    assert max(row["difficulty"] for row in rows[:5]) > 1
    chosen = make_tasks("certigym-mix", 5, envs=envs, max_difficulty=1)
    assert max(task.difficulty for task in chosen) <= 1


def test_turns_that_no_entry_allows_are_refused():
    with pytest.raises(BadInput, match="max_turns"):
        make_tasks(MIX, 1, envs=["spatio-temporal"], max_turns=3)
