import json

import pytest

import certigym
import shoot_scheduling
from certigym import BadInput, Step
from tests.support import make_tasks

SCENES = [{"id": name, "set": "loft"} for name in "ABC"]
SHOOT = json.dumps({"env": "shoot-scheduling", "days": 3, "scenes": SCENES})
RIGHT, CLASH = '{"A": 1, "B": 2, "C": 3}', '{"A": 1, "B": 1, "C": 3}'


def test_one_reply_ends_an_episode_by_default():
    episode = shoot_scheduling.play(SHOOT)
    assert episode.grade is None
    assert episode.step(CLASH) == Step(None, True, 0.0)
    assert episode.grade == shoot_scheduling.grade(SHOOT, CLASH)
    with pytest.raises(BadInput, match="is done"):
        episode.step(RIGHT)


def test_each_repair_is_told_the_violations_and_costs_a_tenth():
    episode = shoot_scheduling.play(SHOOT, max_attempts=3)
    assert "cut off" in episode.step(RIGHT, cut_off=True).feedback
    assert "A and B" in episode.step(CLASH).feedback
    assert episode.step(RIGHT) == Step(None, True, pytest.approx(0.81))
    assert episode.grade.reward == 1


def test_finishing_early_grades_the_last_whole_answer():
    episode = shoot_scheduling.play(SHOOT, max_attempts=3)
    episode.step(CLASH)
    assert episode.finish().status == "wrong"
    assert episode.done


def test_moves_are_merged_and_replaced_without_a_discount():
    episode = shoot_scheduling.play(SHOOT, max_turns=5)
    assert "Left to place: B and C." in episode.step('{"A": 1}').feedback
    assert "nothing has changed" in episode.step('{"B": 2}', cut_off=True).feedback
    clash = episode.step('{"B": 1, "C": 3}')
    assert (clash.done, episode.on_track(), "A and B" in clash.feedback) == (False, False, True)
    assert episode.step('<think>{"C": 1}</think>{"A": 2}') == Step(None, True, 1.0)


@pytest.mark.parametrize(("move", "status"), [('{"A": 1}', "wrong"), ("Hmm.", "unreadable")])
def test_an_episode_that_runs_out_of_turns_unfinished_earns_nothing(move, status):
    episode = shoot_scheduling.play(SHOOT, max_turns=2)
    episode.step(move)
    assert episode.step(move) == Step(None, True, 0.0)
    assert episode.grade.status == status


def test_a_mix_gives_one_reply_to_a_puzzle_that_allows_no_more():
    [task] = make_tasks("spatio-temporal", 1)
    assert certigym.play(task.instance, max_attempts=3).step("").done
    assert certigym.play(task.instance, max_turns=3).step("").done
    with pytest.raises(BadInput, match="unknown option rewrad"):
        certigym.play(task.instance, rewrad="binary")


def test_a_name_that_no_reply_could_hold_is_refused_by_its_cause():
    shoot = '{"env": "shoot-scheduling", "days": 1, "scenes": [{"id": "<think>", "set": "a"}]}'
    with pytest.raises(certigym.BadInput, match="a name holds <think>"):
        certigym.solve(shoot)


@pytest.mark.parametrize("name", ["a</s>", "a\uff02b"])
def test_a_name_that_reading_would_change_is_refused_by_its_cause(name):
    shoot = {"env": "shoot-scheduling", "days": 1, "scenes": [{"id": name, "set": "a"}]}
    with pytest.raises(certigym.BadInput, match="control token or a full-width character"):
        certigym.solve(json.dumps(shoot))
