import json

import pytest

from spatio_temporal import grade

AGENTS = [{"id": "A", "at": [0, 0]}, {"id": "B", "at": [1, 1]}]
QUESTION = {"kind": "distance", "agents": ["A", "B"], "t": 0}
TWO_APART = json.dumps({"size": 3, "agents": AGENTS, "question": QUESTION})


@pytest.mark.parametrize("content", ["- 2", r"-\,2", "\u20132", ".2", "2 - 2", "2,2", "2 2"])
def test_a_sign_a_point_or_a_second_number_is_not_passed_over(content):
    assert grade(TWO_APART, rf"\boxed{{{content}}}").reward == 0


@pytest.mark.parametrize("content", ["2.", "distance - 2", r"\ensuremath{2}", r"\huge 2"])
def test_punctuation_and_dressing_are(content):
    assert grade(TWO_APART, rf"\boxed{{{content}}}").reward == 1
