"""list, show, grade, solve and the way options are read."""

import json
import subprocess
import sys

import pytest

from tests.support import make_tasks, prompt_of, write_lines

SHOOT = {
    "env": "shoot-scheduling",
    "days": 2,
    "scenes": [{"id": "A", "set": "loft"}, {"id": "B", "set": "loft"}],
}


def lines(result):
    return [json.loads(line) for line in result.out.splitlines()]


def test_list_names_the_environments_and_their_options(certigym, environment):
    assert environment.name in certigym("list").out
    options = json.loads(certigym("list", environment.name, "--json").out)
    assert {option["name"] for option in options} == set(environment.groups.fields())
    assert all(option["help"] for option in options)


def test_light_commands_load_no_heavy_library():
    script = (
        "import sys; from certigym.cli import app; app(['list'], standalone_mode=False)\n"
        "print({'verifiers', 'datasets', 'ortools', 'matplotlib', 'numpy'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith("set()\n")


@pytest.mark.parametrize(
    "words",
    [
        ["shoot-scheduling", "--scenes", "5", "--seed-offset=2", "--seed", "-1"],
        ["shoot_scheduling", "-a", '{"scenes": 5, "seed_offset": 2, "seed": -1}'],
        ["--cross-check", "shoot-scheduling", "--scenes=5", "--seed_offset", "2", "--seed=-1"],
    ],
)
def test_options_mean_the_same_in_flags_json_and_python(certigym, words):
    [task] = make_tasks("shoot-scheduling", 1, scenes=5, seed_offset=2, seed=-1)
    assert prompt_of(task) in certigym("show", *words).out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["show", "chess"], "uv pip install"),
        (["show", "sudoku", "--colour", "red"], "unknown option colour"),
        (["show", "sudoku", "--seed"], "seed"),
        (["show", "sudoku", "-a", "{"], "-a"),
        (["show", "sudoku", "--seed", "1", "-a", '{"seed": 2}'], "both"),
        (["show", "shoot-scheduling", "--out", "x.bmp"], ".png"),
        (["show", "missing.jsonl"], "cannot read"),
        (["eval", "--model", "m"], "--base-url"),
        (["eval", "sudoku", "-n", "-1"], "endless"),
        (["build", "shoot-scheduling", "--out", "x.csv"], ".parquet"),
        (["grade", "x.jsonl", "--rewrad", "binary"], "rewrad"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(certigym, words, cause):
    result = certigym(*words)
    assert (result.code, result.out) == (2, "")
    assert cause in result.err


def test_show_grades_and_draws_a_reply_and_keeps_names_as_text(certigym, tmp_path):
    name = "[red]$\\frac$\x1b[2J<b>"
    scenes = [{"id": scene, "set": name, "cast": [name]} for scene in "AB"]
    file = write_lines(tmp_path / "own.jsonl", [SHOOT | {"scenes": scenes}])
    result = certigym("show", file, "--reply", '{"A": 1, "B": 1}', "--out", "x.svg")
    assert "Verdict: wrong" in result.out
    assert "[red]$\\frac$\\x1b[2J<b> is in A and B, both on D1" in result.out
    assert "\x1b" not in result.out + (tmp_path / "x.svg").read_text()


def test_solve_feeds_grade(certigym, tmp_path):
    solved = certigym("solve", write_lines(tmp_path / "in.jsonl", [{"instance": SHOOT}, SHOOT]))
    (tmp_path / "solved.jsonl").write_text(solved.out)
    graded = certigym("grade", "solved.jsonl", "--reward", "binary")
    assert [(line["reward"], line["status"]) for line in lines(graded)] == [(1, "solved")] * 2
    assert (solved.code, graded.code) == (0, 0)


def test_a_bad_row_keeps_its_place_and_the_others_are_graded(certigym, tmp_path):
    good = {"instance": SHOOT, "reply": '{"A": 1, "B": 2}'}
    rows = [good, {"instance": SHOOT}, good | {"cut_off": True, "id": "x"}]
    result = certigym("grade", write_lines(tmp_path / "in.jsonl", rows))
    first, second, third = lines(result)
    assert (result.code, first["reward"], third["reward"], third["id"]) == (2, 1, 0, "x")
    assert "line 2: field reply" in second["error"]
