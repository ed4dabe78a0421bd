import json
import random
from collections import Counter
from itertools import permutations, product
from statistics import correlation, fmean, median

import pytest

from certigym import BadInput
from certigym.puzzle import cpsat
from certigym.puzzle.seeding import Rng, split_of
from shoot_scheduling import PUZZLE, checker, crosscheck, load_dataset
from shoot_scheduling.answers import reply_for
from tests.packages.shoot_scheduling.samples import shoots
from tests.packages.shoot_scheduling.test_oracle import disguised
from tests.support import make_tasks


@pytest.mark.parametrize(
    ("difficulty", "scenes"), [(-1, 1), (-0.5, 2), (0, 3), (1, 16), (2, 60), (3, 96)]
)
def test_size_follows_difficulty(difficulty, scenes):
    assert {len(shoot.scenes) for shoot in shoots(3, difficulty)} == {scenes}


@pytest.mark.parametrize(
    ("scenes", "days", "sets"),
    [(3, 3, 3), (4, 4, 4), (4, 6, 3), (1, 1, 1), (12, 3, 4), (30, 1, 30), (1000, 100, 50)],
)
def test_a_shape_can_be_set_directly(scenes, days, sets):
    for shoot in shoots(5, scenes=scenes, days=days, sets=sets):
        assert (len(shoot.scenes), shoot.days) == (scenes, days)
        assert len({scene.set for scene in shoot.scenes}) <= sets
        assert PUZZLE.grade(shoot, reply_for(shoot.solution)).solved


@pytest.mark.parametrize("shape", [{"days": 2}, {"sets": 1}, {"days": 2, "sets": 2}])
def test_what_is_not_set_follows_from_what_is(shape):
    for shoot in shoots(20, max_difficulty=2, **shape):
        assert PUZZLE.grade(shoot, reply_for(shoot.solution)).solved


@pytest.mark.parametrize("shape", [{"scenes": 7, "days": 2, "sets": 3}, {"scenes": 999, "sets": 1}])
def test_an_impossible_shape_is_refused(shape):
    with pytest.raises(BadInput, match=r"scenes=.*days=.*sets="):
        load_dataset(**shape)


@pytest.mark.parametrize(
    ("policy", "difficulty"), [("first_fit", 1), ("most_constrained_first", 2)]
)
def test_greedy_rarely_wins(policy, difficulty):
    play = PUZZLE.policies[policy]
    assert fmean(PUZZLE.grade(s, play(s, Rng(""))).solved for s in shoots(300, difficulty)) <= 0.05


def test_the_frontier_needs_search():
    models = [crosscheck.build_model(shoot)[0] for shoot in shoots(15, 1.5)]
    searches = [cpsat.search(model, 60, max_number_of_conflicts=400) for model in models]
    assert median(search.solver.num_conflicts for search in searches) >= 200


def test_the_listing_says_nothing_of_the_day():
    pairs = [pair for shoot in shoots(300, 1) for pair in enumerate(shoot.solution.values())]
    assert abs(correlation(*zip(*pairs, strict=True))) < 0.05


def test_frontier_days_are_unevenly_loaded():
    assert fmean(len(set(Counter(s.solution.values()).values())) > 1 for s in shoots(50, 2)) > 0.95


@pytest.mark.parametrize(("scenes", "label"), [(1, -1), (3, 0), (50, 1.75), (96, 3), (200, 3)])
def test_a_fixed_size_is_labelled_where_it_lies_on_the_dial(scenes, label):
    assert {task.difficulty for task in make_tasks(PUZZLE.name, 3, scenes=scenes)} == {label}


def test_a_range_that_excludes_the_size_is_refused():
    with pytest.raises(BadInput, match=r"scenes=50 .* max_difficulty"):
        load_dataset(scenes=50, max_difficulty=0.1)


@pytest.mark.parametrize("difficulty", [-1, -0.8, -0.7, -0.5, -0.2, 0, 0.1])
def test_blind_guesses_lose_most_of_the_on_ramp(difficulty):
    made, rng = shoots(300, difficulty), Rng("")
    best = max(
        fmean(PUZZLE.grade(shoot, PUZZLE.policies[name](shoot, rng)).solved for shoot in made)
        for name in PUZZLE.blind_policies
    )
    assert best < 0.5
    assert best == pytest.approx(PUZZLE.blind_rate(difficulty, PUZZLE.options()), abs=0.1)


@pytest.mark.parametrize("difficulty", [0, 0.1])
def test_no_eval_shoot_is_a_renamed_train_shoot(difficulty):
    train = set(map(PUZZLE.skeleton, shoots(600, difficulty)))
    held_out = set(map(PUZZLE.skeleton, shoots(200, difficulty, split="eval")))
    assert len(held_out) > 25
    assert held_out.isdisjoint(train)


@pytest.mark.parametrize("split", ["train", "eval"])
@pytest.mark.parametrize("difficulty", [-0.6, -0.4, 0, 0.1])
def test_no_template_that_reads_only_the_order_wins_most_shoots(difficulty, split):
    made, wins = shoots(100, difficulty, split=split), Counter()
    for shoot in made:
        [pair] = shoot.precedence
        ids = [*pair, *(scene.id for scene in shoot.scenes if scene.id not in pair)]
        for days in permutations(range(1, shoot.days + 1), len(ids)):
            wins[days] += not any(checker.broken_rules(shoot, dict(zip(ids, days, strict=True))))
    assert 0 < max(wins.values()) < 0.45 * len(made)


@pytest.mark.parametrize("difficulty", [0, 0.1])
def test_no_small_eval_shoot_leaves_the_same_choices_as_a_train_shoot(difficulty):
    def choices(shoot):
        off = {
            scene.id: sorted({day for a in scene.cast for day in shoot.unavailable.get(a, ())})
            for scene in shoot.scenes
        }
        return str((sorted(off.values()), [(off[a], off[b]) for a, b in shoot.precedence]))

    train = set(map(choices, shoots(600, difficulty)))
    assert train.isdisjoint(map(choices, shoots(200, difficulty, split="eval")))


@pytest.mark.parametrize("split", ["train", "eval"])
@pytest.mark.parametrize(
    "options", [{"max_difficulty": 3}, {"scenes": 3}, {"scenes": 4}, {"impossible": 0.5}]
)
def test_renaming_and_reversing_time_keep_the_split(split, options):
    for made in shoots(30, split=split, **options):
        plain = json.loads(made.to_json()) | {"solution": None, "conflict": None}
        shoot, _ = disguised(plain, {}, random.Random(0))
        shoot["precedence"] = [pair[::-1] for pair in shoot["precedence"]]
        for days in shoot["unavailable"].values():
            days[:] = [made.days + 1 - day for day in days]
        assert split_of(PUZZLE.split_key(PUZZLE.parse(json.dumps(shoot)))) == split


@pytest.mark.parametrize("split", ["train", "eval"])
def test_every_small_shape_has_tasks_in_each_split(split):
    for scenes, days, sets in product(range(1, 7), (1, 2, 3, 4, 6), (1, 2, 3, 8)):
        if scenes <= days * sets:
            [shoot] = shoots(1, scenes=scenes, days=days, sets=sets, split=split)
            assert split_of(PUZZLE.split_key(shoot)) == split
            assert PUZZLE.grade(shoot, reply_for(shoot.solution)).solved
