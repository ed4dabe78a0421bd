import json
import shlex

import pytest

from tests.support import make_tasks, write_lines


def chores_off_by(minutes):
    instance = json.loads(make_tasks("bimanual-chore-scheduling", 1)[0].instance)
    return instance | {"optimum": instance["optimum"] + minutes}


def wrong_grid_answer():
    instance = json.loads(make_tasks("spatio-temporal", 1, question_kinds=["distance"])[0].instance)
    return instance | {"answer": instance["answer"] + 1}


PLANTED = {
    "optimum too high": lambda: chores_off_by(1),
    "optimum too low": lambda: chores_off_by(-1),
    "two solutions": lambda: {
        "env": "sudoku",
        "puzzle": "34211234........",
        "solution": "3421123443122143",
    },
    "unsolvable shoot": lambda: {
        "env": "shoot-scheduling",
        "days": 1,
        "scenes": [{"id": "A", "set": "loft"}, {"id": "B", "set": "loft"}],
    },
    "wrong grid answer": wrong_grid_answer,
}


def test_generated_tasks_agree(certigym):
    result = certigym("validate", "-n", 2, "--json")
    tallies = json.loads(result.out)["environments"]
    assert (result.code, [tally["agreed"] for tally in tallies.values()]) == (0, [2] * 4)
    assert tallies["bimanual-chore-scheduling"]["refutations"] >= 4


@pytest.mark.parametrize("fault", PLANTED)
def test_a_planted_fault_exits_1_with_a_command_that_reproduces_it(certigym, tmp_path, fault):
    sound = make_tasks("shoot-scheduling", 1, split="eval")[0].row()
    result = certigym(
        "validate", write_lines(tmp_path / "my tasks.jsonl", [sound, PLANTED[fault]()])
    )
    assert result.code == 1
    assert "disagreed: " in result.out
    [command] = [line for line in result.out.splitlines() if line.startswith("  certigym")]
    again = certigym(*shlex.split(command)[1:], "--json")
    [tally] = json.loads(again.out)["environments"].values()
    assert (again.code, tally["tasks"], tally["disagreed"]) == (1, 1, 1)


def test_a_timeout_is_unchecked_and_too_many_fail_the_run(certigym, tmp_path):
    instance = json.loads(make_tasks("shoot-scheduling", 1, scenes=200)[0].instance)
    file = write_lines(tmp_path / "tasks.jsonl", [instance])
    result = certigym("validate", file, "--time-limit", 0.001, "--json")
    tally = json.loads(result.out)["environments"]["shoot-scheduling"]
    assert (result.code, tally["unchecked"], tally["agreed"]) == (1, 1, 0)
