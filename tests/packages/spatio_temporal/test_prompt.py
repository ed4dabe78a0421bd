import json

import pytest

from spatio_temporal import PUZZLE, grade
from spatio_temporal.model import KINDS
from tests.packages.spatio_temporal.worlds import agent, world
from tests.support import make_tasks, prompt_of

A, B = agent("A", (5, 5), "N"), agent("B", (2, 2), "E")
MARKS = {
    "edge": "off the grid",
    "obstacles": "obstacle",
    "collisions": "occupied by another",
    "speeds": "speed",
    "stays": '"stay" leaves',
    "adjacency": "adjacent when",
    "carrying": "at most one package",
    "pickups": "Pickups",
    "handoffs": "Handoffs",
}


@pytest.mark.parametrize(
    ("agents", "more", "rules"),
    [
        ([A], {}, ""),
        ([agent("A", (0, 5), "N")], {}, "edge"),
        ([agent("A", (5, 8), "S S")], {}, "edge"),
        ([agent("A", (5, 5), "stay")], {}, "stays"),
        ([agent("A", (5, 5), "N", speed=4)], {}, "speeds"),
        ([agent("A", (5, 5), "N", speed=5)], {}, "speeds edge"),
        ([A], {"obstacles": [(1, 1)]}, "obstacles"),
        ([A, B], {}, "collisions"),
        ([A], {"packages": ["A"]}, "carrying"),
        ([A], {"packages": [(1, 1)]}, "carrying pickups"),
        ([A, B], {"packages": ["A"]}, "collisions carrying handoffs adjacency"),
    ],
)
def test_a_prompt_has_the_rules_that_can_apply_and_no_others(agents, more, rules):
    instance = json.dumps(world(agents, "position", agent="A", t=1, **more))
    prompt = PUZZLE.prompt(PUZZLE.parse(instance))
    assert {rule for rule, mark in MARKS.items() if mark in prompt} == set(rules.split())


def test_a_meeting_question_says_what_adjacent_means():
    instance = json.dumps(world([A, B], "meeting", agents=["A", "B"]))
    assert MARKS["adjacency"] in PUZZLE.prompt(PUZZLE.parse(instance))


@pytest.mark.parametrize("kind", KINDS)
def test_the_format_example_never_wins(kind):
    for task in make_tasks(PUZZLE.name, 60, min_difficulty=-1, question_kinds=[kind]):
        assert "..." not in prompt_of(task)
        assert grade(task.instance, prompt_of(task)).reward == 0


def test_not_even_where_an_agent_has_the_examples_name():
    agents = [agent("z", (0, 0), "N"), agent("ZZ", (5, 5), "N")]
    instance = json.dumps(world(agents, "carrier", packages=["z"], package="package_1", t=1))
    assert grade(instance, PUZZLE.prompt(PUZZLE.parse(instance))).reward == 0
