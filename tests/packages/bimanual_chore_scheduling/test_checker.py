"""Each way to cheat, and one minute either side of each boundary."""

import json
import math

import pytest

from bimanual_chore_scheduling import grade
from bimanual_chore_scheduling.checker import MAX_OVERLOADS
from certigym.errors import BadInput, WrongInstance

TOY = {
    "stations": {"washer": 1, "dryer": 1, "table": 2},
    "tasks": [
        {"id": "load", "minutes": {"left": 2, "right": 4}, "stations": {"washer": 1}},
        {"id": "wash", "minutes": {"none": 10}, "stations": {"washer": 1}, "after": ["load"]},
        {
            "id": "move",
            "minutes": {"both": 3},
            "stations": {"washer": 1, "dryer": 1},
            "after": ["wash"],
        },
        {"id": "wipe", "minutes": {"right": 5}, "stations": {"table": 1}},
    ],
    "start_cap": 40,
    "optimum": 15,
}
BEST = [["load", "left", 0], ["wash", "none", 2], ["move", "both", 12], ["wipe", "right", 0]]


def graded(rows, reward="additive", **changes):
    return grade(json.dumps(TOY | changes), json.dumps({"schedule": rows}), reward=reward)


def moved(*rows):
    return list(({row[0]: row for row in BEST} | {row[0]: row for row in rows}).values())


def kinds(result):
    return [violation.kind for violation in result.violations]


def kinds_among(tasks, rows, **stations):
    """What is broken, where the optimum is of no interest."""
    return kinds(graded(rows, tasks=tasks, stations=stations, optimum=1))


def test_the_optimum_earns_one():
    result = graded(BEST)
    assert (result.reward, result.status, result.violations) == (1.0, "solved", ())


def test_spelling_and_order_do_not_matter():
    rows = [[" WIPE", "Right ", "0"], ["Move", "BOTH", 12.0], *BEST[:2]]
    assert graded(rows).solved


@pytest.mark.parametrize("decay", [5, 30])
def test_a_late_schedule_is_paid_by_the_decay_and_told_nothing(decay):
    result = graded(moved(["move", "both", 13]), decay=decay)
    assert (result.status, result.violations) == ("suboptimal", ())
    assert result.reward == pytest.approx(0.5 + 0.5 * math.exp(-decay / 15))


def test_an_infeasible_schedule_earns_the_format_alone_however_short():
    result = graded([[name, label, 0] for name, label, _ in BEST])
    assert (result.reward, result.status) == (0.1, "wrong")
    assert result.parts == {"format": 1, "feasibility": 0, "makespan": 0}


def test_the_shaped_reward_falls_with_every_minute_and_ends_at_one_task_at_a_time():
    rewards = [graded(moved(["move", "both", t]), "shaped", decay=50).reward for t in range(12, 20)]
    assert rewards[0] == 1
    assert rewards[1] == pytest.approx(4 / 5 * (0.5 + 0.5 * math.exp(-50 / 15)))
    assert rewards[:6] == sorted(set(rewards), reverse=True)
    assert rewards[5:] == [0, 0, 0]


def test_the_shaped_reward_pays_nothing_for_format():
    result = graded([[name, label, 0] for name, label, _ in BEST], "shaped")
    assert (result.reward, result.status) == (0, "wrong")


@pytest.mark.parametrize(("start", "reward"), [(12, 1), (13, 0)])
def test_where_one_task_at_a_time_is_optimal_only_the_optimum_is_paid(start, reward):
    rows = [*BEST[:2], ["move", "both", start]]
    assert graded(rows, "shaped", tasks=TOY["tasks"][:3]).reward == reward


def test_a_schedule_below_the_optimum_fails_closed():
    with pytest.raises(WrongInstance, match=r"task [0-9a-f]{8}: .* 15 minutes"):
        graded(BEST, optimum=16)


def test_an_instance_without_an_optimum_is_refused():
    with pytest.raises(BadInput, match="no ground truth"):
        graded(BEST, optimum=None)


@pytest.mark.parametrize(
    ("rows", "named"),
    [
        ([*BEST, BEST[0]], "load is listed more than once"),
        ([*BEST[:3], ["LOAD", "left", 20]], "load is listed more than once"),
        (BEST[:3], "leaves out wipe"),
        ([], "leaves out load, wash"),
        ([*BEST, ["nap", "none", 0]], 'no task "nap"'),
        (moved(["wash", "none", 2, 1]), "Entry 2"),
        (moved(["wash", 2]), "Entry 2"),
        ([*BEST[:3], {"id": "wipe", "arm": "right", "start": 0}], "Entry 4"),
        ([*BEST[:3], "abc"], "Entry 4"),
        ([*BEST[:3], [["wipe"], "right", 0]], "Entry 4"),
        ([*BEST[:3], ["wipe\0", "right", 0]], "no task"),
        (moved(["wash", None, 2]), "label of wash"),
        (moved(["wash", ["none"], 2]), "label of wash"),
        (moved(["wipe", "left or right", 0]), "label of wipe"),
        (moved(["wipe", "right", False]), "start of wipe"),
        (moved(["wipe", "right", 0.5]), "start of wipe"),
        (moved(["wipe", "right", None]), "start of wipe"),
        (moved(["wipe", "right", 10**400]), "start of wipe"),
        (moved(["wipe", "right", math.nan]), "not valid"),
        (moved(["wipe", "right", -math.inf]), "not valid"),
        ({name: [label, start] for name, label, start in BEST}, "must be a list"),
    ],
)
def test_the_parse_gate_pays_nothing(rows, named):
    result = graded(rows)
    assert (result.reward, result.status) == (0.0, "unreadable")
    assert set(result.parts.values()) == {0}
    assert named in result.violations[0].message


@pytest.mark.parametrize(
    "start", ["9" * 5000, "1e999999", "11.9999999999999999999", "[" * 10**5 + "]" * 10**5, "12\0"]
)
def test_hostile_starts_are_unreadable(start):
    reply = json.dumps({"schedule": BEST}).replace("12", start)
    assert grade(json.dumps(TOY), reply).status == "unreadable"


def test_the_slow_arm_is_timed_as_the_slow_arm():
    late = [["load", "right", 0], ["wipe", "right", 4], ["move", "both", 14]]
    assert kinds(graded(moved(*late, ["wash", "none", 4]))) == []
    assert kinds(graded(moved(*late, ["wash", "none", 3]))) == ["precedence", "station_overload"]


@pytest.mark.parametrize(
    "row",
    [
        ["move", "left", 12],
        ["move", "none", 12],
        ["load", "none", 0],
        ["load", "both", 0],
        ["wash", "left", 2],
        ["wipe", "left", 2],
    ],
)
def test_a_label_must_fit_its_task(row):
    result = graded(moved(row))
    assert (result.reward, kinds(result)) == (0.1, ["label"])
    assert result.violations[0].subjects == (row[0],)


@pytest.mark.parametrize(
    ("start", "found"),
    [(-1, ["start_range"]), (40, []), (41, ["start_range"]), (10**29, ["start_range"])],
)
def test_starts_lie_between_zero_and_the_cap(start, found):
    assert kinds(graded(moved(["wipe", "right", start]))) == found


def test_the_default_cap_is_the_sum_of_the_longest_durations():
    assert kinds(graded(moved(["wipe", "right", 22]), start_cap=None)) == []
    assert kinds(graded(moved(["wipe", "right", 23]), start_cap=None)) == ["start_range"]


# A task of 3 minutes at 10, and one of 5 minutes that ends as it starts or starts as it ends.
BOUNDARY = pytest.mark.parametrize(
    ("start", "overlaps"),
    [(4, False), (5, False), (6, True), (10, True), (12, True), (13, False), (14, False)],
)


@BOUNDARY
@pytest.mark.parametrize(
    ("first", "second", "arms"),
    [
        ("left", "left", 1),
        ("right", "right", 1),
        ("left", "both", 1),
        ("both", "right", 1),
        ("both", "both", 2),
        ("left", "right", 0),
        ("both", "none", 0),
    ],
)
def test_arm_boundaries(first, second, arms, start, overlaps):
    tasks = [{"id": "a", "minutes": {first: 3}}, {"id": "b", "minutes": {second: 5}}]
    found = kinds_among(tasks, [["a", first, 10], ["b", second, start]])
    assert found == ["arm_clash"] * arms * overlaps


@BOUNDARY
@pytest.mark.parametrize(
    ("first", "second", "contend"),
    [
        ({"washer": 1}, {"washer": 1}, True),
        ({"washer": 1, "dryer": 1}, {"washer": 1}, True),
        ({"washer": 1, "dryer": 1}, {"dryer": 1}, True),
        ({"table": 2}, {"table": 1}, True),
        ({"table": 1}, {"table": 1}, False),
        ({"washer": 1}, {"dryer": 1}, False),
    ],
)
def test_station_boundaries(first, second, contend, start, overlaps):
    tasks = [
        {"id": "a", "minutes": {"none": 3}, "stations": first},
        {"id": "b", "minutes": {"none": 5}, "stations": second},
    ]
    found = kinds_among(tasks, [["a", "none", 10], ["b", "none", start]], **TOY["stations"])
    assert found == ["station_overload"] * (contend and overlaps)


@pytest.mark.parametrize(("start", "found"), [(5, []), (4, ["station_overload"])])
def test_only_three_at_once_overload_a_station_for_two(start, found):
    minutes = {"a": 20, "b": 5, "c": 5}
    tasks = [
        {"id": n, "minutes": {"none": m}, "stations": {"table": 1}} for n, m in minutes.items()
    ]
    rows = [["a", "none", 0], ["b", "none", 0], ["c", "none", start]]
    assert kinds_among(tasks, rows, table=2) == found


@pytest.mark.parametrize(("label", "end"), [("left", 12), ("right", 14)])
@pytest.mark.parametrize("slack", [-12, -1, 0, 1])
def test_precedence_boundaries(label, end, slack):
    tasks = [
        {"id": "b", "minutes": {"none": 1}, "after": ["a"]},
        {"id": "a", "minutes": {"left": 2, "right": 4}},
    ]
    found = kinds_among(tasks, [["a", label, 10], ["b", "none", end + slack]])
    assert found == ["precedence"] * (slack < 0)


def test_violations_are_plain_sentences_about_the_reply():
    result = graded(moved(["move", "both", 11], ["wipe", "right", 9]))
    assert [(found.message, found.subjects) for found in result.violations] == [
        ("move starts at 11, before wash ends at 12.", ("move", "wash")),
        ("At minute 11 the right arm is needed by move and wipe.", ("move", "wipe")),
        ("At minute 11 wash and move hold washer beyond its capacity of 1.", ("wash", "move")),
    ]


@pytest.mark.parametrize(("spacing", "reported"), [(0, 1), (5, MAX_OVERLOADS)])
def test_a_pile_up_is_reported_briefly(spacing, reported):
    tasks = [{"id": f"t{i}", "minutes": {"left": 2}} for i in range(1000)]
    rows = [[f"t{i}", "left", i // 2 * spacing] for i in range(1000)]
    assert len(graded(rows, tasks=tasks, start_cap=10**9).violations) == reported
