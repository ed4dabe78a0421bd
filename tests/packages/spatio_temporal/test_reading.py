import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from certigym.analysis.pictures import draw_task
from spatio_temporal import grade, solve
from tests.packages.spatio_temporal.worlds import agent, relay, world

TASKS = {
    "position": relay("position", agent="B", t=2),
    "held": relay("carrier", package="package_1", t=2),
    "lying": relay("carrier", package="package_2", t=2),
    "location": relay("item_location", package="package_1", t=2),
    "met": relay("meeting", agents=["A", "B"]),
    "apart": relay("meeting", agents=["A", "C"]),
    "when": relay("meeting_time", agents=["A", "B"]),
    "never": relay("meeting_time", agents=["A", "C"]),
    "distance": relay("distance", agents=["A", "C"], t=2),
}

SOLVED = {
    "position": r"(3, 0)|3,0|\left(3,\,0\right)|x=3, y=0|y = 0, x = 3|[3, 0]|(x, y) = (3, 0)|3{,}0"
    r"|x=3 and y=0|(3.0, 0.0)|\text{Agent B is at } (3, 0).|B: (3,0)|(3, 0) at t=2|$(3,\ 0)$",
    "held": r"B|b|Agent B|\text{Agent }B|\text{Agent}B|\textbf{B}|B.|(B)|agent_B|Answer: B"
    r"|Agent B has package\_1|package 1 is held by B at the end of step 2|B (at (3, 0))",
    "lying": r"No one|nobody|\text{No-one}|\text{No}\text{one}|None|No agent|On the ground"
    r"|No one (on ground at (5, 0))|package_2 is on the ground at (5, 0)|It isn't held by anyone",
    "location": r"(3, 0)|package_1 is at (3, 0)|(3, 0), carried by Agent B",
    "met": r"Yes|\text{yes}|YES.|True|Yes, they met|Yes (at t=2)",
    "apart": r"No|\textbf{No}|False|No, they never met|No, A and C did not meet",
    "when": r"2|t=2|t = 2|\text{Step }2|two|2nd step|They first met at t=2|time step 2|2.0",
    "never": r"Never|They never met|\text{never}|They don't meet|No such step|A and C never meet",
    "distance": r"14|14 cells|d = 14|fourteen|The Manhattan distance between A and C is 14|014",
}
WRONG = {
    "position": "(0, 3)|(3, 1)|(-3, 0)|(30, 0)|y=3, x=0",
    "held": "A|No one|B at (4, 0)",
    "lying": "A|No one (on ground at (5, 1))|package_2 is on the ground at (0, 5)",
    "location": "(2, 1)|(3, 0), carried by A|on the ground at (3, 0)",
    "met": "No|Yes, at t=1|Yes, they never met",
    "apart": "Yes|No, they met at t=2",
    "when": "1|Never|22|-2",
    "never": "0|3",
    "distance": "141|4|-14",
}
UNREADABLE = {
    "position": r"|3|3 0|(3, 0, 0)|(3, 0) or (4, 1)|(3, 0), (4, 1)|not (3, 0)|near (3, 0)|(3.5, 0)"
    r"|A is at (3, 0)|(3, 0) at t=1|(y, x) = (3, 0)|\neq (3, 0)|(3, 0)?|B|(x, y)",
    "held": r"A or B|A, B|A and B|A/B|AB|A \to B|not B|maybe B|Z|B or no one|B, on the ground"
    r"|B has package_2|(3, 0)|Yes|2|\cancel{B}|Agent|not held by B",
    "lying": "No|Never|(5, 0)|No one or A|No one but A|anyone|0|No one, at (5, 0) or (5, 1)",
    "location": "B|No one|(3, 0) or (5, 0)",
    "met": "Yes or No|Yes/No|Yes, no|probably yes|not yes|2|t=2|1|B",
    "apart": "No one|Never|None|Nobody|No idea|Not sure|0",
    "when": r"1 or 2|1, 2|1-2|t=1, t=2|after 2|before t=2|\le 2|2+|2.5|2/1|Yes|(2, 1)|not 2",
    "never": "No|No one|Never or 2|never at t=2|not never",
    "distance": r"13 or 14|14, 15|1 4|t=14|14.5|(14, 0)|14^2|\approx 14|about 14|Never|14 at t=1",
}


@pytest.mark.parametrize(
    ("task", "content", "status"),
    [
        (task, content, status)
        for status, table in {"solved": SOLVED, "wrong": WRONG, "unreadable": UNREADABLE}.items()
        for task, contents in table.items()
        for content in contents.split("|")
    ],
)
def test_a_box_is_read_as_the_questions_own_type(task, content, status):
    verdict = grade(TASKS[task], f"So the answer is \\boxed{{{content}}}.")
    assert (verdict.status, verdict.reward) == (status, status == "solved")


@pytest.mark.parametrize("task", TASKS)
def test_no_way_of_joining_a_right_and_a_wrong_answer_is_paid(task):
    for right in SOLVED[task].split("|"):
        for wrong in WRONG[task].split("|")[:2]:
            for joint in " ", ", ", " and ", "; ", " = ", r" \\ ":
                for pair in (right, wrong), (wrong, right):
                    assert not grade(TASKS[task], f"\\boxed{{{joint.join(pair)}}}").solved, pair


def test_only_the_last_box_or_tag_counts():
    assert grade(TASKS["held"], r"\boxed{A}, or rather <answer>B</answer>").solved
    assert grade(TASKS["held"], r"\boxed{B}, or rather \boxed{A}").status == "wrong"
    assert grade(TASKS["held"], r"\boxed{B}, or rather \boxed{A").status == "unreadable"
    assert grade(TASKS["held"], "B").status == "unreadable"


def test_a_violation_says_only_what_the_reply_said():
    (violation,) = grade(TASKS["position"], r"\boxed{(7, 7)}").violations
    assert (violation.kind, violation.subjects) == ("wrong_answer", ("B",))
    assert violation.message == "The answer given is wrong: (7, 7)."


@pytest.mark.parametrize(
    "names", [("Ana", "Ana Maria"), ("1", "2"), ("T", "X"), ("Agent 1", "Yes")]
)
def test_names_that_look_like_something_else_are_still_read(names):
    agents = [agent(names[0], (0, 0), "E stay"), agent(names[1], (2, 1), "stay E")]
    for kind, question in {
        "carrier": {"package": "package_1", "t": 2},
        "position": {"agent": names[0], "t": 2},
        "meeting": {"agents": names},
        "meeting_time": {"agents": names},
        "distance": {"agents": names, "t": 1},
    }.items():
        solved = solve(json.dumps(world(agents, kind, packages=[names[0]], **question)))
        assert grade(solved.instance, solved.reply).solved
        if kind == "carrier":
            assert grade(solved.instance, f"\\boxed{{held by {names[1]}}}").solved
            assert grade(solved.instance, f"\\boxed{{{names[0]}}}").status == "wrong"


@pytest.mark.parametrize("content", ["9" * 5000, "9" * 300 + ",0", "\u0663, \u00b2", "is " * 9999])
def test_huge_and_foreign_numbers_are_not_paid(content):
    assert {grade(task, f"\\boxed{{{content}}}").reward for task in TASKS.values()} == {0}


@given(st.sampled_from(list(TASKS)), st.text() | st.text("0123tABxy=,.()-_ "))
def test_any_box_grades_without_raising(task, content):
    assert grade(TASKS[task], f"\\boxed{{{content}}}").reward in (0, 1)


@pytest.mark.parametrize(
    ("task", "one", "other"),
    [("position", "3,1", "-5,999"), ("held", "A", "nobody"), ("when", "1", "99")],
)
def test_pictures_mark_any_answer_even_an_impossible_one(task, one, other):
    first, second = (draw_task(TASKS[task], f"\\boxed{{{said}}}", "png") for said in (one, other))
    assert first != second
