"""Clean environments outside the checkout, each ending in `certigym eval`."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.conftest import PUZZLE_NAMES
from tests.support import ROOT

pytestmark = pytest.mark.slow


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
    run(
        venv / "bin/certigym",
        "show",
        "sudoku",
        "--min-difficulty=2",
        "--max-difficulty=2",
        cwd=venv,
    )


@pytest.mark.parametrize("install", [uv_install, pip_install])
def test_the_root_from_git(repository, venv, install):
    install(venv, f"git+{repository.as_uri()}")
    assert solved_in_eval(venv) == PUZZLE_NAMES


@pytest.mark.parametrize("name", PUZZLE_NAMES)
def test_one_environment_brings_the_core_and_no_sibling(repository, venv, name):
    uv_install(venv, f"git+{repository.as_uri()}#subdirectory=packages/{name.replace('-', '_')}")
    packages = installed(venv)
    assert packages & {"certigym", "certigym-core", *PUZZLE_NAMES} == {"certigym-core", name}
    assert ("numba" in packages) == (name == "sudoku")
    assert solved_in_eval(venv) == [name]


def test_pip_with_the_core_named(repository, venv):
    folders = ("shared", "packages/shoot_scheduling", "packages/certigym_mix")
    pip_install(venv, *(f"git+{repository.as_uri()}#subdirectory={folder}" for folder in folders))
    assert solved_in_eval(venv, "certigym-mix") == ["certigym-mix/shoot-scheduling"]
