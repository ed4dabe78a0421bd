import gzip
import json
from math import isqrt

import datasets
import pyarrow.parquet
import pytest

import sudoku
from certigym import BadInput
from certigym.analysis.validation import validate_job
from sudoku import PUZZLE, sources
from tests.packages.sudoku import oracle
from tests.packages.sudoku.samples import SLOW
from tests.support import make_tasks

HUB_NAME = "sapientinc/sudoku-extreme"
HEADER = "source,question,answer,rating"


@pytest.fixture(scope="module")
def puzzles():
    """Singles, locked candidates, trial, and the frontier."""
    levels = (0.1, 0.6, 0.9, 2)
    tasks = [make_tasks("sudoku", 1, min_difficulty=at, max_difficulty=at)[0] for at in levels]
    return [PUZZLE.parse(task.instance) for task in tasks]


@pytest.fixture
def rows(puzzles):
    rated = zip(puzzles, (0, 0, 1, 40), strict=True)
    return [f"ours,{p.puzzle},{p.solution},{rating}" for p, rating in rated]


@pytest.fixture
def write(tmp_path):
    def write(name, lines):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
        return str(path)

    return write


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """`datasets` takes a folder of the set's name for the set, so the Hub is never asked."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")


def load(source, count=None, **options):
    return [PUZZLE.parse(t.instance) for t in make_tasks("sudoku", count, source=source, **options)]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace(",", ";").upper(),
        lambda text: text.replace(",", "\t").replace(".", "0"),
        lambda text: "\n" + text.replace(",", ", ").replace("\n", "\n,,,\n\n"),
        lambda text: '"' + text.replace(",", '","').replace("\n", '"\n"') + '"',
        lambda text: text.replace("question,answer", "Puzzle,Solution"),
        lambda text: text.replace("answer", "ignored"),
        lambda text: text.replace("question,answer", "quizzes,solutions"),
        lambda text: text.replace("question,answer", "mission,target"),
        lambda text: text.partition("\n")[2],
        lambda text: f"Puzzles,,,\nSaved on 2024-01-05\n\n{text}",
        lambda text: f"{text}{20 * chr(10)}{HEADER}",
        lambda text: text.replace("ours,", "ours,'"),
    ],
)
def test_a_csv_loads_however_it_was_saved(puzzles, rows, write, saved):
    assert load(write("a.csv", [saved("\n".join([HEADER, *rows]))])) == puzzles


def test_a_text_file_has_a_puzzle_a_line(puzzles, write):
    file = write("a.txt", ["# ours", *(f" {p.puzzle}\r\n" for p in puzzles), "3001103440102140"])
    *large, small = load(file)
    assert (large, small.solution) == (puzzles, "3421123443122143")
    assert load(file, 2, seed_offset=1) == puzzles[1:3]
    with pytest.raises(BadInput, match="line 2: size is 4"):
        load(file, size=4)


def test_easy_and_hard_follow_the_rating_or_else_the_technique(puzzles, rows, write):
    rated = write("a.csv", [HEADER, *rows])
    assert load(rated, difficulty="easy") == puzzles[:2]
    assert load(rated, difficulty="hard", seed_offset=1) == puzzles[3:]
    plain = write("a.txt", [p.puzzle for p in puzzles])
    assert load(plain, difficulty="easy") == puzzles[:1]
    assert load(plain, difficulty="hard") == puzzles[2:]


def test_rows_get_a_difficulty_to_pick_and_order_by(puzzles, write):
    file = write("a.txt", [p.puzzle for p in reversed(puzzles)])
    assert load(file, curriculum=True) == puzzles
    assert load(file, max_difficulty=0.7, seed_offset=1) == puzzles[:1]
    assert load(file, min_difficulty=1.5, max_difficulty=2) == puzzles[3:]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("x,34211234........,3421123443122143,0", "several solutions"),
        ("x,3.21.4..........,,0", "no solution"),
        ("x,3..11.344.1.214.,1234341221434321,0", "changes the clue"),
        ("x,3..11.344.1.214.,3.42E+15,0", "solution: 3.42E.15 is a grid that a spreadsheet"),
        ("x,,3421123443122143,0", "puzzle: has 0 cells"),
        ("x,3..11.344.1.214.,,low", "rating 'low'"),
        ("x,y,3..11.344.1.214.,,0", "5 fields"),
        ('x,"3..11.344.1.214.', "end of data"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(rows, write, row, cause):
    with pytest.raises(BadInput, match=f"a.csv, line 5: .*{cause}"):
        load(write("a.csv", ["", HEADER, rows[0], "", row]), difficulty="easy")


def test_joined_tables_keep_the_ratings_above_their_second_header(puzzles, rows, write):
    assert load(write("a.csv", [HEADER, rows[2], HEADER, rows[0]]), difficulty="hard") == [
        puzzles[2]
    ]


def test_a_note_of_several_lines_holds_no_header(puzzles, write):
    lines = ["puzzle,note", f'{puzzles[0].puzzle},"a fine', "puzzle", 'indeed"']
    assert load(write("a.csv", lines)) == puzzles[:1]


def test_a_solution_that_is_not_a_number_is_missing(puzzles, tmp_path):
    table = pyarrow.table({"puzzle": [puzzles[0].puzzle], "solution": [float("nan")]})
    pyarrow.parquet.write_table(table, path := tmp_path / "a.parquet")
    assert load(str(path)) == puzzles[:1]


def test_a_table_names_each_column_once(write):
    with pytest.raises(BadInput, match="line 1: the columns question and puzzle each name"):
        load(write("a.csv", ["question,puzzle"]))


def in_rows(grid, between="", box_rule="", band_rule=None):
    size = isqrt(len(grid))
    height, width = oracle.BOXES[size]
    for number in range(size):
        row = grid[number * size :][:size]
        if band_rule is not None and number and number % height == 0:
            yield band_rule
        yield box_rule.join(between.join(row[at : at + width]) for at in range(0, size, width))


def zeros(grid):
    return grid.replace(".", "0")


TEXT_LAYOUTS = {
    "solution after": lambda p: [p.puzzle, p.solution],
    "solution beside": lambda p: [f"{zeros(p.puzzle)},{p.solution}"],
    "solution first": lambda p: [f'"{p.solution}";"{p.puzzle}"'],
    "hash and rating": lambda p: [f"0123456789abcdef {zeros(p.puzzle)}  1.2"],
    "number and remark": lambda p: [f"17\t{p.puzzle} # ED=11.9/1.2/1.2"],
    "tagged": lambda p: [f"puzzle,{p.puzzle}", f"solution,{p.solution}"],
    "a list": lambda p: [str(list(zeros(p.puzzle)))],
    "label, then groups": lambda p: [f"Hard: {' '.join(in_rows(p.puzzle))}"],
    "cells, then words": lambda p: [f"{' '.join(zeros(p.puzzle))} rated hard"],
    "labelled rows": lambda p: [f"Row {n}: {row}" for n, row in enumerate(in_rows(p.puzzle, " "))],
    "titles": lambda p: ["Grid 01", *in_rows(zeros(p.puzzle))],
    "no titles": lambda p: in_rows(p.puzzle),
    "numbered": lambda p: ["12.", *in_rows(p.puzzle.lower(), ",", ",")],
    "sdk": lambda p: ["#AAna", "#B01-02-2024", "[Puzzle]", *in_rows(p.puzzle)],
    "ss": lambda p: ["*---*", *in_rows(p.puzzle, "", "|", "|---+---+---|"), "*---*"],
    "dated": lambda p: ["2024-1-2", "[12.1.2024]", "1/2/24 10:30", *in_rows(zeros(p.puzzle))],
    "serial numbers": lambda p: ["=== 10001 ===", *in_rows(p.puzzle)],
    "framed numbers": lambda p: ["**** 1 ****", "-- 12 --", *in_rows(p.puzzle)],
    "forum": lambda p: [
        ".-------.-------.-------.",
        *in_rows(p.puzzle, " ", " | ", ":-------+-------+-------:"),
        "'-------'-------'-------'",
    ],
    "ruled": lambda p: ["_" * 21, "-" * 81, "*" * 16, *in_rows(p.puzzle, "", "|", "---|---|---")],
    "ruled solution": lambda p: [
        row for grid in (p.puzzle, p.solution) for row in in_rows(grid, "", "|", "---|---|---")
    ],
    "dashes between boxes": lambda p: in_rows(p.puzzle, " ", " - "),
    "saved game": lambda p: [
        "[Puzzle]",
        *in_rows(p.puzzle),
        "[State]",
        *in_rows(p.solution[:-1] + "."),
        "[PencilMarks]",
        *["12,,345,"] * p.geometry.size,
    ],
    "state, then no title": lambda p: [*in_rows(p.puzzle), "[state]", *in_rows(p.puzzle)],
    "spaced": lambda p: [*in_rows(p.puzzle, " ", "  ", ""), ""],
    "qqwing": lambda p: [
        *in_rows(p.puzzle, " ", " | ", "-------|-------|-------"),
        "",
        *in_rows(p.solution, " ", " | ", "-------|-------|-------"),
        "Number of Givens: 25",
        "Time: 1.25 milliseconds",
    ],
}


@pytest.fixture(scope="module")
def of_each_size():
    tasks = (make_tasks("sudoku", 2, size=size, max_difficulty=0.1) for size in oracle.BOXES)
    return [PUZZLE.parse(task.instance) for pair in tasks for task in pair]


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
@pytest.mark.parametrize("layout", TEXT_LAYOUTS.values(), ids=TEXT_LAYOUTS)
def test_one_rule_reads_every_layout_of_text(of_each_size, write, layout, name):
    lines = [line for puzzle in of_each_size for line in layout(puzzle)]
    assert load(write(name, lines)) == of_each_size


BLANK_ROWS = "..............3.85..1.2.......5.7.....4...1...9.......5......73..2.1........4...9"


@pytest.mark.parametrize("blank", "Xx_*-")
def test_any_one_mark_may_be_the_blank(of_each_size, write, blank):
    upside_down = BLANK_ROWS[::-1]
    middle = BLANK_ROWS[9:18] + BLANK_ROWS[:9] + BLANK_ROWS[18:]
    grids = [BLANK_ROWS, upside_down, middle, *(p.puzzle for p in of_each_size)]
    for layout in (
        lambda grid: [grid],
        lambda grid: [f"id 7,{grid},1.2"],
        lambda grid: [*in_rows(grid), ""],
        lambda grid: ["Grid", *in_rows(grid, " ", " | ", "------+-------+------")],
    ):
        lines = [line for grid in grids for line in layout(grid.replace(".", blank))]
        assert [p.puzzle for p in load(write("a.txt", lines))] == grids
    table = ["puzzle", *(grid.replace(".", blank) for grid in grids)]
    assert [p.puzzle for p in load(write("a.csv", table))] == grids


@pytest.mark.parametrize("count", ["4", "1000", "49151", "100000", "1000000"])
def test_a_count_may_stand_above_the_puzzles(puzzles, write, count):
    assert load(write("a.txt", [count, *(p.puzzle for p in puzzles)])) == puzzles
    rows = [row for p in puzzles for row in in_rows(p.puzzle)]
    assert load(write("a.txt", ["Hard ones", count, "", *rows])) == puzzles


def test_a_damaged_first_puzzle_is_not_taken_for_a_count(write):
    with pytest.raises(BadInput, match="line 1: "):
        load(write("a.txt", ["134---3-2-133--.-", "3-----43-324-2-1"]))


def test_a_saved_game_needs_its_puzzle(puzzles, write):
    with pytest.raises(BadInput, match=r"line 1: \[State\] follows no puzzle"):
        load(write("a.sdk", ["[State]", *in_rows(puzzles[0].puzzle)]))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda p: [p.puzzle[1:]], "line 2: .*80 cells"),
        (lambda p: [f"id {zeros(p.puzzle)[1:]},{p.solution}"], "line 2: .*80 cells"),
        (lambda p: [f"id {p.puzzle.replace('.', 'x', 1)}"], "line 2: .*'X' at"),
        (lambda p: [p.puzzle.replace(".", "-")[1:]], "line 2: .*80 cells"),
        (lambda p: ["53007", p.puzzle], "line 2: .*neither a puzzle nor a row"),
        (lambda p: ["3400", p.puzzle], "line 2: .*after row 1"),
        (lambda p: ["1--2----"], "line 2: .*neither a puzzle nor a row"),
        (
            lambda p: in_rows(p.puzzle.replace(".", "-"), "", "|", "---|---|---"),
            "line 5: .*could be a ruled line or a row of blanks",
        ),
        (lambda p: [f"id {'-' * 64}{'1' * 17}"], "line 2: "),
        (lambda p: ["id,9.02E+70"], "line 2: .*spreadsheet"),
        (lambda p: [f"9,02E+70;{p.solution}"], "line 2: .*spreadsheet"),
        (lambda p: [f"{p.puzzle},{oracle.full_grid(9)}"], "line 2: .*changes the clue"),
        (lambda p: [f"{p.puzzle} {p.puzzle}"], "line 2: several puzzles"),
        (lambda p: list(in_rows(p.puzzle))[:8], "line 2: .*after row 8 the file ends"),
        (lambda p: [p.puzzle[:9], "Grid 2"], "line 2: .*after row 1 line 3 reads 'Grid 2'"),
        (lambda p: [f"Puzzle 7: {' '.join(p.puzzle)}"], "line 2: .*neither a puzzle nor a row"),
        (lambda p: ["53??7????"], "line 2: .*neither a puzzle nor a row"),
    ],
)
def test_a_damaged_puzzle_is_refused_and_never_skipped(puzzles, write, damage, cause):
    with pytest.raises(BadInput, match=cause):
        load(write("a.txt", [puzzles[0].puzzle, *damage(puzzles[0])]))


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.txt", "{}"), ("a.csv", "puzzle\n{}"), ("a.jsonl", '{{"env": "sudoku", "puzzle": "{}"}}')],
)
@pytest.mark.parametrize(
    ("grid", "cause"), [(oracle.full_grid(9), "full grid"), ("9.02E+70", "spreadsheet")]
)
def test_a_full_or_mangled_grid_is_never_a_task(write, name, text, grid, cause):
    with pytest.raises(BadInput, match=cause):
        load(write(name, [text.format(grid)]))


@pytest.mark.parametrize("number", ["9.02e70", "902" + "0" * 68, "3001103440102140"])
@pytest.mark.parametrize("fields", ['"puzzle": {}', '"puzzle": "3..11.344.1.214.", "solution": {}'])
def test_a_grid_stored_as_a_json_number_is_told_so(write, fields, number):
    instance = f'{{"env": "sudoku", {fields.format(number)}}}'
    for line in (instance, json.dumps({"instance": instance})):
        with pytest.raises(BadInput, match=r"line 1: .*E\+\d\d is a grid that a spreadsheet"):
            load(write("a.jsonl", [line]))


def outcomes(file, **options):
    jobs = sudoku.ENVIRONMENT.jobs(sudoku.ENVIRONMENT.configure({"source": file, **options}))
    return [(job.row.line, validate_job(job, 0.5).found.outcome) for job in jobs]


@pytest.mark.parametrize("header", ["# text", "puzzle"])
def test_validate_bounds_the_search_and_goes_on_past_a_bad_puzzle(write, header):
    lines = [header, SLOW, "3..11.344.1.214."]
    file = write("a.csv", lines)
    assert outcomes(file, curriculum=True) == [(3, "agreed"), (2, "unchecked")]
    assert outcomes(file, min_difficulty=0.8) == [(2, "unchecked")]
    assert outcomes(file, difficulty="hard") == [(2, "unchecked")]
    file = write("b.csv", [*lines, "34211234........"])
    assert outcomes(file) == [(2, "unchecked"), (3, "agreed"), (4, "disagreed")]
    with pytest.raises(BadInput, match=r"line 4: .*several solutions"):
        outcomes(file, max_difficulty=0.1)


def test_a_puzzle_that_reading_leaves_unsolved_is_still_proved(puzzles, rows, write, monkeypatch):
    monkeypatch.setattr(sources, "READING_TIME_LIMIT", 1e-9)
    assert load(write("a.csv", [HEADER, *rows])) == puzzles
    with pytest.raises(BadInput, match=r"line 2: .*several solutions"):
        load(write("a.csv", [HEADER, "x,34211234........,3421123443122143,0"]))


def test_a_file_may_be_compressed(puzzles, rows, tmp_path):
    (path := tmp_path / "a.CSV.gz").write_bytes(gzip.compress("\n".join([HEADER, *rows]).encode()))
    assert load(path, difficulty="easy") == puzzles[:2]


def test_parquet_has_the_columns_of_a_csv(puzzles, tmp_path):
    def parquet(**columns):
        pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "a.parquet")
        return tmp_path / "a.parquet"

    grids = [p.puzzle for p in puzzles]
    file = parquet(Quizzes=grids, solutions=[None, *(p.solution for p in puzzles[1:])])
    assert load(file) == puzzles
    assert load(parquet(question=grids, rating=[0, 0, 1, 40]), difficulty="easy") == puzzles[:2]
    with pytest.raises(BadInput, match=r"line 1: .*spreadsheet"):
        load(parquet(puzzle=[9.02e70]))
    with pytest.raises(BadInput, match="the columns are 'grid'"):
        load(parquet(grid=grids))


@pytest.mark.usefixtures("hub")
def test_sudoku_extreme_has_a_file_for_each_split(puzzles, rows, write, tmp_path):
    write(f"{HUB_NAME}/train.csv", [HEADER, *rows[:3]])
    write(f"{HUB_NAME}/test.csv", [HEADER, rows[3]])
    for source in (HUB_NAME, str(tmp_path / HUB_NAME)):
        assert load(source, num_train_examples=-1, num_eval_examples=1) == puzzles[:3]
        assert load(source, split="eval") == puzzles[3:]
    assert load(HUB_NAME, difficulty="hard") == puzzles[2:3]


@pytest.mark.usefixtures("hub")
def test_a_small_run_does_not_read_all_of_sudoku_extreme(puzzles, rows, write):
    write(f"{HUB_NAME}/train.csv", [HEADER, *rows * 3000, 'a,"broken'])
    assert load(HUB_NAME, 2) == puzzles[:2]
    with pytest.raises(BadInput, match=r"cannot read .*train\.csv"):
        load(HUB_NAME, 1, seed_offset=12_000)


@pytest.mark.usefixtures("hub")
def test_faults_in_sudoku_extreme_are_named(rows, write):
    write(f"{HUB_NAME}/train.csv", [HEADER, rows[0], "x,34211234........,,0"])
    with pytest.raises(BadInput, match=r"train\.csv, line 3: .*several"):
        load(HUB_NAME)
    with pytest.raises(BadInput, match=r"cannot read .*test\.csv"):
        load(HUB_NAME, split="eval")
    write(f"{HUB_NAME}/test.csv", ["other,columns", "1,2"])
    with pytest.raises(BadInput, match=r"cannot read .*test\.csv"):
        load(HUB_NAME, split="eval")


def test_a_file_of_tasks_is_left_to_the_core(write):
    built = sudoku.load_dataset(3, eval_type="generate").to_list()
    assert sudoku.load_dataset(source=write("a.jsonl", map(json.dumps, built))).to_list() == built
