import json
import os

import pyarrow.parquet
import pytest

import certigym_mix
from certigym.tasks import dataset, dispatch
from certigym.tasks.saving import whole_file
from certigym.trainers import compute_score
from tests.support import make_tasks, write_lines


@pytest.mark.parametrize("name", ["tasks.parquet", "deep/tasks.jsonl"])
def test_a_built_file_loads_back_to_the_same_tasks(certigym, name, monkeypatch):
    monkeypatch.setattr(dataset, "BATCH_ROWS", 3)
    assert certigym("build", "certigym-mix", "-n", 4, "--out", name).code == 0
    assert (
        certigym_mix.load_dataset(source=name).to_list() == certigym_mix.load_dataset(4).to_list()
    )


def test_verl_columns_and_solutions(certigym):
    certigym(
        "build",
        "shoot-scheduling",
        "-n",
        3,
        "--out",
        "x.parquet",
        "--format=verl",
        "--with-solutions",
    )
    rows = pyarrow.parquet.read_table("x.parquet").to_pylist()
    assert [row["extra_info"]["index"] for row in rows] == [0, 1, 2]
    for row in rows:
        truth = row["reward_model"]["ground_truth"]
        assert compute_score(row["data_source"], row["reply"], truth, {})["score"] == 1
        assert dispatch.grade(row["instance"], row["completion"][0]["content"]).solved


@pytest.mark.parametrize("name", ["out.parquet", "out.jsonl"])
def test_a_failed_build_leaves_the_old_file_alone(certigym, tmp_path, name, monkeypatch):
    monkeypatch.setattr(dataset, "BATCH_ROWS", 1)
    rows = [task.row() for task in make_tasks("shoot-scheduling", 3)]
    source = write_lines(tmp_path / "in.jsonl", [*rows, {"days": 0}])
    (tmp_path / name).write_text("old")
    assert certigym("build", "shoot-scheduling", "--source", source, "--out", name).code == 2
    assert (tmp_path / name).read_text() == "old"
    assert {path.name for path in tmp_path.iterdir()} == {"in.jsonl", name}


def test_chores_are_cross_checked_as_they_are_written(certigym, tmp_path):
    [task] = make_tasks("bimanual-chore-scheduling", 1)
    instance = json.loads(task.instance)
    source = write_lines(tmp_path / "in.jsonl", [instance | {"optimum": instance["optimum"] + 1}])
    result = certigym("build", task.env, "--source", source, "--out", "out.jsonl")
    assert (result.code, (tmp_path / "out.jsonl").exists()) == (1, False)


def test_a_link_is_written_through(certigym, tmp_path):
    (tmp_path / "link.jsonl").symlink_to("real.jsonl")
    assert certigym("build", "shoot-scheduling", "-n", 2, "--out", "link.jsonl").code == 0
    assert (tmp_path / "link.jsonl").is_symlink()
    assert len((tmp_path / "real.jsonl").read_text().splitlines()) == 2


def test_a_private_file_stays_private_when_it_is_replaced(tmp_path):
    (path := tmp_path / "out.jsonl").touch(0o600)
    with whole_file(path) as file:
        file.write(b"new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


def test_an_unfinished_file_has_no_name_and_an_abandoned_one_is_removed(tmp_path):
    abandoned = tmp_path / ".out.jsonl.1.partial"
    abandoned.touch()
    os.utime(abandoned, (0, 0))
    with whole_file(tmp_path / "out.jsonl") as file:
        file.write(b"whole")
        assert list(tmp_path.iterdir()) == [abandoned]
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("out.jsonl", "whole")
    ]
