import json
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest

import sudoku
from certigym import Unproved, Unsolvable
from certigym.puzzle.seeding import Rng
from sudoku.generation import bank
from sudoku.grid import BY_SIZE, changed_clues
from sudoku.solvers import engine
from tests.packages.sudoku.techniques import hardest_technique

# Column 5 has two cells left for the digits 1, 5 and 6, which guessing by cell never notices.
HOPELESS = ".....5.8....6.1.43..........1.5........1.6...3.......553.....61........4........."


def solve(puzzle, **fields):
    return json.loads(sudoku.solve(json.dumps({"puzzle": puzzle, **fields})).instance)


def minimal(size, count):
    rng = Rng(f"minimal {size}")
    return [filled for _ in range(count) if (filled := engine.dig(BY_SIZE[size].empty, rng))]


def test_solution_counts_match_a_list_of_every_4x4_grid():
    geometry, rng = BY_SIZE[4], Rng("counts")
    rows = ["".join(row) for row in product("1234", repeat=4) if len(set(row)) == 4]
    bands = [a + b for a in rows for b in rows if len({*a[:2], *b[:2]}) == 4]
    grids = [a + b for a in bands for b in bands if geometry.is_solution(a + b)]
    assert len(grids) == 288
    seen = set()
    for _ in range(300):
        puzzle = "".join(rng.choice("1234" + "." * 12) for _ in range(16))
        fitting = [grid for grid in grids if not changed_clues(puzzle, grid)]
        census = engine.census(puzzle, 1000)
        assert census.solutions == ("none", "one", "several")[min(len(fitting), 2)], puzzle
        assert len(fitting) != 1 or [census.solution] == fitting
        seen.add(census.solutions)
    assert len(seen) == 3


@pytest.mark.parametrize("size", [4, 6, 9, 16])
def test_a_clash_among_the_clues_is_always_found(size):
    geometry, rng = BY_SIZE[size], Rng("clash")
    solution = minimal(size, 2)[0].solution
    for unit in geometry.units:
        one, other = rng.sample(unit.cells, 2)
        for grid in (list(solution), list(geometry.empty)):
            grid[one] = grid[other] = solution[one]
            assert engine.census("".join(grid), 1000).solutions == "none"


@pytest.mark.parametrize("size", [4, 6, 9])
def test_dug_puzzles_are_unique_and_minimal(size):
    for puzzle, solution in minimal(size, 50):
        assert BY_SIZE[size].is_solution(solution)
        assert engine.census(puzzle, 1000)[:2] == ("one", solution)
        for cell in changed_clues(puzzle, BY_SIZE[size].empty):
            fewer = f"{puzzle[:cell]}.{puzzle[cell + 1 :]}"
            assert engine.census(fewer, 1000).solutions == "several"


def test_ratings_match_the_techniques_on_plain_sets():
    puzzles = [filled.puzzle for filled in minimal(9, 40)]
    ratings = [engine.technique(puzzle) for puzzle in puzzles]
    assert ratings == [hardest_technique(puzzle) for puzzle in puzzles]
    assert set(ratings) == set(engine.TECHNIQUES)


def test_guesses_are_needed_exactly_where_locked_candidates_stop():
    for puzzle, _ in minimal(9, 200):
        deduced = engine.technique(puzzle) in ("singles", "locked_candidates")
        assert (engine.guesses(puzzle, 1000) == 0) == deduced


def test_threads_get_the_results_of_one():
    def work(seed):
        filled = engine.dig(BY_SIZE[9].empty, Rng(str(seed)))
        return filled, engine.technique(filled.puzzle), engine.census(filled.puzzle, 1000)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(400))) == list(map(work, range(400)))


def test_solve_fills_in_the_truth_and_replaces_a_stored_rating():
    solved = solve("3001103440102140", technique="trial")
    assert (solved["solution"], solved["technique"]) == ("3421123443122143", "singles")


@pytest.mark.parametrize(
    ("puzzle", "fields", "cause"),
    [
        ("34211234........", {}, "several"),
        ("34211234........", {"solution": "3421123443122143"}, "several"),
        ("34211234........", {"pins": "?" * 16, "max_clues": 8}, "several"),
        ("." * 256, {}, "several"),
        ("11" + "." * 79, {}, "no solution"),
        (HOPELESS, {}, "no solution"),
    ],
)
def test_solve_names_the_cause(puzzle, fields, cause):
    with pytest.raises(Unsolvable, match=cause):
        solve(puzzle, **fields)


def test_a_time_limit_is_a_bound_on_guesses():
    instance = json.dumps({"puzzle": bank.specimens()[-1].puzzle})
    with pytest.raises(Unproved, match="guesses"):
        sudoku.solve(instance, time_limit=1e-4)
    assert sudoku.solve(instance, time_limit=float("inf")) == sudoku.solve(instance)
