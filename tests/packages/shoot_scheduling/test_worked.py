import json
import re
from statistics import fmean

import pytest
from hypothesis import given

from certigym import BadInput
from shoot_scheduling import explain, worked
from tests.packages.shoot_scheduling import steps
from tests.packages.shoot_scheduling.samples import any_shoots, shoots


def checked(shoot):
    text = explain(shoot)
    steps.check(json.loads(shoot.to_json()), text)
    return text


@pytest.mark.parametrize(
    "options",
    [
        {"min_difficulty": -1},
        {"impossible": 0.7},
        {"scenes": 16, "sets": 1},
        {"scenes": 12, "days": 2},
        {"scenes": 6, "days": 30},
    ],
    ids=str,
)
def test_every_step_is_true(options):
    for shoot in shoots(60, **options):
        assert checked(shoot).count("{") == 1


@given(any_shoots())
def test_every_step_is_true_of_any_shoot(shoot):
    steps.check(shoot, explain(json.dumps(shoot | {"conflict_cap": 7})))


def test_guesses_are_sometimes_wrong_and_wording_varies():
    texts = list(map(explain, shoots(60, 1)))
    assert 0.1 < fmean("Undo" in text or "was wrong" in text for text in texts) < 0.9
    assert 0.2 < fmean("That leaves" in text for text in texts) < 0.8


def test_a_long_search_starts_again_and_stays_true(monkeypatch):
    monkeypatch.setattr(worked, "PATIENCE", 100)
    texts = list(map(checked, shoots(20, 1, impossible=0.5)))
    assert fmean("start again" in text for text in texts) > 0.9


def test_the_foot_of_the_ramp_is_short():
    assert max(len(explain(shoot)) for shoot in shoots(30, -1)) < 100


def test_a_frontier_shoot_is_refused_by_name():
    with pytest.raises(BadInput, match="too hard to explain"):
        explain(shoots(1, 3)[0])


def test_a_wrong_stored_conflict_is_not_repeated():
    [shoot] = shoots(1, 1, impossible=1)
    checked(shoot.model_copy(update={"conflict": ("S1",)}))


def test_the_step_checker_catches_planted_false_steps():
    """Each line in turn gets another day in place of its last one."""
    planted = 0
    for shoot in shoots(4, 0.8, impossible=0.5):
        rules, lines = json.loads(shoot.to_json()), explain(shoot).split("\n")
        for number, line in enumerate(lines):
            *_, last = None, *re.finditer(r"(?<=\bD)\d\b", line)
            if last:
                wrong = f"{line[: last.start()]}{int(last[0]) % shoot.days + 1}{line[last.end() :]}"
                planted += 1
                with pytest.raises(AssertionError):
                    steps.check(rules, "\n".join([*lines[:number], wrong, *lines[number + 1 :]]))
    assert planted > 100


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (r"(?:Guess|Nothing is forced, so I guess) (\w+) on", r"Put \1 on"),
        (r"shares \w+ with", "shares Nobody with"),
        (r"comes after", "comes before"),
        (r".*no day.*\n", ""),
    ],
)
def test_the_step_checker_catches_false_reasons(true, false):
    shoot = next(shoot for shoot in shoots(40, 1) if re.search(true, explain(shoot)))
    with pytest.raises(AssertionError):
        steps.check(json.loads(shoot.to_json()), re.sub(true, false, explain(shoot), count=1))
