import json

import pytest

from certigym import WrongInstance
from spatio_temporal import PUZZLE, grade, solve
from spatio_temporal.events import Block, Transfer, replay
from tests.packages.spatio_temporal.worlds import agent, relay, world


def answer(agents, kind, /, **rest):
    return PUZZLE.parse(solve(json.dumps(world(agents, kind, **rest))).instance).answer


def holders(agents, packages, t=1):
    return [
        answer(agents, "carrier", packages=packages, package=f"package_{n}", t=t)
        for n in range(1, len(packages) + 1)
    ]


@pytest.mark.parametrize(
    ("move", "obstacles", "end"),
    [
        ("E", [], (4, 1)),
        ("N", [(1, 3)], (1, 2)),
        ("N", [(1, 2)], (1, 1)),
        ("SW", [], (0, 0)),
        ("SE", [], (2, 0)),
        ("NE", [(1, 2), (2, 1)], (4, 4)),
        ("stay", [], (1, 1)),
    ],
)
def test_an_agent_stops_before_the_first_cell_that_it_cannot_enter(move, obstacles, end):
    runner = [agent("A", (1, 1), move, speed=3)]
    assert answer(runner, "position", obstacles=obstacles, agent="A", t=1) == end


@pytest.mark.parametrize(("follower", "end"), [("a", (0, 0)), ("c", (1, 0))])
def test_a_cell_is_free_only_once_its_agent_has_moved(follower, end):
    agents = [agent("B", (1, 0), "E"), agent(follower, (0, 0), "E")]
    assert answer(agents, "position", agent=follower, t=1) == end


def test_the_far_edges_of_the_largest_grid_block():
    agents = [agent("A", (998, 998), "N E", speed=5), agent("B", (0, 0), "S W")]
    assert answer(agents, "distance", size=1000, agents=["A", "B"], t=2) == 1998


def test_a_pickup_needs_an_empty_hand_and_a_move_that_ends_on_the_package():
    assert holders([agent("A", (0, 0), "E")], [(1, 0)]) == ["A"]
    assert holders([agent("A", (0, 0), "E", speed=2)], [(1, 0)]) == ["no one"]
    assert holders([agent("A", (0, 0), "E")], [(1, 0), "A"]) == ["no one", "A"]
    assert holders([agent("A", (0, 0), "stay")], [(0, 0)], t=0) == ["no one"]
    assert holders([agent("A", (0, 0), "W")], [(0, 0)]) == ["A"]


def test_a_handoff_goes_to_the_first_agent_that_is_newly_adjacent():
    agents = [
        agent("A", (0, 1), "stay"),
        agent("B", (0, 0), "E"),
        agent("C", (2, 1), "stay"),
        agent("D", (2, 0), "stay"),
    ]
    assert holders(agents, ["B"]) == ["C"]


def test_a_package_moves_once_a_step_and_a_giver_may_then_receive():
    agents = [agent("A", (2, 0), "stay"), agent("B", (0, 0), "E"), agent("C", (4, 0), "W")]
    assert holders(agents, ["A", "B"]) == ["C", "A"]
    assert holders(agents, ["B"]) == ["A"]
    assert holders(agents, [(1, 0)]) == ["B"]


def test_being_adjacent_at_the_start_is_no_meeting():
    agents = [agent("A", (1, 0), "W E"), agent("B", (2, 0), "stay stay")]
    assert answer(agents, "meeting_time", agents=["A", "B"]) == 2
    agents = [agent("A", (1, 0), "W"), agent("B", (2, 0), "stay")]
    assert answer(agents, "meeting", agents=["A", "B"]) == "no"


def test_a_wrong_stored_answer_raises_and_solve_replaces_it():
    right = relay("carrier", package="package_1", t=2)
    planted = json.dumps(json.loads(right) | {"answer": "A"})
    for reply in r"\boxed{A}", r"\boxed{B}":
        with pytest.raises(WrongInstance, match="stored answer"):
            grade(planted, reply)
    assert solve(planted) == solve(right)


def test_a_world_cannot_be_edited_after_it_is_graded():
    instance = PUZZLE.parse(relay("position", agent="A", t=2))
    assert grade(instance, r"\boxed{(2, 1)}").solved
    for part, field in (instance.agents[0], "at"), (instance.question, "t"), (instance, "size"):
        with pytest.raises((AttributeError, ValueError), match=r"frozen|cannot assign"):
            setattr(part, field, 1)
    edited = instance.model_copy(update={"obstacles": ((2, 1),)})
    assert grade(edited, r"\boxed{(1, 0)}").solved
    assert grade(instance, r"\boxed{(2, 1)}").solved


def test_a_replay_lists_blocks_pickups_and_handoffs():
    agents = [agent("A", (0, 0), "S E E"), agent("B", (3, 0), "stay stay W")]
    instance = PUZZLE.parse(
        json.dumps(world(agents, "meeting", packages=[(1, 0)], agents=["A", "B"]))
    )
    run = replay(instance)
    assert run.blocks == [Block(1, "A", (0, -1)), Block(3, "B", (2, 0))]
    assert run.transfers == [
        Transfer(2, "package_1", None, "A"),
        Transfer(3, "package_1", "A", "B"),
    ]
    assert PUZZLE.traits(instance) == {
        "kind": "meeting",
        "blocks": 2,
        "handoffs": 1,
        "meeting answers that are yes": 1,
    }


def test_a_skeleton_drops_names_and_keeps_the_question():
    def skeleton(text):
        return PUZZLE.skeleton(PUZZLE.parse(text))

    text = relay("carrier", package="package_1", t=2)
    assert skeleton(text.replace('"C"', '"Zed"').replace("package_", "box_")) == skeleton(text)
    assert skeleton(relay("carrier", package="package_2", t=2)) != skeleton(text)
