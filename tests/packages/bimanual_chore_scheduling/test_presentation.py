"""The prompt and the picture."""

import json

from bimanual_chore_scheduling import PUZZLE, Chores, solve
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


def test_only_violations_are_red_wherever_they_lie():
    solved = solve(CHORES)
    assert palette.VIOLATION.encode() not in draw_task(solved.instance, solved.reply, "svg")
    for start in (0, -5, 10**29):
        rows = [["rinse", "none", 0], ["air $x^$", "none", 0], ["fold", "both", start]]
        image = draw_task(solved.instance, json.dumps({"schedule": rows}), "svg")
        assert f"stroke: {palette.VIOLATION}".encode() in image
