import json
import random
import re

import pytest

from certigym import BadInput
from spatio_temporal import explain, grade
from tests.packages.spatio_temporal import oracle
from tests.packages.spatio_temporal.step_checker import FalseStep, check
from tests.packages.spatio_temporal.worlds import relay
from tests.support import make_tasks


def worked(count, low, high, **options):
    tasks = make_tasks("spatio-temporal", count, min_difficulty=low, max_difficulty=high, **options)
    return [(json.loads(task.instance), explain(task.instance)) for task in tasks]


@pytest.mark.parametrize(("count", "low", "high"), [(100, -1, 0), (150, 0, 1), (12, 1, 2)])
def test_every_statement_is_true(count, low, high):
    for world, text in worked(count, low, high):
        check(world, text)


def test_also_in_crowded_worlds_of_a_users_own():
    rng = random.Random(1)
    for _ in range(40):
        for world in oracle.with_questions(oracle.crowded_world(rng), rng):
            check(world, explain(json.dumps(world)))


def test_a_search_for_lost_moves_is_true_and_sometimes_backtracks():
    traces = worked(60, -1, 1, question_kinds=["lost_moves"])
    backtracks = [check(world, text) for world, text in traces]
    assert min(backtracks) == 0 < max(backtracks)
    assert {"Guess a whole route" in text for _, text in traces} == {True, False}


def test_a_search_does_not_depend_on_the_planted_moves():
    def trace(moves):
        agents = [{"id": "A", "at": [0, 0], "moves": moves}]
        question = {"kind": "lost_moves", "agent": "A"}
        return explain(json.dumps({"size": 5, "agents": agents, "question": question}))

    assert trace(["N", "E", "E"]) == trace(["E", "stay", "NE"])


SWAPS = {
    "not adjacent": "adjacent",
    ": adjacent": ": not adjacent",
    "an obstacle": "off the grid",
    "taken by A": "taken by B",
    "with A": "with B",
    "empty-handed B": "empty-handed A",
    " NE": " SW",
}


def falsified(line):
    for digit in re.finditer(r"\d", line):
        yield f"{line[: digit.start()]}{(int(digit[0]) + 1) % 10}{line[digit.end() :]}"
    yield from (line.replace(old, new, 1) for old, new in SWAPS.items() if old in line)


def test_a_planted_false_step_is_caught():
    rng, planted = random.Random(2), 0
    for world, text in worked(24, 0, 0.6) + worked(4, 0, 0.2, question_kinds=["lost_moves"]):
        lines = text.split("\n")
        for n in rng.sample(range(len(lines)), 8):
            # Leaving out a line is a fault too, unless it only comments on the search.
            dropped = [] if lines[n].startswith(("Dead", "Back")) else [[]]
            for false in [[each] for each in falsified(lines[n])][:4] + dropped:
                planted += 1
                with pytest.raises(FalseStep):
                    check(world, "\n".join(lines[:n] + false + lines[n + 1 :]))
    assert planted > 500


def test_the_foot_of_the_ramp_is_short_and_the_wording_varies():
    texts = [text for _, text in worked(40, -1, -1)]
    assert max(map(len, texts)) <= 130
    assert len({re.sub(r"\(.*?\)|\b[NESW]+\b", "", text) for text in texts}) >= 10


def test_the_reasoning_holds_no_answer():
    instance = relay("carrier", package="package_1", t=2)
    reasoning, _, _ = explain(instance).rpartition("\n")
    assert "A is newly adjacent to empty-handed B, and hands it package_1." in reasoning
    assert grade(instance, reasoning).status == "unreadable"


@pytest.mark.parametrize("kinds", [["lost_moves"], ["meeting"]])
def test_what_is_too_hard_to_explain_is_refused_by_name(kinds):
    with pytest.raises(BadInput, match=r"too hard to explain.*max_difficulty"):
        worked(4, 3, 3, question_kinds=kinds)
