import json
import random
from itertools import combinations, pairwise, permutations
from statistics import median

import pytest

import sudoku
from certigym import BadInput, Unproved, Unsolvable
from sudoku import PUZZLE, Sudoku, crosscheck
from sudoku.grid import BY_SIZE, clue_count
from sudoku.solvers import engine
from tests.packages.sudoku import oracle
from tests.packages.sudoku.samples import instances

FIELDS = {"killer": "cages", "thermo": "thermos", "arrow": "arrows"}
SUBSETS = [list(some) for count in (1, 2, 3) for some in combinations(FIELDS, count)]
SOLUTION = "3421123443122143"
EMPTY = "." * 16


def fields_of(task):
    return json.loads(task.to_json())


def parse(**fields):
    return PUZZLE.parse(json.dumps({"puzzle": EMPTY, **fields}))


def test_solution_counts_match_a_list_of_every_4x4_grid():
    rows = ["".join(row) for row in permutations("1234")]
    bands = [a + b for a in rows for b in rows if len({*a[:2], *b[:2]}) == 4]
    grids = [a + b for a in bands for b in bands if BY_SIZE[4].is_solution(a + b)]
    rng, seen = random.Random(0), set()
    for count in [1, 2, 3] * 30:
        markings = oracle.random_markings(rng.choice(grids), rng, count)
        puzzle = "".join(rng.choice("1234" + "." * 80) for _ in range(16))
        task = {"puzzle": puzzle, **markings}
        fitting = [grid for grid in grids if oracle.solves(task, grid)]
        census = engine.count_solutions(parse(**task), 1000)
        assert census.solutions == ("none", "one", "several")[min(len(fitting), 2)], task
        assert not fitting or census.solution in fitting
        seen.add(census.solutions)
    assert len(seen) == 3


@pytest.mark.parametrize("size", [6, 9, 16])
def test_scattered_and_overlapping_markings_are_solved_at_every_size(size):
    rng, solution = random.Random(size), oracle.full_grid(size)
    markings = oracle.random_markings(solution, rng, 80)
    puzzle = "".join(digit if rng.random() < 0.3 else "." for digit in solution)
    task = PUZZLE.with_truth(parse(puzzle=puzzle, **markings))
    assert (task.solution, task.technique) == (solution, None)


@pytest.mark.parametrize("size", [4, 6, 9])
@pytest.mark.parametrize("variants", SUBSETS, ids="+".join)
def test_there_is_one_solution_and_each_variant_matters(size, variants):
    for at in (-1, 0.5, 2.3):
        (task,) = instances(1, at, size=size, variants=variants)
        fields = fields_of(task)
        assert [variant for variant, field in FIELDS.items() if field in fields] == variants
        assert crosscheck.cross_check(task, 60).outcome == "agreed"
        for variant in variants:
            without = {key: value for key, value in fields.items() if key != FIELDS[variant]}
            rival = engine.variant_census(
                task.puzzle, parse(**without).markings, 10**5, task.solution
            )
            assert rival.solution != task.solution
            assert oracle.solves(without, rival.solution)


def test_above_2_every_puzzle_has_all_three_and_ever_fewer_givens():
    assert not any(task.is_variant for task in instances(10, 2))
    samples = [instances(count, at) for count, at in ((21, 2.01), (21, 2.5), (5, 3))]
    assert all(t.cages and t.thermos and t.arrows for tasks in samples for t in tasks)
    assert [median(clue_count(t.puzzle) for t in tasks) for tasks in samples] == [13, 6, 0]
    easy, middle, hard = (median(PUZZLE.traits(t)["guesses"] for t in tasks) for tasks in samples)
    assert 3 * easy < middle < hard / 10


def test_cages_are_connected_and_lines_can_be_drawn():
    def touch(one, other):
        return abs(one // 9 - other // 9), abs(one % 9 - other % 9)

    for task in instances(10, 2.5):
        cages = [m.cells for m in task.markings if m.variant == "killer"]
        lines = [m.cells for m in task.markings if m.variant != "killer"]
        for group in (cages, lines):
            assert len(set().union(*group)) == sum(map(len, group))
        for cells in cages:
            reached = {cells[0]}
            for _ in cells:
                reached |= {c for c in cells for r in reached if sum(touch(c, r)) == 1}
            assert reached == set(cells)
        for cells in lines:
            assert all(max(touch(a, b)) == 1 for a, b in pairwise(cells))


def test_the_on_ramp_starts_at_four_blanks_for_each_variant():
    for variants in SUBSETS:
        blanks = {task.puzzle.count(".") for task in instances(3, -1, variants=variants)}
        assert blanks == {4 * len(variants)}


def test_variants_are_a_set_however_they_are_given():
    spellings = ("arrow, killer", ["killer,arrow"], ["arrow", "killer", "arrow"])
    assert len({tuple(instances(2, variants=given)) for given in spellings}) == 1


def test_a_prompt_states_every_marking_and_no_rule_that_is_not_used():
    (task,) = instances(1, 3, size=6)
    prompt = PUZZLE.prompt(task)
    assert all(f"- {' + '.join(cage.cells)} = {cage.sum}\n" in prompt for cage in task.cages)
    assert all(f"- {' < '.join(cells)}\n" in prompt for cells in task.thermos)
    assert all(f"- {first} = {' + '.join(rest)}\n" in prompt for first, *rest in task.arrows)
    thermo_only = PUZZLE.prompt(parse(thermos=[["r1c1", "r1c2"]]))
    assert not any(word in thermo_only for word in ("Cage", "Arrow", "given", "A to G"))
    assert "G count as" in PUZZLE.prompt(parse(puzzle="." * 256, thermos=[["r1c1", "r1c2"]]))


def test_unused_fields_are_left_out_of_the_json():
    cages = [{"cells": ["r1c1", "r1c2"], "sum": 7}]
    stored = fields_of(parse(cages=cages, thermos=[], solution=SOLUTION))
    assert stored.keys() == {"env", "format_version", "puzzle", "solution", "cages"}
    assert stored["cages"] == cages
    assert not parse(cages=[], arrows=None).is_variant


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"cages": [{"cells": [], "sum": 3}]}, "cages.0: must have 1 to 4 cells"),
        ({"cages": [{"cells": ["r1c1"], "sum": 10**30}]}, "cages.0: sum must be from 1 to 10"),
        ({"cages": [{"cells": ["r1c1"]}]}, "cages.0.sum"),
        ({"thermos": [["r1c1", "r1c2"], ["r1c1"]]}, "thermos.1: must have 2 to 4 cells"),
        ({"thermos": [["r1c1", "r1c5"]]}, "'r1c5' is not a cell"),
        ({"arrows": [["r1c1", "r1c2", "r1c1"]]}, "arrows.0: r1c1 appears twice"),
        ({"arrows": [["r1c1", "r2c2"]] * 257}, "arrows.*at most 256"),
        ({"thermos": [["r1c2", "r1c1"]], "solution": SOLUTION}, "breaks thermos.0"),
        ({"arrows": [["r1c2", "r1c1"]], "solution": SOLUTION}, "breaks arrows.0"),
        ({"cages": [{"cells": ["r1c1", "r2c3"], "sum": 6}], "solution": SOLUTION}, "cages.0"),
        ({"arrows": [["r1c1", "r2c3"]], "pins": "?" * 16, "max_clues": 4}, "pins cannot go"),
    ],
)
def test_bad_markings_are_refused_with_their_place(fields, cause):
    with pytest.raises(BadInput, match=cause):
        parse(**fields)


def test_solve_names_the_cause():
    with pytest.raises(Unsolvable, match="no solution"):
        sudoku.solve(parse(cages=[{"cells": ["r1c1", "r2c3"], "sum": 2}]))
    with pytest.raises(Unsolvable, match="several"):
        sudoku.solve(parse(thermos=[["r1c1", "r1c2"]]))
    (hard,) = instances(1, 2.8)
    with pytest.raises(Unproved, match="guesses"):
        sudoku.solve(hard, time_limit=1e-4)
    unsolved = Sudoku.marked(hard.puzzle, None, hard.markings)
    assert sudoku.solve(unsolved).instance == hard.to_json()
