import json

import pytest

from certigym import BadInput, Unproved, Unsolvable
from shoot_scheduling import grade, solve
from tests.support import make_tasks

SHOOT = {
    "days": 3,
    "scenes": [
        {"id": "Open", "set": "pier", "cast": ["Ana", "Bo"]},
        {"id": "Chase", "set": "barn", "cast": ["Cy"]},
        {"id": "Storm", "set": "pier"},
        {"id": "End", "set": "loft", "cast": ["Bo"]},
    ],
    "unavailable": {"Ana": [1]},
    "precedence": [["Open", "Chase"]],
}
PLAN = {"Open": 2, "Chase": 3, "Storm": 1, "End": 1}


def verdict(plan, **changes):
    return grade(json.dumps(SHOOT | changes), json.dumps(plan))


@pytest.mark.parametrize("day", [2, 2.0, "2", "D2", "d2", "Day 2", " day2 "])
def test_spellings_of_a_day(day):
    assert verdict({" OPEN ": day, "chase": 3, "Storm": 1, "End": 1}).reward == 1


@pytest.mark.parametrize("day", [True, 2.5, None, [2], "D2 or D3", "D2.5", "Tuesday"])
def test_other_values_are_unreadable(day):
    assert verdict(PLAN | {"Open": day}).status == "unreadable"


@pytest.mark.parametrize(
    ("plan", "kind", "subjects"),
    [
        (PLAN | {"Storm": 2}, "set_clash", ("Open", "Storm")),
        (PLAN | {"End": 2}, "actor_clash", ("Open", "End")),
        (PLAN | {"Open": 1, "Storm": 2, "End": 2}, "day_off", ("Open",)),
        (PLAN | {"Chase": 2}, "precedence", ("Open", "Chase")),
        (PLAN | {"End": 0}, "no_such_day", ("End",)),
        (PLAN | {"End": 4}, "no_such_day", ("End",)),
        (PLAN | {"extra": 1}, "unknown_scene", ("extra",)),
        ({"Open": 2, "Chase": 3, "Storm": 1}, "missing_scene", ("End",)),
    ],
)
def test_each_rule_has_its_violation(plan, kind, subjects):
    found = verdict(plan)
    assert (found.reward, found.status) == (0, "wrong")
    assert [(violation.kind, violation.subjects) for violation in found.violations] == [
        (kind, subjects)
    ]


def test_a_stored_solution_is_never_trusted():
    wrong = dict.fromkeys(PLAN, 1)
    assert not verdict(wrong, solution=wrong).solved
    assert verdict(PLAN, solution=wrong).solved
    assert json.loads(solve(json.dumps(SHOOT | {"solution": wrong})).instance)["solution"] != wrong


def test_solve_tells_no_plan_from_no_time():
    with pytest.raises(Unsolvable):
        solve(json.dumps(SHOOT | {"days": 2}))
    large = json.loads(make_tasks("shoot-scheduling", 1, scenes=200)[0].instance)
    with pytest.raises(Unproved):
        solve(json.dumps(large | {"solution": None}), time_limit=0.01)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"unavailable": {"Ana": [4]}}, "unavailable.Ana"),
        ({"unavailable": {"ana": [1]}}, "letter case"),
        ({"unavailable": {"Zo\u00eb": [1], "Zoe\u0308": [2]}}, "letter case or form"),
        ({"precedence": [["Open", "Gone"]]}, "Gone"),
        ({"scenes": [{"id": "A", "set": "x"}, {"id": "a", "set": "y"}]}, "scenes.id"),
        ({"scenes": [{"id": "A", "set": "x", "crew": []}]}, "scenes.0.crew"),
        ({"days": 10**6}, "days"),
    ],
)
def test_a_malformed_shoot_is_refused_by_field(changes, cause):
    with pytest.raises(BadInput, match=cause):
        verdict(PLAN, **changes)
