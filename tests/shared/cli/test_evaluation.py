"""eval and calibrate."""

import json
import socket
from pathlib import Path

import pytest
from aiohttp import web

from certigym.analysis.bands import split_into_bands
from certigym.analysis.endpoint import Completion, serving
from certigym.environment import installed
from certigym.tasks import registry
from certigym.trainers.verifiers import harness
from tests.support import first_prompt, make_tasks, player, prompt_of, solutions_by_prompt

SHOOT = "shoot-scheduling"


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(harness, "FIRST_RETRY_SECONDS", 0)


def test_scripted_players_play_every_environment(certigym):
    report = json.loads(certigym("eval", "-n", 3, "--json").out)
    rewards = {(row["env"], row["player"]): row["mean_reward"] for row in report["results"]}
    for puzzle in registry.puzzles():
        assert (
            rewards[puzzle.name, "scripted/random"] < rewards[puzzle.name, "scripted/optimal"] == 1
        )
    traces = list(Path(report["traces"]).glob("*/traces.jsonl"))
    assert len(traces) == 12
    assert all("-eval-" in file.read_text() for file in traces)


def test_a_mix_is_reported_by_environment(certigym):
    out = certigym("eval", "certigym-mix", "-n", 2, "--envs", "sudoku,shoot-scheduling").out
    assert "certigym-mix/sudoku" in out
    assert "scripted policies" in out


def test_a_models_failures_are_counted_apart_and_stay_text(certigym, tmp_path, monkeypatch):
    tasks = make_tasks(SHOOT, 5, split="eval")
    solutions, prompts = solutions_by_prompt(tasks), [prompt_of(task) for task in tasks]

    def reply(request):
        prompt = first_prompt(request)
        if prompt == prompts[4]:
            raise web.HTTPBadRequest
        right = solutions[prompt]
        hostile = "<script>alert(1)</script>\x1b"
        replies = [right, hostile + '{"S1": 1}', hostile, Completion(hostile + right, "length")]
        return replies[prompts.index(prompt)]

    respond = player(reply)
    with serving(respond) as url:
        result = certigym(
            *("eval", SHOOT, "-n", 5, "-m", "m", "--base-url", url, "--max-tokens", 9),
            *("--json", "--html", "report.html"),
        )
    [row] = json.loads(result.out)["results"]
    assert row["counts"] == {
        "solved": 1,
        "suboptimal": 0,
        "wrong": 1,
        "unreadable": 1,
        "cut_off": 1,
        "errored": 1,
    }
    assert (row["mean_reward"], respond.requests[0]["max_tokens"]) == (0.25, 9)
    page = (tmp_path / "report.html").read_text()
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert "\x1b" not in page


def test_an_endpoint_that_is_down_is_no_score(certigym):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        result = certigym("eval", SHOOT, "-n", 2, "--model", "m", "--base-url", url)
    assert (result.code, result.out) == (1, "")
    assert url in result.err


def test_calibration_without_a_model(certigym, tmp_path):
    result = certigym("calibrate", SHOOT, "-n", 10, "--json", "--plot", "p.png", "--html", "r.html")
    bands = json.loads(result.out)["environments"][SHOOT]["bands"]
    assert [band["max_difficulty"] for band in bands] == [0.25 * n for n in range(1, 9)]
    first_fit = [band["policies"]["first_fit"]["solve_rate"] for band in bands]
    assert first_fit[0] > first_fit[-1] == 0
    assert {"empty", "echo", "constant", "random"} < bands[0]["policies"].keys()
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")
    assert "Sample failures" in (tmp_path / "r.html").read_text()


def test_calibration_finds_a_known_skill_and_resumes_without_paying_twice(certigym):
    environment = installed(SHOOT)
    given = {"split": "eval", "num_examples": 3, "max_difficulty": 1}
    bands = [list(environment.tasks(band)) for band in split_into_bands(environment, given)]
    easy, middling = solutions_by_prompt(bands[0]), solutions_by_prompt(bands[1] + bands[2])
    answered, limit = [], 9

    def reply(request):
        prompt = first_prompt(request)
        if len(answered) >= limit:
            raise web.HTTPBadRequest
        answered.append(prompt)
        return easy.get(prompt) or (middling.get(prompt, "") if answered.count(prompt) % 2 else "")

    with serving(player(reply)) as url:
        words = ["calibrate", SHOOT, "-n", 3, "-r", 2, "--max-difficulty", 1, "-m", "m"]
        assert certigym(*words, "--base-url", url).code == 1
        limit = 1000
        result = certigym(*words, "--base-url", url, "--json")
    found = json.loads(result.out)["environments"][SHOOT]
    assert len(answered) == 4 * 3 * 2
    assert [band["solve_rate"] for band in found["bands"]] == [1, 0.5, 0.5, 0]
    assert [band["mixed_groups"] for band in found["bands"]] == [0, 1, 1, 0]
    assert (found["advice"]["min_difficulty"], found["advice"]["max_difficulty"]) == (0.25, 0.75)


def test_a_source_is_banded_by_its_own_difficulties(certigym):
    certigym("build", SHOOT, "-n", 9, "--out", "x.jsonl", "--split=eval", "-a", '{"scenes": 50}')
    report = json.loads(certigym("calibrate", SHOOT, "--source", "x.jsonl", "--json").out)
    [band] = report["environments"][SHOOT]["bands"]
    assert (band["min_difficulty"], band["max_difficulty"], band["tasks"]) == (1.75, 2, 9)
