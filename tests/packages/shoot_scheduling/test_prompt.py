import json
from itertools import combinations

import pytest

from shoot_scheduling import PUZZLE, grade
from shoot_scheduling.generation import names
from tests.packages.shoot_scheduling.samples import shoots

RULES = ("same set", "share an actor", "day off", "X before Y")
APART = [{"id": "S1", "set": "pier", "cast": ["Ana"]}, {"id": "S2", "set": "barn", "cast": ["Bo"]}]


@pytest.mark.parametrize(
    ("changes", "rules"),
    [
        ({"unavailable": {"Ana": []}}, []),
        ({"scenes": [*APART, {"id": "S3", "set": "pier"}]}, ["same set"]),
        ({"scenes": [*APART, {"id": "S3", "set": "loft", "cast": ["Bo"]}]}, ["share an actor"]),
        ({"unavailable": {"Ana": [1]}}, ["day off"]),
        ({"precedence": [["S1", "S2"]]}, ["X before Y"]),
    ],
)
def test_only_the_rules_that_apply_are_given(changes, rules):
    prompt = PUZZLE.prompt(PUZZLE.parse(json.dumps({"days": 2, "scenes": APART} | changes)))
    assert [rule for rule in RULES if rule in prompt] == rules
    assert "A valid plan exists" in prompt


@pytest.mark.parametrize("ids", [["S1"], ["A1", "A2"], ["a1", "\uff412", "AA1"]])
@pytest.mark.parametrize("fields", [{"days": 2}, {"days": 1, "conflict_cap": 2}])
def test_the_example_cannot_win_whatever_the_scenes_are_called(ids, fields):
    shoot = json.dumps({"scenes": [{"id": id, "set": "pier"} for id in ids], **fields})
    prompt = PUZZLE.prompt(PUZZLE.parse(shoot))
    assert "<" not in prompt
    assert grade(shoot, prompt).reward == 0


def edits(one, other):
    row = list(range(len(other) + 1))
    for i, letter in enumerate(one.lower(), 1):
        above, row = row, [i]
        for j, theirs in enumerate(other.lower(), 1):
            row.append(min(above[j] + 1, row[-1] + 1, above[j - 1] + (letter != theirs)))
    return row[-1]


def test_no_two_names_are_near_twins():
    crowd = {actor for scene in shoots(1, scenes=40, days=2)[0].scenes for actor in scene.cast}
    for pool in (names.ACTORS, names.SETS, crowd):
        assert [pair for pair in combinations(pool, 2) if edits(*pair) < 3] == []
