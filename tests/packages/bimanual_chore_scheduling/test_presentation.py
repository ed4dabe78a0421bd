"""The prompt and the picture."""

import json

import pytest

from bimanual_chore_scheduling import PUZZLE, Chores, play, solve
from bimanual_chore_scheduling.model import Chore
from certigym.analysis.pictures import draw_task
from certigym.puzzle import palette

CHORES = Chores(
    stations={"sink": 1, "table": 3},
    tasks=[
        Chore("rinse", {"left": 2, "right": 4}, {"sink": 1, "table": 2}),
        Chore("air $x^$", {"none": 6}),
        Chore("fold", {"both": 3}, after=("rinse", "air $x^$")),
    ],
    start_cap=17,
)


def test_the_prompt_states_every_fact():
    lines = PUZZLE.prompt(CHORES).splitlines()
    assert {
        "- sink: 1",
        "- table: 3",
        "- rinse: left 2 or right 4; holds sink and table (2 units)",
        "- air $x^$: none 6",
        "- fold: both 3; after rinse and air $x^$",
    } <= set(lines)
    assert any(line.endswith("from 0 to 17.") for line in lines)


def test_the_prompt_leaves_out_rules_that_cannot_apply():
    marks = (
        '"left" or',
        '"both"',
        '"none"',
        "One that starts",
        "Stations",
        "unless",
        "comes after",
    )
    assert all(mark in PUZZLE.prompt(CHORES) for mark in marks)
    pair = Chores(stations={"sink": 1}, tasks=[Chore(name, {"left": 1}) for name in "ab"])
    assert [mark for mark in marks if mark in PUZZLE.prompt(pair)] == ['"left" or']


@pytest.mark.parametrize("names", [["knit"], ["Knit", "sew"], ["knit", "knit_more", "sew"]])
def test_the_example_is_valid_json_and_never_wins(names):
    chores = solve(Chores(tasks=[Chore(name, {"left": 4, "right": 4}) for name in names])).instance
    for episode in (play(chores, reward="additive"), play(chores, max_turns=2, reward="additive")):
        prompt = episode.prompt[-1]["content"]
        assert all(json.loads(line) for line in prompt.splitlines() if line.startswith("{"))
        episode.step(prompt)
        assert (episode.finish().status, episode.reward) == ("unreadable", 0)


def test_only_violations_are_red_wherever_they_lie():
    solved = solve(CHORES)
    assert palette.VIOLATION.encode() not in draw_task(solved.instance, solved.reply, "svg")
    for start in (0, -5, 10**29):
        rows = [["rinse", "none", 0], ["air $x^$", "none", 0], ["fold", "both", start]]
        image = draw_task(solved.instance, json.dumps({"schedule": rows}), "svg")
        assert f"stroke: {palette.VIOLATION}".encode() in image
