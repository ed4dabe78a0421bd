"""Every line of a worked solution is true, and a false one is caught."""

import json
import re
from functools import cache

import pytest
from hypothesis import assume, given

from bimanual_chore_scheduling import PUZZLE, explain, grade
from bimanual_chore_scheduling.solvers import orderings
from certigym.errors import BadInput, WrongInstance
from tests.packages.bimanual_chore_scheduling import oracle, step_checker
from tests.support import make_tasks


@cache
def worked(count, low, high):
    tasks = make_tasks(PUZZLE.name, count, min_difficulty=low, max_difficulty=high)
    return [(json.loads(task.instance), explain(task.instance)) for task in tasks]


def test_every_step_is_true_and_some_guesses_are_wrong():
    solutions = worked(60, -1, 1) + worked(3, 1.5, 2)
    undone = [step_checker.check(instance, text) for instance, text in solutions]
    assert 0 < sum(map(bool, undone)) < len(undone)
    for instance, text in solutions:
        assert grade(json.dumps(instance), text).reward == 1
        assert text.count("{") == 1


@given(oracle.tiny_instances(max_tasks=6))
def test_anyones_chores_are_explained_truly(instance):
    instance = json.loads(re.sub(r"(task|station) (\d)", r"\1_\2", json.dumps(instance)))
    best = oracle.shortest(instance)
    assume(best)
    text = explain(json.dumps(instance))
    step_checker.check(instance, text)
    rows = json.loads(text.splitlines()[-1])["schedule"]
    assert oracle.replay(instance, rows) == oracle.replay(instance, best)


def example():
    """One with a load, a wait at a station and an undo."""
    parts = ("At least", "misses my aim", "free")
    return next(one for one in worked(60, -1, 1) if all(part in one[1] for part in parts))


def test_any_number_that_is_off_by_one_is_caught():
    instance, text = example()
    numbers = list(re.finditer(r"\d+", text.rpartition("\n")[0]))
    assert len(numbers) > 30
    for number in numbers:
        planted = f"{text[: number.start()]}{int(number[0]) + 1}{text[number.end() :]}"
        with pytest.raises(AssertionError):
            step_checker.check(instance, planted)


@pytest.mark.parametrize(
    ("pattern", "false"),
    [
        (r"(frees?) the [\w ]+\.", r"\1 the vacuum."),
        (r"But then .*\n", ""),
        (r"\bleft(?=[,)])", "right"),
    ],
    ids=["wrong wait", "no undo", "wrong arm"],
)
def test_a_false_step_is_caught(pattern, false):
    instance, text = example()
    planted = re.sub(pattern, false, text, count=1)
    assert planted != text
    with pytest.raises((AssertionError, KeyError)):
        step_checker.check(instance, planted)


def test_an_unflagged_guess_is_caught():
    for instance, text in worked(60, -1, 1)[:15]:
        for mark in re.finditer("Guess: ", text):
            with pytest.raises(AssertionError, match="must say that it guesses"):
                step_checker.check(instance, text[: mark.start()] + text[mark.end() :])


def test_an_aim_that_moves_in_silence_is_caught():
    instance, text = next(one for one in worked(60, -1, 1) if "aim for" in one[1])
    with pytest.raises(AssertionError, match="misses the aim must say so"):
        step_checker.check(instance, re.sub(r"But then .*aim for.*\n", "", text))


def test_some_marked_guesses_are_undone():
    assert any(re.search(r"Guess: .*\n.*misses my aim", text) for _, text in worked(60, -1, 1))


def test_optimality_is_claimed_only_at_the_bound():
    instance, text = worked(3, 1.5, 2)[0]
    *reasoning, closing, answer = text.splitlines()
    assert "over the bound" in closing
    claim = f"It ends at {instance['optimum']}, the bound, so it is shortest."
    with pytest.raises(AssertionError):
        step_checker.check(instance, "\n".join([*reasoning, claim, answer]))


def test_the_foot_of_the_ramp_is_short_varied_and_proved():
    texts = [text for _, text in worked(20, -1, -1)]
    assert max(map(len, texts)) < 350
    assert len({text.splitlines()[0] for text in texts}) > 1
    assert not any("Guess" in text or "over the bound" in text for text in texts)


def test_the_text_does_not_depend_on_the_solver(monkeypatch):
    solutions = worked(60, -1, 1)[:8]
    monkeypatch.setattr(orderings, "MAX_TASKS", 0)
    assert [explain(json.dumps(instance)) for instance, _ in solutions] == [t for _, t in solutions]


@pytest.mark.parametrize("error", [-1, 30])
def test_a_wrong_optimum_is_never_explained(error):
    instance, _ = example()
    with pytest.raises(WrongInstance):
        explain(json.dumps(instance | {"optimum": instance["optimum"] + error}))


def test_chores_too_long_to_explain_are_refused():
    names = [f"{'long_' * 30}{number}" for number in range(300)]
    tasks = [{"id": name, "minutes": {"none": 1}} for name in names]
    with pytest.raises(BadInput, match="too hard to explain"):
        explain(json.dumps({"tasks": tasks}))
