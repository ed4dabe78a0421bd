"""Clean environments outside the checkout, resolved without the lock file."""

import json
import shutil
import subprocess
import sys
import tomllib

import pytest

from tests.conftest import PUZZLE_NAMES
from tests.support import ROOT

pytestmark = pytest.mark.slow

TRAINING_CLIENT = ROOT / "tests/shared/trainers/verifiers/training_client.py"
WITHOUT_VERIFIERS = """
import importlib, sys
from certigym import BadInput
from certigym.trainers import compute_score

package = importlib.import_module(sys.argv[1])
[row] = package.load_dataset(1)
assert package.play(row["instance"]).step(package.solve(row["instance"]).reply).reward == 1
try:
    package.load_environment()
except BadInput as error:
    print(error)
"""


def run(*words, cwd=None):
    done = subprocess.run(list(map(str, words)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a repository of its own, uncommitted changes included."""
    copy = tmp_path_factory.mktemp("repository")
    listed = run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.splitlines():
        if (ROOT / name).exists():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (["init"], ["add", "."], ["commit", "-m", "snapshot"]):
        run(*git, *step, cwd=copy)
    return copy


@pytest.fixture
def venv(tmp_path):
    run("uv", "venv", "--python", sys.executable, tmp_path / "venv")
    yield tmp_path / "venv"
    shutil.rmtree(tmp_path / "venv")


def uv_install(venv, *requirements):
    run("uv", "pip", "install", "--python", venv, *requirements, cwd=venv)


def pip_install(venv, *requirements):
    uv_install(venv, "pip")
    run(venv / "bin/python", "-m", "pip", "install", "--no-compile", *requirements, cwd=venv)


def installed(venv):
    listing = json.loads(run("uv", "pip", "list", "--python", venv, "--format", "json", cwd=venv))
    return {package["name"] for package in listing}


def solved_in_eval(venv, *words):
    report = json.loads(run(venv / "bin/certigym", "eval", *words, "-n", 4, "--json", cwd=venv))
    optimal = [row for row in report["results"] if row["player"] == "scripted/optimal"]
    return [row["env"] for row in optimal if row["solve_rate"] == 1]


def test_the_root_wheel(repository, venv, tmp_path):
    run("uv", "build", "--out-dir", tmp_path / "dist", cwd=repository)
    uv_install(venv, *(tmp_path / "dist").glob("*.whl"))
    assert not installed(venv) & {"certigym-core", *PUZZLE_NAMES}
    assert solved_in_eval(venv) == PUZZLE_NAMES
    run(venv / "bin/python", TRAINING_CLIENT, cwd=venv)
    run(
        venv / "bin/certigym",
        "show",
        "sudoku",
        "--min-difficulty=2",
        "--max-difficulty=2",
        cwd=venv,
    )


def test_the_root_from_git_with_pip(repository, venv):
    pip_install(venv, f"git+{repository.as_uri()}")
    assert solved_in_eval(venv) == PUZZLE_NAMES


def test_the_training_client_with_the_next_verifiers(repository, venv):
    source = f"git+{repository.as_uri()}#subdirectory=packages/shoot_scheduling"
    uv_install(venv, source, "verifiers>=0.4.1.dev0", "renderers>=0.1.13.dev0")
    run(venv / "bin/python", TRAINING_CLIENT, cwd=venv)


@pytest.mark.parametrize("name", PUZZLE_NAMES)
def test_one_environment_needs_no_sibling_and_works_without_verifiers(repository, venv, name):
    module = name.replace("-", "_")
    project = tomllib.loads((repository / "packages" / module / "pyproject.toml").read_text())
    # The Environments Hub classifies a package by this requirement.
    assert any(line.startswith("verifiers") for line in project["project"]["dependencies"])

    (venv / "excluded.txt").write_text("verifiers\nrenderers\n")
    source = f"git+{repository.as_uri()}#subdirectory=packages/{module}"
    uv_install(venv, source, "--excludes", "excluded.txt")
    packages = installed(venv)
    assert packages & {"certigym", "certigym-core", *PUZZLE_NAMES} == {"certigym-core", name}
    assert not packages & {"verifiers", "openai"}
    assert ("numba" in packages) == (name in ("bimanual-chore-scheduling", "sudoku"))
    said = run(venv / "bin/python", "-c", WITHOUT_VERIFIERS, module, cwd=venv)
    assert "load_environment needs verifiers" in said
    run(venv / "bin/certigym", "validate", name, "-n", 2, cwd=venv)


def test_pip_with_the_core_named(repository, venv):
    folders = ("shared", "packages/shoot_scheduling", "packages/certigym_mix")
    pip_install(venv, *(f"git+{repository.as_uri()}#subdirectory={folder}" for folder in folders))
    assert solved_in_eval(venv, "certigym-mix") == ["certigym-mix/shoot-scheduling"]
