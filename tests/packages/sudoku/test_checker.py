import json

import pytest

import sudoku
from certigym import BadInput, WrongInstance
from sudoku import PUZZLE, Sudoku, checker
from sudoku.generation import bank
from tests.support import make_tasks

SOLUTION = "3421123443122143"
SMALL = Sudoku(puzzle="3..11.344.1.214.", solution=SOLUTION)
WRITE = Sudoku(puzzle=SMALL.puzzle, solution=SOLUTION, pins="3.??????????????", max_clues=10)
ROWS = "3 4 2 1\n1 2 3 4\n4 3 1 2\n2 1 4 3"
OTHER_ROWS = "1 2 3 4\n3 4 1 2\n2 1 4 3\n4 3 2 1"


def boxed(grid):
    return rf"\boxed{{{grid}}}"


def kinds(grade):
    return [violation.kind for violation in grade.violations]


@pytest.mark.parametrize(
    "reply",
    [
        boxed(ROWS),
        boxed(r"\begin{array}{|cc|cc|}\hline 3&4&2&1\\1&2&3&4\\\hline 4&3&1&2\\2&1&4&3\end{array}"),
        boxed(r"\text{3421}\,\mathbf{1234}\;4312\quad 2143"),
        boxed("[[3, 4, 2, 1], [1, 2, 3, 4], [4, 3, 1, 2], [2, 1, 4, 3]]"),
        boxed(r"\substack{34 \mid 21 \\ 12 \vert 34 \\ 43 \| 12 \\ 21|43}."),
        boxed(r"\renewcommand{\arraystretch}{1.2}\begin{array}[t]{|*{2}{*{2}{c}|}}" + ROWS),
        boxed("34|21\n12|34\n--+--\n43|12\n21|43"),
        f"{boxed(OTHER_ROWS)}, no: {boxed(SOLUTION)}\n{OTHER_ROWS}",
    ],
)
def test_a_boxed_grid_earns_all_however_it_is_laid_out(reply):
    assert sudoku.grade(SMALL, reply).reward == 1


@pytest.mark.parametrize(
    "reply",
    [
        SOLUTION,
        f"<answer>{ROWS}</answer>",
        f"```text\n{ROWS}\n```\nAll 4 rows check out.\n...",
        f"{OTHER_ROWS}\nOr rather:\n{ROWS}",
        f"{OTHER_ROWS}\n\n{ROWS}\n",
        ROWS.replace("\n", "\\\\\n\\hline\n") + "\nEach row sums to\n$$1+2+3+4=10$$",
        ROWS.replace("\n", "\r\n\r\n"),
        "+-----+-----+\n| 3 4 | 2 1 |\n| 1 2 | 3 4 |\n+-----+-----+\n| 4 3 | 1 2 |\n| 2 1 | 4 3 |",
        "3 **4** │ 2 1\n1 2 │ 3 4\n────┼────\n4 3 │ 1 2\n2 1 │ 4 3",
    ],
)
def test_a_right_grid_without_a_box_is_solved_but_loses_formatting(reply):
    grade = sudoku.grade(SMALL, reply)
    assert (grade.status, grade.reward) == ("solved", 0.75)


@pytest.mark.parametrize(
    "reply",
    [
        boxed(SOLUTION[:-1]),
        boxed(SOLUTION + "1"),
        boxed(SOLUTION * 2),
        boxed(f"{SOLUTION} or {SOLUTION}"),
        boxed(rf"\neq {SOLUTION}"),
        boxed(SOLUTION.replace("4", "5")),
        boxed(SOLUTION.replace("4", "\N{SUPERSCRIPT FOUR}")),
        boxed(SMALL.puzzle),
        f"{ROWS}\n{boxed('')}",
        f"{boxed(SOLUTION)} \\boxed{{3421",
        f"{ROWS}\n{ROWS}",
        f"{ROWS}\nAgain:\n3 4 2 1\n1 2 3 4",
        f"{ROWS}\nAgain:\n3 4",
        f"{ROWS}\nAgain:\n3 _ _ 1",
        f"{ROWS}\n\n3 4 2 1\n1 2 3 4",
        "3 4 2\n1 1 2 3 4\n4 3 1 2\n2 1 4 3",
        f"It is not {SOLUTION}",
    ],
)
def test_a_broken_last_answer_is_unreadable(reply):
    grade = sudoku.grade(SMALL, reply)
    assert (grade.status, grade.reward) == ("unreadable", 0)


def test_letters_may_be_in_either_case_and_fill_a_bare_row():
    task = PUZZLE.parse(make_tasks("sudoku", 1, size=16, max_difficulty=0)[0].instance)
    rows = "\n".join(task.solution[start : start + 16] for start in range(0, 256, 16))
    assert sudoku.grade(task, boxed(task.solution.lower())).reward == 1
    assert sudoku.grade(task, f"A grid:\n{rows.lower()}\nA fine one.").reward == 0.75


@pytest.mark.parametrize(("options", "halvings"), [({}, 1), ({"correctness_decay": 2}, 4)])
def test_correctness_halves_for_every_few_wrong_cells(options, halvings):
    task = PUZZLE.parse(make_tasks("sudoku", 1)[0].instance)
    eight_wrong = task.solution[1:8] + task.solution[0] + task.solution[8:]
    grade = sudoku.grade(task, boxed(eight_wrong), reward="additive", **options)
    assert grade.parts == {"correctness": 0.5**halvings, "validity": 0, "formatting": 1}


def test_a_valid_grid_that_changes_clues_earns_no_validity():
    grade = sudoku.grade(SMALL, boxed(OTHER_ROWS), reward="additive")
    assert kinds(grade) == ["changed_clue"]
    assert grade.reward == pytest.approx(0.25 + 0.5 * 0.5 ** (16 / (8 * 16 / 81)))


def test_feedback_names_repeats_and_changed_clues_and_no_solution_digit():
    grade = sudoku.grade(SMALL, boxed("3321123443122113"))
    assert [(found.message, found.subjects) for found in grade.violations] == [
        ("Some clues are changed: r4c3 must be 4.", ("r4c3",)),
        ("Row 1 repeats 3.", ("r1c1", "r1c2")),
        ("Row 4 repeats 1.", ("r4c2", "r4c3")),
        ("Column 2 repeats 3.", ("r1c2", "r3c2")),
        ("Column 3 repeats 1.", ("r3c3", "r4c3")),
        ("Box 1 repeats 3.", ("r1c1", "r1c2")),
        ("Box 4 repeats 1.", ("r3c3", "r4c3")),
    ]


@pytest.mark.parametrize(
    ("markings", "expected"),
    [
        (
            {"cages": [{"cells": ["r1c1", "r1c2"], "sum": 7}]},
            [("cage_sum", "The cage of r1c1 and r1c2 sums to 3, not 7.", ("r1c1", "r1c2"))],
        ),
        (
            {"cages": [{"cells": ["r1c3", "r2c1"], "sum": 3}]},
            [
                ("cage_repeat", "The cage of r1c3 and r2c1 repeats 3.", ("r1c3", "r2c1")),
                ("cage_sum", "The cage of r1c3 and r2c1 sums to 6, not 3.", ("r1c3", "r2c1")),
            ],
        ),
        (
            {"thermos": [["r2c1", "r2c2", "r2c3"]]},
            [
                (
                    "thermo_order",
                    "The thermometer from r2c1 to r2c3 does not rise: r2c2 is 4 and r2c3 is 1.",
                    ("r2c2", "r2c3"),
                )
            ],
        ),
        (
            {"arrows": [["r1c2", "r1c3", "r2c2"]]},
            [
                (
                    "arrow_sum",
                    "The rest of the arrow from r1c2 to r2c2 sums to 7, but r1c2 is 2.",
                    ("r1c2", "r1c3", "r2c2"),
                )
            ],
        ),
    ],
)
def test_a_grid_that_breaks_only_a_marking_is_wrong(markings, expected):
    fields = {"puzzle": "." * 16, "solution": SOLUTION, **markings}
    grade = sudoku.grade(json.dumps(fields), boxed(OTHER_ROWS))
    assert (grade.status, grade.parts["validity"]) == ("wrong", 0)
    assert [(v.kind, v.message, v.subjects) for v in grade.violations] == expected


def test_a_second_solution_proves_the_instance_wrong():
    ambiguous = Sudoku(puzzle="34211234........", solution=SOLUTION)
    with pytest.raises(WrongInstance, match="second solution"):
        sudoku.grade(ambiguous, boxed("3421123421434312"))


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"solution": None}, "no ground truth"),
        ({"puzzle": SOLUTION}, "full grid"),
        ({"puzzle": "3..1"}, "puzzle: has 4 cells"),
        ({"puzzle": "3..51.344.1.214."}, "'5' at r1c4"),
        ({"puzzle": "ß..11.344.1.214."}, "ASCII"),
        ({"solution": "1" * 36}, "solution: has 36 cells"),
        ({"solution": SMALL.puzzle}, "solution: '.'"),
        ({"solution": "3321123443122143"}, "repeats"),
        ({"solution": "1234341221434321"}, "clue at r1c1"),
        ({"pins": "?" * 16}, "go together"),
        ({"pins": "." + "?" * 15, "max_clues": 16}, "pin at r1c1"),
        ({"pins": "?" * 16, "max_clues": 9}, "max_clues=9"),
    ],
)
def test_a_malformed_instance_raises(fields, named):
    with pytest.raises(BadInput, match=named):
        sudoku.grade(json.dumps(SMALL.model_dump() | fields), boxed(SOLUTION))


@pytest.mark.parametrize(
    ("grid", "expected"),
    [
        ("3..11.344.1.214.", []),
        ("3001103440102140", []),
        ("3..11.344.1.214.".replace(".", r"\cdot "), []),
        ("3..22.314.1.132.", []),
        ("3.211.344.1.214.", ["too_many_clues"]),
        ("34..1.344.1.214.", ["broken_pin"]),
        ("..211.344.1.214.", ["broken_pin"]),
        ("3..31.34........", ["repeat", "repeat"]),
        ("3...............", ["several_solutions"]),
        ("3.21.4..........", ["no_solution"]),
    ],
)
def test_a_written_puzzle_earns_one_or_nothing(grid, expected):
    grade = sudoku.grade(WRITE, boxed(grid))
    assert (kinds(grade), grade.reward) == (expected, float(not expected))


def test_a_bare_written_puzzle_may_end_in_an_empty_row():
    grade = sudoku.grade(WRITE, "Mine:\n3 . . .\n. 2 . 4\n. . 1 .\n. . . .\n")
    assert grade == sudoku.grade(WRITE, boxed("3....2.4..1....."))
    assert grade.status != "unreadable"


def test_a_written_puzzle_that_exhausts_the_bound_earns_nothing(monkeypatch):
    hard = bank.specimens()[-1].puzzle
    task = PUZZLE.with_truth(Sudoku(puzzle=hard, pins="?" * 81, max_clues=81))
    assert sudoku.grade(task, boxed(hard)).reward == 1
    monkeypatch.setattr(checker, "GRADING_GUESSES", 5)
    grade = sudoku.grade(task, boxed(hard))
    assert (kinds(grade), grade.reward) == (["undecided"], 0)
