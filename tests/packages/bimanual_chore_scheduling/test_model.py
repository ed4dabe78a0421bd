"""Malformed chores are refused by field."""

import json

import pytest

from bimanual_chore_scheduling import PUZZLE, Chores
from bimanual_chore_scheduling.model import MAX_TASKS, Chore, in_order
from certigym.errors import BadInput

A = {"id": "a", "minutes": {"left": 1}}
B = A | {"id": "b"}


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"tasks": []}, "field tasks"),
        ({"tasks": [A | {"id": f"t{i}"} for i in range(MAX_TASKS + 1)]}, "field tasks"),
        ({"tasks": [A, A | {"id": "A"}]}, "tasks.id"),
        ({"tasks": [A | {"minutes": {}}]}, "tasks.0.minutes"),
        ({"tasks": [A | {"minutes": {"left": 1, "both": 1}}]}, "tasks.0.minutes"),
        ({"tasks": [A | {"minutes": {"foot": 1}}]}, "tasks.0.minutes"),
        ({"tasks": [A | {"minutes": {"left": 0}}]}, "tasks.0.minutes"),
        ({"tasks": [A | {"minutes": {"left": 1.5}}]}, "tasks.0.minutes"),
        ({"tasks": [A | {"minutes": {"left": True}}]}, "tasks.0.minutes"),
        ({"tasks": [A | {"before": ["b"]}, B]}, "tasks.0.before"),
        ({"tasks": [A | {"stations": {"oven": 1}}]}, "tasks.0.stations: there is no station"),
        ({"tasks": [A | {"stations": {"oven": 2}}], "stations": {"oven": 1}}, "capacity is 1"),
        ({"tasks": [A, B | {"after": ["c"]}]}, "tasks.1.after: there is no task 'c'"),
        ({"tasks": [A | {"after": ["a"]}]}, "tasks.after: a cycle"),
        ({"tasks": [A | {"after": ["b"]}, B | {"after": ["a"]}]}, "tasks.after: a cycle"),
        ({"tasks": [A, B | {"after": ["a"] * 20_001}]}, "tasks.after: at most"),
        ({"tasks": [A], "stations": {"oven": 0}}, "stations.oven"),
        ({"tasks": [A], "start_cap": -1}, "start_cap"),
        ({"tasks": [A], "decay": 0}, "decay"),
        ({"tasks": [A], "decay": float("nan")}, "decay"),
        ({"tasks": [A], "optimum": 0}, "optimum"),
    ],
)
def test_malformed_chores_are_refused_by_field(fields, named):
    with pytest.raises(BadInput, match=named):
        PUZZLE.parse(json.dumps(fields))


def test_tasks_built_in_python_are_checked_too():
    with pytest.raises(ValueError, match="minutes"):
        Chores(tasks=[Chore("a", {"left": -3})])


def test_urgency_yields_to_precedence():
    tasks = [
        Chore("c", {"none": 1}, after=("a",)),
        Chore("a", {"none": 1}),
        Chore("b", {"none": 1}),
    ]
    assert [task.id for task in in_order(Chores(tasks=tasks).tasks)] == ["a", "c", "b"]
    assert [task.id for task in in_order(tasks, {"a": 1, "b": 2, "c": 3})] == ["b", "a", "c"]
