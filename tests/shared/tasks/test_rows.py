"""Task files as people and their tools save them."""

import gzip
import json
import uuid

import datasets
import pandas
import pyarrow
import pyarrow.parquet
import pytest

import certigym_mix
from certigym import BadInput
from certigym.tasks import dispatch, rows
from tests.support import make_tasks, write_lines


@pytest.fixture(scope="module")
def tasks():
    return [task.row() for task in make_tasks("certigym-mix", 8)]


def instances(rows):
    return [json.loads(row["instance"]) for row in rows]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", lambda tasks: json.dumps(tasks)),
        ("a.JSON", lambda tasks: "\r\n" + json.dumps(tasks, indent=2)),
        ("a.json", lambda tasks: "\n".join(map(json.dumps, tasks))),
        ("a.json.gz", lambda tasks: json.dumps(tasks)),
        ("a.jsonl.gz", lambda tasks: "\n".join(map(json.dumps, tasks))),
    ],
)
def test_each_layout_gives_the_same_tasks(tmp_path, tasks, name, text):
    content = text(tasks).encode()
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith("gz") else content)
    assert certigym_mix.load_dataset(source=tmp_path / name).to_list() == tasks


def test_one_pretty_printed_instance_is_one_task(tmp_path, tasks):
    (tmp_path / "one.json").write_text(json.dumps(instances(tasks)[0], indent=1))
    assert (
        instances(certigym_mix.load_dataset(source=tmp_path / "one.json")) == instances(tasks)[:1]
    )


SAVERS = {
    "pandas.parquet": lambda rows, file: pandas.DataFrame(rows).to_parquet(file),
    "pandas.json": lambda rows, file: pandas.DataFrame(
        pyarrow.Table.from_pylist(rows).to_pandas()
    ).to_json(file, orient="records"),
    "datasets.parquet": lambda rows, file: datasets.Dataset.from_list(rows).to_parquet(file),
    "datasets.jsonl": lambda rows, file: datasets.Dataset.from_list(rows).to_json(file),
}


@pytest.mark.parametrize("name", SAVERS)
@pytest.mark.parametrize("env", ["shoot-scheduling", "bimanual-chore-scheduling"])
def test_instances_stored_as_objects_survive_a_table(tmp_path, name, env):
    objects = instances(task.row() for task in make_tasks(env, 4))
    SAVERS[name]([{"instance": one} for one in objects], tmp_path / name)
    assert instances(certigym_mix.load_dataset(source=tmp_path / name)) == objects


@pytest.mark.parametrize("wrap", [lambda one: one, lambda one: {"instance": one}])
def test_objects_of_every_puzzle_survive_a_trip_from_json_to_parquet(tmp_path, tasks, wrap):
    file = write_lines(tmp_path / "a.jsonl", map(wrap, instances(tasks[::4] + tasks[1::4])))
    datasets.Dataset.from_json(file, cache_dir=tmp_path).to_parquet(tmp_path / "a.parquet")
    loaded = certigym_mix.load_dataset(source=tmp_path / "a.parquet")
    assert instances(loaded) == instances(certigym_mix.load_dataset(source=file))


def test_the_index_of_a_filtered_frame_is_no_field(tmp_path):
    objects = instances(task.row() for task in make_tasks("sudoku", 4))
    pandas.DataFrame(objects).iloc[[0, 1, 3]].to_parquet(tmp_path / "a.parquet")
    assert len(certigym_mix.load_dataset(source=tmp_path / "a.parquet")) == 3


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", b"\n\n\xff", "line 3: not UTF-8"),
        ("a.json", b'[\n{"env": 1},\n{]', "line 3: not JSON"),
        ("a.json", b"[3]", "item 1: not a JSON object"),
        ("a.jsonl.gz", b"plain", "Not a gzipped file"),
        ("a.jsonl.gz", gzip.compress(b" \n" * 999, mtime=0)[:-9], "cannot read"),
        ("a.jsonl", b"x" * 201, "line 1: a line may have at most 200"),
        ("a.json", b"[" + b"1,\n" * 99, "document may have at most 200"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, monkeypatch, name, content, cause):
    monkeypatch.setattr(rows, "MAX_LINE_CHARS", 200)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BadInput, match=cause):
        certigym_mix.load_dataset(source=tmp_path / name)


@pytest.mark.parametrize(
    "column",
    [
        pyarrow.array([b"\xff"]).view(pyarrow.string()),
        pyarrow.array([2**62], pyarrow.timestamp("ms")),
    ],
    ids=["not UTF-8", "past the year 9999"],
)
def test_a_parquet_value_that_python_cannot_hold_is_refused(tmp_path, column):
    pyarrow.parquet.write_table(pyarrow.table({"env": column}), path := tmp_path / "a.parquet")
    with pytest.raises(BadInput, match=r"a\.parquet"):
        certigym_mix.load_dataset(source=path)


def test_counts_past_a_limit_are_refused_at_once():
    with pytest.raises(BadInput, match="curriculum can order at most 1,000,000"):
        certigym_mix.load_dataset(10**9, curriculum=True)
    with pytest.raises(BadInput, match="held in memory"):
        certigym_mix.load_dataset(10**9)


def test_grade_takes_replies_as_tables_save_them(certigym, tmp_path, tasks):
    instance = tasks[0]["instance"]
    reply, ids = dispatch.solve(instance).reply, [uuid.UUID(int=number) for number in range(4)]
    columns = {
        "id": pyarrow.array([one.bytes for one in ids], pyarrow.uuid()),
        "instance": [instance] * 4,
        "reply": [reply, reply, reply, None],
        "cut_off": [0.0, float("nan"), 1.0, None],
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "replies.parquet")
    result = certigym("grade", "replies.parquet")
    verdicts = [json.loads(line) for line in result.out.splitlines()]
    assert [verdict["status"] for verdict in verdicts] == ["solved"] * 2 + ["unreadable"] * 2
    assert [verdict["id"] for verdict in verdicts] == list(map(str, ids))
    assert result.code == 0


def test_rows_carry_their_scoring_through_files(certigym, tmp_path):
    envs = json.dumps([{"env": "shoot-scheduling"}, {"env": "sudoku", "reward": "binary"}])
    certigym("build", "certigym-mix", "--envs", envs, "-n", 2, "--out", "mix.parquet")
    loaded = certigym_mix.load_dataset(source="mix.parquet")
    assert list(loaded["scoring"]) == [None, '{"reward": "binary"}']
    with pytest.raises(BadInput, match=r"reward.*made with 'binary'"):
        certigym_mix.load_dataset(source="mix.parquet", reward="additive")

    near_miss = loaded[1] | {"reply": rf"\boxed{{{'1' * 81}}}"}
    additive = near_miss | {"scoring": '{"reward": "additive"}'}
    graded = certigym("grade", write_lines(tmp_path / "replies.jsonl", [near_miss, additive]))
    assert [json.loads(line)["reward"] > 0 for line in graded.out.splitlines()] == [False, True]
