from collections import Counter
from statistics import correlation, fmean, median

import pytest

from certigym import BadInput
from certigym.puzzle import cpsat
from certigym.puzzle.seeding import Rng
from shoot_scheduling import PUZZLE, crosscheck, load_dataset
from shoot_scheduling.answers import reply_for
from tests.support import make_tasks


def shoots(count, difficulty=None, **options):
    if difficulty is not None:
        options |= {"min_difficulty": difficulty, "max_difficulty": difficulty}
    return [PUZZLE.parse(task.instance) for task in make_tasks(PUZZLE.name, count, **options)]


@pytest.mark.parametrize(("difficulty", "scenes"), [(0, 3), (1, 16), (2, 60)])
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
