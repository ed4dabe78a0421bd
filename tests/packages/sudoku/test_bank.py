import itertools
from statistics import fmean, median

import pytest

from calibration.sudokus import shape
from certigym.puzzle.seeding import Rng, split_of
from sudoku import PUZZLE, Sudoku, miner
from sudoku.difficulty import difficulty_of
from sudoku.generation import bank
from sudoku.generation.splits import solution_key
from sudoku.policies.sheet import fill
from sudoku.solvers import engine
from sudoku.solvers.engine import Filled
from tests.packages.sudoku.samples import instances


def luck(task):
    return engine.luck(Filled(task.puzzle, task.solution), 16, Rng("afresh"))


def test_every_entry_has_one_solution_needs_trial_and_states_its_split():
    entries = bank.specimens()
    assert entries == sorted(entries, reverse=True)
    assert len(entries) > 20_000
    for entry in entries:
        census = engine.census(entry.puzzle, 2000)
        assert census.solutions == "one"
        assert split_of(solution_key(census.solution)) == entry.split
        assert engine.technique(entry.puzzle) == "trial"


def test_no_entry_is_another_in_disguise():
    # Symmetries of one puzzle would be about equally lucky, and so would lie close together.
    hardest = bank.specimens()[-2000:]
    assert len({shape(entry.puzzle) for entry in hardest}) == len(hardest)


@pytest.mark.parametrize("split", ["train", "eval"])
def test_blind_guessing_wins_ever_less_and_backtracking_grows(split):
    samples = [instances(200, at, split=split) for at in (1, 1.01, 1.5, 2)]
    lucks = [fmean(map(luck, tasks)) for tasks in samples]
    assert all(easier > 1.8 * harder for easier, harder in itertools.pairwise(lucks))
    assert lucks[-1] < 0.02
    guesses = [fmean(PUZZLE.traits(task)["guesses"] for task in tasks) for tasks in samples]
    assert guesses == sorted(guesses)
    assert guesses[-1] >= 25


def test_luck_is_how_often_a_blind_guesser_wins():
    rng, tasks = Rng("guesser"), instances(300, 1)
    wins = fmean(fill(task.puzzle, rng) == task.solution for task in tasks)
    assert wins == pytest.approx(fmean(map(luck, tasks)), abs=0.07)
    assert luck(instances(1, 0.5)[0]) == 1


@pytest.mark.parametrize("at", [1.2, 1.5, 1.8])
def test_a_puzzle_from_a_source_is_rated_as_the_bank_would_place_it(at):
    assert median(map(difficulty_of, instances(60, at))) == pytest.approx(at, abs=0.1)


def test_an_easy_puzzle_that_needs_trial_is_rated_below_the_bank():
    task = max(instances(20, 1), key=luck)
    assert difficulty_of(PUZZLE.with_truth(Sudoku(puzzle=task.puzzle))) == 0.9


@pytest.mark.parametrize("lode", [1, 1000, 2000])
def test_the_miner_reproduces_the_bank(lode):
    mined = miner.mine(lode)
    assert mined
    assert set(mined) <= set(bank.specimens())
