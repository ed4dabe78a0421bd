"""Interrupts, resuming, and runs that share a folder."""

import asyncio
import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from aiohttp import web

from certigym.analysis.endpoint import Completion, serving
from certigym.analysis.runs.folder import Start, claim
from certigym.analysis.runs.traces import read_rollouts
from tests.shared.analysis.endpoints import (
    SHOOT,
    WRONG_PLAN,
    Quiz,
    folder_of,
    model,
    only_result,
    refusal,
)

TASKS = ["-n", 6, "-r", 1, "-c", 1, "--min-difficulty", 0.5, "--max-difficulty", 0.75, "--json"]
QUIZ = Quiz(6, min_difficulty=0.5, max_difficulty=0.75)
commands = pytest.mark.parametrize("command", ["eval", "calibrate"])


class Checkpoint:
    """Solves every task or none. At request `stops_at` it calls `stop`, and never answers."""

    def __init__(self, stops_at=None, stop=lambda: os.kill(os.getpid(), signal.SIGINT)):
        self.skilled, self.asked, self.stops_at, self.stop = True, 0, stops_at, stop

    async def __call__(self, request):
        self.asked += 1
        if self.asked == self.stops_at:
            self.stop()
            await asyncio.Event().wait()
        return Completion(QUIZ.solution(request) if self.skilled else WRONG_PLAN)


@pytest.fixture(autouse=True)
def ctrl_c_works():
    """A shell's background job starts with it ignored."""
    install = signal.signal
    before = install(signal.SIGINT, signal.default_int_handler)
    yield
    install(signal.SIGINT, before)


def score_of(result):
    report = json.loads(result.out)
    [found] = report.get("results") or report["environments"][SHOOT]["bands"]
    return found["rollouts"], found["solve_rate"]


@commands
def test_only_an_interrupted_run_resumes(certigym, command):
    weights = Checkpoint(stops_at=3)
    with serving(weights) as url:
        words = [command, SHOOT, *TASKS, "-m", "m", "--base-url", url]
        stopped = certigym(*words)
        resumed = certigym(*words)
        paid, weights.skilled = weights.asked, False
        again = certigym(*words)
    assert (stopped.code, score_of(stopped)) == (130, (2, 1))
    assert "Interrupted after 2 of 6" in stopped.err
    assert (resumed.code, score_of(resumed), paid) == (0, (6, 1), 7)
    assert folder_of(stopped) == folder_of(resumed) != folder_of(again)
    assert (again.code, score_of(again)) == (0, (6, 0))


@pytest.mark.parametrize(
    "change", [["--max-tokens", 5], ["--reward", "binary"], ["--system-prompt", "Be brief."]]
)
def test_another_command_does_not_resume_it(certigym, change):
    with serving(Checkpoint(stops_at=2)) as url:
        words = ["eval", SHOOT, *TASKS, "-m", "m", "--base-url", url]
        assert folder_of(certigym(*words)) != folder_of(certigym(*words, *change))


def test_a_fresh_run_puts_an_interrupted_one_out_of_reach(certigym):
    with serving(Checkpoint(stops_at=2)) as url:
        words = ["eval", SHOOT, *TASKS, "-m", "m", "--base-url", url]
        results = [certigym(*words), certigym(*words, "--fresh"), certigym(*words)]
    assert len(set(map(folder_of, results))) == 3


def test_errors_are_played_again_only_when_asked_for(certigym):
    asked = []

    def reply(request):
        asked.append(request)
        if len(asked) in (1, 7):
            raise refusal(web.HTTPBadRequest)
        return QUIZ.solution(request)

    with model(reply) as named:
        words = ["eval", SHOOT, *TASKS, *named]
        assert certigym(*words, "--retry-errors").code == 2
        first, second = certigym(*words), certigym(*words)
        mended = certigym(*words, "--retry-errors")
    assert (first.code, second.code, mended.code, len(asked)) == (1, 1, 0, 13)
    assert folder_of(first) != folder_of(second) == folder_of(mended)
    assert only_result(mended)["counts"]["solved"] == 6


def test_a_run_that_is_held_is_never_given_out(tmp_path):
    with claim(tmp_path, "eval", "same", Start.RESUME) as first:
        with claim(tmp_path, "eval", "same", Start.RESUME) as second:
            assert first.path != second.path
        with claim(tmp_path, "eval", "same", Start.RESUME) as resumed:
            assert resumed.path == second.path
            with claim(tmp_path, "eval", "same", Start.RESUME) as third:
                assert third.path not in (first.path, second.path)


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_two_runs_at_once_do_not_mix_and_a_stopped_process_resumes(certigym, tmp_path, stop):
    waiting = threading.Event()
    weights = Checkpoint(stops_at=3, stop=waiting.set)
    with serving(weights) as url:
        words = ["eval", SHOOT, *TASKS[:-1], "-m", "m", "--base-url", url]
        program = [Path(sys.executable).with_name("certigym"), *map(str, words)]
        with subprocess.Popen(program, stdout=subprocess.PIPE, text=True) as process:
            try:
                assert waiting.wait(300)
                [held] = tmp_path.rglob("traces.jsonl")
                weights.skilled = False
                beside = certigym(*words, "--json", "-o", "outputs")
                # Without it, the stopped run is the latest again.
                folder_of(beside).rename(tmp_path / "beside")
            finally:
                process.send_signal(stop)
            out = process.communicate()[0]
        with held.open("a") as torn:
            torn.write('{"id": "cut short')
        assert [rollout.solved for rollout in read_rollouts(held)] == [True, True]
        resumed = certigym(*words, "--json")
    assert (score_of(beside), score_of(resumed)) == ((6, 0), (6, 2 / 6))
    if stop == signal.SIGTERM:
        assert (process.returncode, "100% (34-100)" in out) == (130, True)
