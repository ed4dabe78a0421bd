"""Chores played move by move."""

import json

import pytest
from hypothesis import assume, event, given
from hypothesis import strategies as st

from bimanual_chore_scheduling import PUZZLE, play
from bimanual_chore_scheduling.solvers import orderings
from certigym import Rng, Unproved, WrongInstance
from tests.packages.bimanual_chore_scheduling import oracle
from tests.support import make_tasks

LAUNDRY = {
    "stations": {"washer": 1},
    "tasks": [
        {"id": "load", "minutes": {"left": 2, "right": 4}, "stations": {"washer": 1}},
        {"id": "wash", "minutes": {"none": 10}, "stations": {"washer": 1}, "after": ["load"]},
        {"id": "wipe", "minutes": {"left": 5}},
    ],
    "optimum": 12,
}


def move(*rows):
    return json.dumps({"schedule": rows})


def laundry(**changes):
    return play(json.dumps(LAUNDRY | changes), max_turns=6)


def test_moves_merge_and_replace():
    episode = laundry()
    assert episode.step(move(["wipe", "left", 1], ["LOAD", "left", 0])).feedback.splitlines() == [
        "Placed: load left at 0, wipe left at 1.",
        "Left to place: wash.",
        "Broken rules:",
        "- At minute 1 the left arm is needed by load and wipe.",
        "Turns left: 5.",
    ]
    assert not episode.on_track()
    assert not episode.step(move(["wash", "none", 2])).done
    assert episode.step(move(["wipe", "left", 2])).reward == 1


def test_feedback_is_the_same_on_and_off_the_track():
    on, off = laundry(), laundry()
    told = [e.step(move(["wipe", "left", start])).feedback for e, start in ((on, 7), (off, 8))]
    assert (on.on_track(), off.on_track()) == (True, False)
    assert told[0].replace("at 7", "at 8") == told[1]


def test_a_whole_valid_schedule_is_final_and_graded_as_one_answer():
    rows = [["load", "right", 0], ["wash", "none", 4], ["wipe", "left", 0]]
    episode = laundry()
    episode.step(move(*rows[:2]))
    assert episode.step(move(rows[2])).done
    assert episode.grade == PUZZLE.grade(json.dumps(LAUNDRY), move(*rows))
    assert 0 < episode.reward < 1
    assert not episode.on_track()


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (move(), "places no task"),
        (move(["load", "left", 0], ["nap", "none", 0]), 'no task "nap"'),
        (move(["load", "left", 0], ["load", "left", 1]), "more than once"),
        (move(["load", "left", 0.5]), "start of load"),
    ],
)
def test_an_unreadable_move_changes_nothing(reply, reason):
    episode = laundry()
    assert reason in episode.step(reply).feedback
    assert episode.placed == {}


@pytest.mark.parametrize(
    "row", [["wash", "left", 2], ["wipe", "left", -1], ["wipe", "left", 10**29]]
)
def test_a_bad_label_or_start_is_off_the_track(row):
    episode = laundry()
    assert "Broken rules" in episode.step(move(row)).feedback
    assert not episode.on_track()


def test_on_track_never_guesses():
    with pytest.raises(Unproved):
        laundry().on_track(time_limit=1e-9)
    with pytest.raises(WrongInstance):
        laundry(optimum=40).on_track()


@pytest.mark.parametrize("kernel_tasks", [orderings.MAX_TASKS, 0], ids=["kernel", "cp-sat"])
@given(instance=oracle.tiny_instances(), data=st.data())
def test_on_track_agrees_with_exhaustive_search(kernel_tasks, instance, data):
    best = oracle.shortest(instance)
    assume(best)
    optimum = instance["optimum"] = oracle.replay(instance, best)
    rows = data.draw(st.lists(st.sampled_from(best), min_size=1, max_size=3, unique_by=tuple))
    name, _, start = rows.pop()
    labels = next(list(task["minutes"]) for task in instance["tasks"] if task["id"] == name)
    rows.append([name, data.draw(st.sampled_from(labels)), start + data.draw(st.integers(-1, 2))])

    episode = play(json.dumps(instance), max_turns=2)
    episode.step(move(*rows))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(orderings, "MAX_TASKS", kernel_tasks)
        found = episode.on_track()
    event(str(found))
    assert found == oracle.can_complete(instance, rows, optimum)


def test_identical_tasks_may_be_placed_in_either_order(monkeypatch):
    monkeypatch.setattr(orderings, "MAX_TASKS", 0)
    tasks = [{"id": name, "minutes": {"both": 3}} for name in "abc"]
    episode = play(json.dumps({"tasks": tasks, "optimum": 9}), max_turns=3)
    episode.step(move(["c", "both", 0], ["a", "both", 6]))
    assert episode.on_track()


def test_following_the_feedback_solves_only_small_households():
    def solved(difficulty):
        for task in make_tasks(
            PUZZLE.name, 20, min_difficulty=difficulty, max_difficulty=difficulty
        ):
            episode, rng = play(task.instance, max_turns=20), Rng(task.id)
            while not episode.done:
                episode.step(
                    PUZZLE.moves.probe(episode.instance, episode.placed, episode.progress, rng)
                )
            yield episode.grade.solved

    assert not any(solved(1))
    assert any(solved(-0.8))
