import json

import pytest

import shoot_scheduling
from certigym import BadInput, Unsolvable, WrongInstance
from shoot_scheduling import load_dataset
from tests.support import make_tasks, write_lines

SHOOT = {"days": 2, "scenes": [{"id": "A", "set": "loft"}, {"id": "B", "set": "loft"}]}


@pytest.fixture
def built(tmp_path):
    rows = [task.row() for task in make_tasks("shoot-scheduling", 250)]
    return rows, write_lines(tmp_path / "tasks.jsonl", rows)


def test_a_source_gives_all_of_its_tasks_unless_a_count_is_given(built):
    rows, file = built
    assert load_dataset(source=file).to_list() == load_dataset(-1, source=file).to_list() == rows
    assert load_dataset(2, source=file, seed_offset=3).to_list() == rows[3:5]
    assert len(list(shoot_scheduling.load_environment(source=file).taskset)) == 250
    with pytest.raises(BadInput, match="only 250"):
        load_dataset(251, source=file)


def test_a_source_can_be_filtered_and_ordered_by_difficulty(built):
    rows, file = built
    easy = sorted((row for row in rows if row["difficulty"] <= 0.3), key=lambda r: r["difficulty"])
    assert load_dataset(source=file, max_difficulty=0.3, curriculum=True).to_list() == easy


@pytest.mark.parametrize(("made", "asked"), [("train", "eval"), ("eval", "train")])
def test_a_file_built_for_one_split_is_refused_for_the_other(tmp_path, made, asked):
    tasks = make_tasks("shoot-scheduling", 2, split=made, seed=-4)
    file = write_lines(tmp_path / "tasks.jsonl", [task.row() for task in tasks])
    assert len(load_dataset(source=file, split=made)) == 2
    with pytest.raises(BadInput, match=f"built for the {made} split"):
        load_dataset(source=file, split=asked)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_loads_however_it_was_saved(tmp_path, line_end):
    forms = [SHOOT, {"instance": SHOOT}, {"instance": json.dumps(SHOOT), "id": 7}]
    text = "\ufeff" + (line_end + "  " + line_end).join(map(json.dumps, forms))
    (tmp_path / "Own.JSONL").write_bytes(text.encode())
    dataset = load_dataset(source=tmp_path / "Own.JSONL")
    assert len(dataset) == len(set(dataset["id"])) == 3
    assert len(set(dataset["instance"])) == 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "not JSON"),
        ("[1]", "not a JSON object"),
        ('{"days": 1, "days": 2}', "duplicate"),
        (json.dumps(SHOOT | {"days": True}), "field days"),
        (json.dumps(SHOOT | {"precedence": [["A", "Z"]]}), "precedence"),
        (json.dumps(SHOOT | {"env": "sudoku"}), "field env"),
        (json.dumps({"instance": SHOOT, "difficulty": "hard"}), "field difficulty"),
    ],
)
def test_a_bad_row_is_named_by_file_line_and_field(tmp_path, line, cause):
    (tmp_path / "own.jsonl").write_text(f"{json.dumps(SHOOT)}\n\n{line}\n")
    with pytest.raises(BadInput, match=f"own.jsonl, line 3: .*{cause}"):
        load_dataset(source=tmp_path / "own.jsonl")


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "cannot read"), (b"\n", "no tasks"), (b"\xff\xfe{", "UTF-8")]
)
def test_an_unusable_file_is_refused(tmp_path, content, cause):
    if content:
        (tmp_path / "own.jsonl").write_bytes(content)
    with pytest.raises(BadInput, match=cause):
        load_dataset(source=tmp_path / "own.jsonl")


def test_an_unsolvable_shoot_of_ones_own_is_refused(tmp_path):
    with pytest.raises(Unsolvable, match="line 1"):
        load_dataset(source=write_lines(tmp_path / "own.jsonl", [SHOOT | {"days": 1}]))


def test_cross_check_refuses_wrong_ground_truth(tmp_path):
    file = write_lines(tmp_path / "own.jsonl", [SHOOT | {"solution": {"A": 1, "B": 1}}])
    assert len(load_dataset(source=file)) == 1
    with pytest.raises(WrongInstance, match="cross-check"):
        load_dataset(source=file, cross_check=True)


def test_frontier_rows_load_unless_a_bound_is_given(tmp_path):
    rows = [{"instance": SHOOT, "difficulty": level} for level in (0, 1, 2)]
    file = write_lines(tmp_path / "own.jsonl", rows)
    assert load_dataset(source=file)["difficulty"] == [0, 1, 2]
    assert load_dataset(source=file, max_difficulty=1)["difficulty"] == [0, 1]
    assert load_dataset(source=file, min_difficulty=0.5)["difficulty"] == [1, 2]


def test_options_that_a_source_cannot_honour_are_not_passed_over(built):
    with pytest.raises(BadInput, match="scenes"):
        load_dataset(source=built[1], scenes=3)
    with pytest.raises(BadInput, match="cannot read"):
        shoot_scheduling.load_environment(source="missing.jsonl")
