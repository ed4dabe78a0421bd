import json
import random
from pathlib import Path

import pytest

from certigym.puzzle import cpsat
from certigym.puzzle.validation import validate
from certigym.puzzle.verdict import CrossCheck
from certigym.tasks import registry
from spatio_temporal.constraints import Encoding
from spatio_temporal.crosscheck import cross_check
from spatio_temporal.model import SIMULATION_KINDS, World
from tests.packages.spatio_temporal import oracle
from tests.support import make_tasks

PROVED = CrossCheck("agreed", refutations=1)


def checked(world, answer, time_limit=60):
    return cross_check(
        World.model_validate_json(json.dumps(world | {"answer": answer})), time_limit
    )


def crowded(seed):
    rng = random.Random(seed)
    worlds = oracle.with_questions(oracle.crowded_world(rng), rng)
    return {world["question"]["kind"]: world for world in worlds}


def world_of(agents, question, *, obstacles=(), carriers="", ground=()):
    """A 5x5 world. Each agent is (cell, moves) or (cell, moves, speed); packages are p1, p2..."""
    places = [{"carrier": name} for name in carriers] + [{"at": cell} for cell in ground]
    return {
        "size": 5,
        "obstacles": obstacles,
        "agents": [
            {"id": name, "at": at, "moves": moves.split(), "speed": speed[0] if speed else 1}
            for name, (at, moves, *speed) in agents.items()
        ],
        "packages": [{"id": f"p{n}", **place} for n, place in enumerate(places, 1)],
        "question": question,
    }


def position(agent, t=1):
    return {"kind": "position", "agent": agent, "t": t}


def carrier(package, t=1):
    return {"kind": "carrier", "package": package, "t": t}


MEETING_TIME = {"kind": "meeting_time", "agents": ["A", "B"]}
RULE_CASES = {
    "the top edge does not wrap": (world_of({"A": ((1, 3), "N", 3)}, position("A")), [1, 4]),
    "a diagonal does not slide along an edge": (
        world_of({"A": ((1, 1), "SE", 3)}, position("A")),
        [2, 0],
    ),
    "a fast agent does not jump an obstacle": (
        world_of({"A": ((0, 0), "E", 3)}, position("A"), obstacles=[(2, 0)]),
        [1, 0],
    ),
    "a diagonal passes between obstacles": (
        world_of({"A": ((0, 0), "NE")}, position("A"), obstacles=[(1, 0), (0, 1)]),
        [1, 1],
    ),
    "a later agent blocks from where it was": (
        world_of({"B": ((1, 0), "E"), "A": ((0, 0), "E")}, position("A")),
        [0, 0],
    ),
    "an earlier agent has made way": (
        world_of({"A": ((1, 0), "E"), "B": ((0, 0), "E")}, position("B")),
        [1, 0],
    ),
    "passing over a package does not take it": (
        world_of({"A": ((0, 0), "E", 2)}, carrier("p1"), ground=[(1, 0)]),
        "no one",
    ),
    "nothing is picked up at the start": (
        world_of({"A": ((0, 0), "stay")}, carrier("p1", t=0), ground=[(0, 0)]),
        "no one",
    ),
    "staying on a package takes it": (
        world_of({"A": ((0, 0), "stay")}, carrier("p1"), ground=[(0, 0)]),
        "A",
    ),
    "full hands take nothing": (
        world_of({"A": ((0, 0), "E")}, carrier("p2"), carriers="A", ground=[(1, 0)]),
        "no one",
    ),
    "a package is not handed on in the step of its pickup": (
        world_of({"A": ((0, 0), "E"), "B": ((2, 0), "stay")}, carrier("p1"), ground=[(1, 0)]),
        "A",
    ),
    "a pickup fills the hands before any handoff": (
        world_of(
            {"A": ((2, 0), "stay"), "B": ((0, 0), "E")},
            carrier("p1"),
            carriers="A",
            ground=[(1, 0)],
        ),
        "A",
    ),
    "agents that were adjacent already hand nothing over": (
        world_of({"A": ((0, 0), "N"), "B": ((1, 0), "stay")}, carrier("p1"), carriers="A"),
        "A",
    ),
    "the alphabetically first receives, and does not pass it on": (
        world_of(
            {"C": ((2, 0), "stay"), "B": ((3, 1), "W"), "A": ((0, 0), "E")},
            carrier("p1"),
            carriers="A",
        ),
        "B",
    ),
    "an agent that has just given may receive": (
        world_of(
            {"A": ((2, 0), "N"), "B": ((1, 2), "stay"), "C": ((3, 2), "stay")},
            carrier("p2"),
            carriers="AB",
        ),
        "A",
    ),
    "an agent that has yet to give may not receive": (
        world_of(
            {"B": ((2, 0), "N"), "A": ((1, 2), "stay"), "C": ((3, 2), "stay")},
            carrier("p1"),
            carriers="AB",
        ),
        "A",
    ),
    "adjacency at the start is no meeting": (
        world_of({"A": ((1, 0), "W E"), "B": ((2, 1), "stay stay")}, MEETING_TIME),
        2,
    ),
    "the top of one column does not touch the foot of the next": (
        world_of({"A": ((0, 4), "stay"), "B": ((1, 0), "stay")}, MEETING_TIME),
        "never",
    ),
}


@pytest.mark.parametrize(("world", "answer"), RULE_CASES.values(), ids=RULE_CASES)
def test_each_rule(world, answer):
    assert checked(world, answer) == PROVED
    assert oracle.answer(world) == answer


@pytest.mark.parametrize("kind", SIMULATION_KINDS)
def test_agrees_with_the_replay_on_crowded_worlds(kind):
    for seed in range(15):
        world = crowded(seed)[kind]
        assert checked(world, oracle.answer(world)) == PROVED, world


@pytest.mark.parametrize("kind", SIMULATION_KINDS)
def test_a_planted_wrong_answer_is_caught(kind):
    for seed in range(3):
        world = crowded(seed)[kind]
        for wrong in oracle.near_misses(world):
            found = checked(world, wrong)
            assert (found.outcome, found.refutations) == ("disagreed", 0)
            assert found.detail.startswith("CP-SAT answers")


def test_without_a_stored_answer_uniqueness_alone_is_proved():
    assert checked(crowded(0)["carrier"], None) == PROVED


def test_rules_that_leave_the_answer_open_are_caught(monkeypatch):
    monkeypatch.setattr(Encoding, "adjacent", lambda rules, *_: rules.model.new_bool_var(""))
    found = checked(world_of({"A": ((0, 0), "N"), "B": ((4, 4), "S")}, MEETING_TIME), None)
    assert found.outcome == "disagreed"
    assert "admit both" in found.detail


def test_no_time_is_unchecked():
    assert checked(crowded(0)["carrier"], None, time_limit=0).outcome == "unchecked"


def test_a_refutation_that_runs_out_of_time_is_unchecked(monkeypatch):
    search, limits = cpsat.search, iter([60, 0])
    monkeypatch.setattr(cpsat, "search", lambda model, _, **kw: search(model, next(limits), **kw))
    found = checked(crowded(0)["carrier"], None)
    assert (found.outcome, found.refutations) == ("unchecked", 0)
    assert "refuted" in found.detail


def test_a_world_too_large_to_model_is_unchecked():
    agents = {f"A{x}{y}": ((x, y), "N " * 1000, 3) for x in range(5) for y in range(5)}
    found = checked(world_of(agents, position("A00", t=1000)), None)
    assert found.outcome == "unchecked"
    assert "too large" in found.detail


@pytest.mark.parametrize(("count", "low", "high"), [(20, -1, 0), (20, 0, 1), (1, 1.5, 1.5)])
def test_generated_tasks_validate(count, low, high):
    for task in make_tasks("spatio-temporal", count, min_difficulty=low, max_difficulty=high):
        assert validate(registry.puzzle(task.env), task.instance) == PROVED, task.id


@pytest.mark.parametrize(
    "file", ["false_infeasible.json", "aborts_old_propagator.json", "aborts_small_domains.json"]
)
def test_a_world_that_has_tripped_cp_sat_agrees(file):
    world = Path(__file__).with_name(file).read_text()
    assert validate(registry.puzzle("spatio-temporal"), world).outcome == "agreed"
