import json
import random
import subprocess
import sys

import pytest

from certigym import BadInput, Unproved, WrongInstance
from certigym.puzzle import cpsat
from certigym.puzzle.validation import validate
from certigym.puzzle.verdict import CrossCheck
from certigym.tasks import registry
from sudoku.crosscheck import PARAMETERS, cross_check, refutation_conflicts
from sudoku.generation import bank
from sudoku.model import Cage, Sudoku
from tests.packages.sudoku import oracle
from tests.support import make_tasks

PROVED = CrossCheck("agreed", refutations=1)
PUZZLE, SOLUTION = "3..11.344.1.214.", "3421123443122143"


def checked(time_limit=60, **fields):
    # Not validated: the cross-check must not lean on the instance model's own checks.
    return cross_check(Sudoku.model_construct(**fields), time_limit)


def assert_caught(found, cause):
    assert (found.outcome, found.refutations) == ("disagreed", 0)
    assert cause in found.detail


@pytest.mark.parametrize("solution", [SOLUTION, None])
def test_a_proper_puzzle_is_proved(solution):
    assert checked(puzzle=PUZZLE, solution=solution) == PROVED


def test_a_full_grid_is_its_own_only_solution():
    assert checked(puzzle=SOLUTION, solution=SOLUTION) == PROVED


@pytest.mark.parametrize("size", oracle.BOXES)
def test_a_planted_second_solution_is_caught(size):
    solution = oracle.full_grid(size)
    # With every 1 and 2 blank, the two digits can trade places.
    puzzle = solution.replace("1", ".").replace("2", ".")
    assert_caught(checked(puzzle=puzzle, solution=solution), "several solutions")
    assert (
        validate(
            registry.puzzle("sudoku"), Sudoku(puzzle=puzzle, solution=solution).to_json()
        ).outcome
        == "disagreed"
    )


@pytest.mark.parametrize(
    "puzzle",
    [
        "1..1" + "." * 12,
        "1..." + "." * 8 + "1...",
        "1....1" + "." * 10,
        "12....3." + "." * 4 + "..4.",
    ],
    ids=["row", "column", "box", "no clash among the clues"],
)
def test_a_puzzle_with_no_solution_is_caught(puzzle):
    assert_caught(checked(puzzle=puzzle), "no solution")


def test_a_planted_wrong_solution_is_caught():
    assert_caught(checked(puzzle=PUZZLE, solution="1234341221434321"), f"finds {SOLUTION}")


def test_boxes_of_6x6_are_two_rows_by_three_columns():
    grid = oracle.full_grid(6)
    assert checked(puzzle=grid) == PROVED
    assert_caught(checked(puzzle="".join(grid[column::6] for column in range(6))), "no solution")


@pytest.mark.parametrize(("size", "blanks"), [(4, 9), (6, 18), (9, 38), (16, 85)])
def test_counts_solutions_as_backtracking_does(size, blanks):
    rng, counts = random.Random(size), set()
    for _ in range(30):
        cells = list(oracle.random_symmetry(size, rng)(oracle.full_grid(size)))
        for cell in rng.sample(range(size * size), rng.randint(blanks, blanks * 4 // 3)):
            cells[cell] = "."
        if rng.random() < 0.3:
            cells[cells.index(".")] = rng.choice(oracle.digits(size))
        puzzle = "".join(cells)
        count = oracle.count_solutions(puzzle)
        counts.add(count)
        if count == 1:
            assert checked(puzzle=puzzle) == PROVED
        else:
            assert_caught(checked(puzzle=puzzle), "several solutions" if count else "no solution")
    assert counts == {0, 1, 2}


@pytest.mark.parametrize(
    ("puzzle", "pins", "max_clues", "cause"),
    [
        (PUZZLE, "4.", 10, "breaks a pin"),
        (PUZZLE, "34", 10, "breaks a pin"),
        (PUZZLE, "..", 10, "breaks a pin"),
        (PUZZLE, "3.", 9, "has 10 clues"),
        ("3" + "." * 15, "3.", 10, "several solutions"),
    ],
)
def test_a_planted_bad_witness_is_caught(puzzle, pins, max_clues, cause):
    assert_caught(checked(puzzle=puzzle, pins=pins.ljust(16, "?"), max_clues=max_clues), cause)


@pytest.mark.parametrize(("size", "blanks"), [(4, 14), (6, 24)])
def test_counts_a_variants_solutions_as_backtracking_does(size, blanks):
    rng, counts = random.Random(size), set()
    for _ in range(40):
        cells = list(oracle.random_symmetry(size, rng)(oracle.full_grid(size)))
        markings = oracle.random_markings("".join(cells), rng, 2)
        for cell in rng.sample(range(size * size), blanks):
            cells[cell] = "."
        if rng.random() < 0.3:
            markings[rng.choice(["thermos", "arrows"])][0].reverse()
        task = {"puzzle": "".join(cells), **markings}
        count = oracle.count_solutions(task["puzzle"], markings)
        counts.add(count)
        found = cross_check(Sudoku.model_validate_json(json.dumps(task)), 60)
        if count == 1:
            assert found == PROVED
        else:
            assert_caught(found, "several solutions" if count else "no solution")
    assert counts == {0, 1, 2}


@pytest.mark.parametrize(
    ("markings", "kept"),
    [
        ({"cages": [Cage(("r1c2", "r2c2"), 6)]}, True),
        ({"cages": [Cage(("r1c2", "r2c2"), 7)]}, False),
        ({"cages": [Cage(("r1c3", "r2c2"), 4)]}, False),
        ({"thermos": [("r2c1", "r2c2", "r1c2")]}, True),
        ({"thermos": [("r2c1", "r2c2", "r1c3")]}, False),
        ({"arrows": [("r1c2", "r1c3", "r2c2")]}, True),
        ({"arrows": [("r1c3", "r2c2", "r1c2")]}, False),
    ],
    ids=["cage", "cage sum", "cage repeat", "thermo", "level thermo", "arrow repeat", "arrow sum"],
)
def test_each_variant_rule_is_enforced(markings, kept):
    found = checked(puzzle=PUZZLE, solution=SOLUTION, **markings)
    assert found == (PROVED if kept else CrossCheck("disagreed", "the puzzle has no solution"))


def test_conflicts_measure_the_refutation_of_a_second_solution():
    puzzles = [Sudoku(puzzle=entry.puzzle) for entry in bank.specimens()[-10:]]
    hard = list(map(registry.puzzle("sudoku").with_truth, puzzles))
    assert refutation_conflicts(Sudoku(puzzle=PUZZLE, solution=SOLUTION), 60) == 0
    assert any(refutation_conflicts(task, 60, **PARAMETERS) for task in hard)
    with pytest.raises(Unproved):
        refutation_conflicts(hard[0], 0)
    with pytest.raises(WrongInstance, match="another solution"):
        refutation_conflicts(Sudoku(puzzle="34211234........", solution=SOLUTION), 60)
    with pytest.raises(BadInput, match="no stored solution"):
        refutation_conflicts(Sudoku(puzzle=PUZZLE), 60)


def test_a_witness_at_the_cap_is_proved():
    assert checked(puzzle=PUZZLE, pins="3.".ljust(16, "?"), max_clues=10) == PROVED


def test_no_time_is_unchecked():
    assert checked(time_limit=0, puzzle=PUZZLE).outcome == "unchecked"


def test_a_refutation_that_runs_out_of_time_is_unchecked(monkeypatch):
    search, limits = cpsat.search, iter([60, 0])
    monkeypatch.setattr(cpsat, "search", lambda model, _, **kw: search(model, next(limits), **kw))
    found = checked(puzzle=PUZZLE, solution=SOLUTION)
    assert (found.outcome, found.refutations) == ("unchecked", 0)
    assert "refuted" in found.detail


def test_does_not_import_numba():
    script = f"""
import sys
from sudoku.crosscheck import cross_check
from sudoku.model import Sudoku
print(cross_check(Sudoku(puzzle={PUZZLE!r}), 60).outcome, "numba" in sys.modules)
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.split() == ["agreed", "False"]


@pytest.mark.parametrize("eval_type", ["solve", "generate"])
@pytest.mark.parametrize("size", oracle.BOXES)
def test_generated_tasks_validate(size, eval_type):
    for task in make_tasks("sudoku", 2 if size == 16 else 10, size=size, eval_type=eval_type):
        assert validate(registry.puzzle(task.env), task.instance) == PROVED, task.id
