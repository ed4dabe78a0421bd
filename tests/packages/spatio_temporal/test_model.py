import json

import pytest

from certigym import BadInput
from spatio_temporal import PUZZLE, solve
from tests.packages.spatio_temporal.worlds import agent, relay

GOOD = json.loads(relay("carrier", package="package_1", t=2))
A = agent("A", (0, 0), "E E")


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"size": 1001}, "size"),
        ({"obstacles": [(0, 10)]}, "obstacles.*off the"),
        ({"obstacles": [(0, 0)]}, "agents.at.*taken"),
        ({"obstacles": [(5, 0)]}, "packages.at.*taken"),
        ({"agents": [A, agent("B", (0, 0), "E E")]}, "agents.at.*taken"),
        ({"agents": [A, agent("B", (-1, 0), "E E")]}, "agents.at.*off the"),
        ({"agents": [A, agent("a", (1, 1), "E E")]}, "agents.id"),
        ({"agents": [A, agent("Nobody", (1, 1), "E E")]}, "agents.id"),
        ({"agents": [A, agent("B}", (1, 1), "E E")]}, "agents.1.id"),
        ({"agents": [A, agent("B", (1, 1), "E")]}, "agents.moves"),
        ({"agents": [agent("A", (0, 0), "E up")]}, "agents.0.moves.1"),
        ({"agents": [agent("A", (0, 0), "E E", speed=0)]}, "agents.0.speed"),
        ({"agents": [A | {"colour": "red"}]}, "colour"),
        ({"agents": [agent(n, (i, 0), "E " * 1000, 99) for i, n in enumerate("ABC")]}, "speeds"),
        ({"packages": [{"id": "package_1"}]}, "exactly one"),
        ({"packages": [{"id": "package_1", "carrier": "A", "at": (0, 0)}]}, "exactly one"),
        ({"packages": [{"id": "package_1", "carrier": "Z"}]}, "packages.carrier"),
        ({"packages": [{"id": name, "carrier": "A"} for name in "pq"]}, "packages.carrier"),
        ({"packages": [{"id": name, "at": (1, 1)} for name in "pq"]}, "packages.at"),
        ({"packages": []}, "question.package"),
        ({"question": {"kind": "colour"}}, "question.kind"),
        ({"question": {"kind": "position", "agent": "A"}}, "question.t"),
        ({"question": {"kind": "position", "agent": "A", "t": 3}}, "question.t"),
        ({"question": {"kind": "position", "agent": "Z", "t": 1}}, "question.agent"),
        ({"question": {"kind": "meeting", "agents": ["A", "B"], "t": 1}}, "question.t"),
        ({"question": {"kind": "meeting", "agents": ["A", "A"]}}, "question.agents"),
        ({"answer": True}, "answer"),
    ],
)
def test_a_bad_world_is_refused_by_field(change, named):
    with pytest.raises(BadInput, match=named):
        solve(json.dumps(GOOD | change))


def test_empty_lists_and_the_speed_may_be_left_out():
    bare = {
        "env": "spatio-temporal",
        "size": 1,
        "agents": [{"id": "A", "at": [0, 0]}],
        "question": {"kind": "position", "agent": "A", "t": 0},
    }
    assert solve(json.dumps(bare)).reply == r"\boxed{(0, 0)}"


def test_the_prompt_holds_the_whole_world_and_not_its_answer():
    instance = PUZZLE.parse(json.dumps(GOOD | {"agents": GOOD["agents"][::-1]}))
    prompt = PUZZLE.prompt(instance)
    for line in (
        "Obstacles: (3, 2)",
        "- B at (5, 2), speed 2",
        "- package_1 held by A",
        "- package_2 on the ground at (5, 0)",
        "- t=2: A NE, B SW, C W",
        "Question: Who holds package_1 at the end of step t=2?",
    ):
        assert line in prompt.splitlines()
    assert PUZZLE.prompt(PUZZLE.parse(solve(instance).instance)) == prompt
