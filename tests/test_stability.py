"""Generators keep their output, the splits stay apart, and stored tasks keep loading."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import certigym_mix
from certigym.tasks import registry
from certigym.tasks.rows import read_rows
from tests import golden
from tests.support import ROOT, make_tasks, prompt_of

ADVICE = "a change of output needs a new generator version, a changelog line and new digests"


def assert_golden(*python, hash_seed):
    variables = os.environ | {"PYTHONHASHSEED": hash_seed}
    output = subprocess.check_output([*python, "-m", "tests.golden"], cwd=ROOT, env=variables)
    assert json.loads(output) == {env: golden.pinned(env) for env in golden.FILES}, ADVICE


@pytest.mark.parametrize("hash_seed", ["0", "4242"])
def test_golden_digests(hash_seed):
    assert_golden(sys.executable, hash_seed=hash_seed)


@pytest.mark.slow
@pytest.mark.parametrize("version", ["3.11", "3.12", "3.13"])
def test_golden_digests_on_each_python(version):
    python = find_python(version)
    assert_golden(
        "uv", "run", "--isolated", "--locked", "-p", python, "python", hash_seed=version[2:]
    )


def find_python(version):
    """pyenv hides the versions that are not selected; uv finds or fetches any other."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    return str(next(pyenv.glob(f"versions/{version}.*/bin/python"), version))


@pytest.mark.parametrize("env", sorted(golden.FILES.keys() - {"certigym-mix"}))
def test_the_changelog_names_each_pinned_generators_version(env):
    assert f"`{env}` v{registry.puzzle(env).version}" in (ROOT / "CHANGELOG.md").read_text()


@pytest.mark.parametrize(
    ("env", "options"),
    [
        ("shoot-scheduling", {"scenes": 1, "days": 1, "sets": 1}),
        ("sudoku", {"size": 4, "blanks": 1}),
    ],
)
def test_the_splits_share_no_task_even_where_tasks_repeat(env, options):
    train = [prompt_of(task) for task in make_tasks(env, 3000, seed=1, **options)]
    held_out = {prompt_of(task) for task in make_tasks(env, 500, seed=2, split="eval", **options)}
    assert len(set(train)) < len(train)
    assert held_out.isdisjoint(train)


@pytest.mark.parametrize("file", sorted((ROOT / "tests/stored").iterdir()), ids=lambda f: f.name)
def test_stored_tasks_open_whole(file):
    rows = [row.fields for row in read_rows(str(file))]
    loaded = certigym_mix.load_dataset(source=file)
    assert loaded.to_list() == [{name: row[name] for name in loaded.column_names} for row in rows]
    assert {certigym_mix.grade(row["instance"], row["reply"]).reward for row in rows} == {1}
