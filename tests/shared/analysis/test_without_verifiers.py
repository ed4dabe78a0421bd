"""The install without verifiers, as docs/evaluation.md gives it."""

import json
import os
import subprocess
import sys

import pytest

from certigym.analysis.endpoint import Completion, serving
from tests.shared.analysis.endpoints import SHOOT, Quiz
from tests.support import ROOT, code_blocks, player

PAGE = ROOT / "docs/evaluation.md"
COMMANDS_WITHOUT_VERIFIERS = """
import json, sys
sys.modules["verifiers"] = None
from certigym import cli

codes = []
for words in json.loads(sys.argv[1]):
    sys.argv[1:] = words.split()
    try:
        cli.main()
    except SystemExit as stop:
        codes.append(stop.code)
print(codes)
"""


def test_only_the_commands_that_play_rollouts_need_it(certigym, tmp_path):
    certigym("eval", SHOOT, "-n", 1)
    working = [
        "compare outputs outputs",
        "grade outputs",
        "show outputs",
        f"calibrate {SHOOT} -n 1",
    ]
    refused = [f"eval {SHOOT}", f"calibrate {SHOOT} -m m --base-url http://127.0.0.1:1/v1"]
    done = subprocess.run(
        [sys.executable, "-c", COMMANDS_WITHOUT_VERIFIERS, json.dumps(working + refused)],
        capture_output=True,
        text=True,
    )
    assert done.stdout.endswith("[0, 0, 0, 0, 2, 2]\n"), done.stderr
    assert done.stderr.count("needs verifiers") == 2


@pytest.mark.inspect
def test_the_inspect_task(tmp_path):
    venv = tmp_path / "venv"
    own = {"VIRTUAL_ENV": str(venv), "PATH": f"{venv / 'bin'}{os.pathsep}{os.environ['PATH']}"}

    def shell(script):
        done = subprocess.run(
            ["bash", "-ec", script], cwd=tmp_path, env=os.environ | own, capture_output=True
        )
        assert done.returncode == 0, (done.stdout + done.stderr).decode()
        return done.stdout

    *_, install, evaluate = code_blocks(PAGE, "text")
    [task] = code_blocks(PAGE, "python")
    (tmp_path / "task.py").write_text(task)
    subprocess.run(["uv", "venv", "--python", sys.executable, venv], check=True)
    shell(install.replace("git+$REPO", str(ROOT)))
    assert b"verifiers" not in shell("uv pip freeze")

    quiz = Quiz(32, "sudoku")

    def reply(request):
        right = quiz.solution(request)
        return [right, Completion(right, "length"), "No idea.", "No idea."][
            quiz.number(request) % 4
        ]

    with serving(player(reply)) as url:
        shell(evaluate.replace("http://127.0.0.1:8000/v1", url))
    results = json.loads(shell("inspect log dump --header-only logs/*"))["results"]
    assert results["completed_samples"] == 32
    assert results["scores"][0]["metrics"]["mean"]["value"] == 0.25
