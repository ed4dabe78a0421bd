import json
import math

import pytest
from hypothesis import event, given
from hypothesis import strategies as st

from bimanual_chore_scheduling import grade, solve
from bimanual_chore_scheduling.model import Chores
from bimanual_chore_scheduling.solvers import exact, intervals, milp, orderings, sat
from certigym.errors import Unsolvable
from tests.packages.bimanual_chore_scheduling import oracle

TIME_LIMIT = 60
EDITS = ["nothing", "earlier", "later", "move", "label", "swap", "cap"]


def parse(instance):
    return Chores.model_validate_json(json.dumps(instance))


def reply(rows):
    return json.dumps({"schedule": rows})


def replayed(instance, schedule):
    assert sorted(schedule) == sorted(task["id"] for task in instance["tasks"])
    return oracle.replay(instance, [[name, *placed] for name, placed in schedule.items()])


@st.composite
def answered_instances(draw):
    """An instance with its optimum, and a valid answer or one that is one edit away."""
    instance = draw(oracle.tiny_instances())
    if (best := oracle.shortest(instance)) is None:
        del instance["start_cap"]
        best = oracle.shortest(instance)
    instance["optimum"] = oracle.replay(instance, best)
    rows = best if draw(st.booleans()) else draw(packed_rows(instance)) or best
    row, other = draw(st.sampled_from(rows)), draw(st.sampled_from(rows))
    match draw(st.sampled_from(EDITS)):
        case "earlier":
            row[2] -= 1
        case "later":
            row[2] += 1
        case "move":
            row[2] = draw(st.integers(0, instance["optimum"]))
        case "label":
            row[1] = draw(st.sampled_from([label for label in oracle.HANDS if label != row[1]]))
        case "swap":
            row[2], other[2] = other[2], row[2]
        case "cap":
            row[2] = oracle.start_cap(instance) + draw(st.integers(0, 1))
    return instance, rows


@st.composite
def packed_rows(draw, instance):
    """Each task in turn, on a drawn label, as early as it fits; None if the cap is in the way."""
    rows = []
    for task in instance["tasks"]:
        label = draw(st.sampled_from(list(task["minutes"])))
        tries = ([*rows, [task["id"], label, t]] for t in range(oracle.start_cap(instance) + 1))
        rows = next((longer for longer in tries if oracle.replay(instance, longer)), None)
        if rows is None:
            break
    return rows


@given(answered_instances())
def test_checker_agrees_with_the_oracle(case):
    instance, rows = case
    verdict = grade(json.dumps(instance), reply(rows), reward="additive")
    shaped = grade(json.dumps(instance), reply(rows)).reward
    makespan, optimum = oracle.replay(instance, rows), instance["optimum"]
    event(verdict.status)
    if makespan is None:
        assert (verdict.status, verdict.reward) == ("wrong", pytest.approx(0.1))
        assert verdict.violations
        assert shaped == 0
    else:
        assert verdict.status == ("solved" if makespan == optimum else "suboptimal")
        closeness = math.exp(-5 * (makespan - optimum) / optimum)
        assert verdict.reward == pytest.approx(0.5 + 0.5 * closeness)
        serial = sum(min(task["minutes"].values()) for task in instance["tasks"])
        if makespan == optimum:
            assert shaped == 1
        elif makespan >= serial:
            assert shaped == 0
        else:
            assert shaped == pytest.approx(
                verdict.reward * (serial - makespan) / (serial - optimum)
            )


@given(answered_instances(), st.randoms(use_true_random=False))
def test_renaming_and_reordering_never_change_a_verdict(case, random):
    instance, rows = case

    def shuffled(items):
        return random.sample(list(items), len(items))

    old = [task["id"] for task in instance["tasks"]] + list(instance["stations"])
    new = dict(zip(old, shuffled([f"Name {n}" for n in range(len(old))]), strict=True))

    def renamed(counts):
        return {new[name]: count for name, count in shuffled(counts.items())}

    tasks = [
        {
            "id": new[task["id"]],
            "minutes": dict(shuffled(task["minutes"].items())),
            "stations": renamed(task["stations"]),
            "after": [new[name] for name in shuffled(task["after"])],
        }
        for task in shuffled(instance["tasks"])
    ]
    twin = instance | {"stations": renamed(instance["stations"]), "tasks": tasks}
    twin_rows = [[new[name], label, start] for name, label, start in shuffled(rows)]
    first = grade(json.dumps(instance), reply(rows))
    second = grade(json.dumps(twin), reply(twin_rows))
    assert (first.status, first.reward, first.parts) == (second.status, second.reward, second.parts)


@pytest.mark.parametrize(
    "decide",
    [exact.decide, intervals.decide, sat.decide, milp.decide],
    ids=["kernel", "cp", "sat", "milp"],
)
@given(oracle.tiny_instances(max_tasks=6))
def test_provers_agree_with_exhaustive_search(decide, instance):
    chores = parse(instance)
    if (best := oracle.shortest(instance)) is None:
        assert decide(chores, 100, TIME_LIMIT) is None
        return
    optimum = oracle.replay(instance, best)
    assert replayed(instance, decide(chores, optimum, TIME_LIMIT)) == optimum
    assert optimum <= replayed(instance, decide(chores, optimum + 3, TIME_LIMIT)) <= optimum + 3
    assert decide(chores, optimum - 1, TIME_LIMIT) is None


def solve_to_schedule(chores, time_limit):
    solved = solve(chores, time_limit=time_limit)
    schedule = {name: (label, t) for name, label, t in json.loads(solved.reply)["schedule"]}
    assert json.loads(solved.instance)["optimum"] == chores.makespan(schedule)
    return schedule


@pytest.mark.parametrize("kernel_tasks", [orderings.MAX_TASKS, 0], ids=["kernel", "cp-sat"])
@given(oracle.tiny_instances(max_tasks=6))
def test_solve_agrees_with_exhaustive_search(kernel_tasks, instance):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(orderings, "MAX_TASKS", kernel_tasks)
        if (best := oracle.shortest(instance)) is None:
            with pytest.raises(Unsolvable, match="start"):
                solve_to_schedule(parse(instance), TIME_LIMIT)
            return
        found = solve_to_schedule(parse(instance), TIME_LIMIT)
    assert replayed(instance, found) == oracle.replay(instance, best)
