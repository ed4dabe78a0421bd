import json
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from certigym import BadInput, Rng, Unproved
from shoot_scheduling import PUZZLE, load_dataset, play
from tests.packages.shoot_scheduling import oracle
from tests.packages.shoot_scheduling.samples import any_shoots, shoots
from tests.packages.shoot_scheduling.test_checker import PLAN, SHOOT


def test_feedback_says_what_is_placed_left_and_broken():
    episode = play(json.dumps(SHOOT), max_turns=5)
    assert episode.step('{"Open": "D2", "Storm": "D2"}').feedback == (
        "Placed: Open, Storm on D2.\nLeft to place: Chase and End.\nBroken rules:\n"
        "- The pier set is used by Open and Storm, both on D2.\nTurns left: 4."
    )
    assert not episode.on_track()
    assert "No rule is broken" in episode.step('{"storm": 1}').feedback
    assert episode.on_track()
    assert episode.step(json.dumps(PLAN)).reward == 1


def test_feedback_does_not_tell_a_dead_end():
    live, dead = (play(json.dumps(SHOOT), max_turns=5) for _ in range(2))
    feedback = live.step('{"Storm": 1}').feedback, dead.step('{"Storm": 2}').feedback
    assert (live.on_track(), dead.on_track()) == (True, False)
    assert feedback[0] == feedback[1].replace("D2", "D1")


@pytest.mark.parametrize("move", ['{"Open": 2, "Extra": 1}', '{"impossible": ["Open"]}', "{}"])
def test_a_move_that_cannot_be_taken_changes_nothing(move):
    episode = play(json.dumps(SHOOT), max_turns=5)
    assert "could not be read" in episode.step(move).feedback
    assert episode.placed == {}


@pytest.mark.parametrize("day", [0, -3, 10**20])
def test_a_day_outside_the_shoot_is_a_broken_rule(day):
    episode = play(json.dumps(SHOOT), max_turns=5)
    assert "the shoot runs from D1 to D3" in episode.step(json.dumps({"End": day})).feedback
    assert not episode.on_track()


@given(any_shoots(), st.randoms(use_true_random=True))
def test_on_track_agrees_with_exhaustive_search(shoot, rng):
    stale = {scene["id"]: 1 for scene in shoot["scenes"]}
    episode, placed = play(json.dumps(shoot | {"solution": stale}), max_turns=5), {}
    while not episode.done:
        assert episode.on_track() == oracle.has_plan(shoot, placed)
        move = {rng.choice(shoot["scenes"])["id"]: rng.randint(1, shoot["days"])}
        placed |= move
        episode.step(json.dumps(move))


def test_on_track_agrees_with_exhaustive_search_on_generated_shoots():
    rng, verdicts = Rng("moves"), []
    for shoot in shoots(60, max_difficulty=0.5):
        scenes = rng.sample(shoot.solution, 2)
        move = {scene: rng.between(1, shoot.days) for scene in scenes}
        episode = play(shoot, max_turns=5)
        episode.step(json.dumps(move))
        verdicts.append(episode.on_track())
        assert verdicts[-1] == oracle.has_plan(json.loads(shoot.to_json()), move)
    assert set(verdicts) == {True, False}


def test_on_track_says_when_it_runs_out_of_time():
    [shoot] = shoots(1, 3)
    assert play(shoot, max_turns=5).on_track(time_limit=0.01)
    with pytest.raises(Unproved):
        play(shoot.model_copy(update={"solution": None}), max_turns=5).on_track(time_limit=0.01)


def test_probing_wins_small_shoots_and_rarely_large_ones():
    def probed(shoot, rng):
        episode = play(shoot, max_turns=20)
        while not episode.done:
            episode.step(PUZZLE.moves.probe(shoot, episode.placed, episode.progress, rng))
        return episode.reward

    rng = Rng("probe")
    assert fmean(probed(shoot, rng) for shoot in shoots(100, 1)) <= 0.05
    assert fmean(probed(shoot, rng) for shoot in shoots(20, -1)) > 0.9
    assert fmean(probed(shoot, rng) for shoot in shoots(200)) > 0.33


def test_moves_refuse_impossible_shoots_of_either_kind():
    with pytest.raises(BadInput, match="max_turns cannot go with impossible"):
        load_dataset(1, impossible=0.1, max_turns=5)
    with pytest.raises(BadInput, match=r"max_turns .* conflict_cap"):
        play(json.dumps(SHOOT | {"conflict_cap": 2}), max_turns=5)
