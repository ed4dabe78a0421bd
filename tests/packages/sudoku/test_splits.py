import random

import pytest

from calibration.sudokus import shape
from certigym.puzzle.seeding import Rng, split_of
from sudoku import PUZZLE, Sudoku
from sudoku.generation import bank
from sudoku.grid import BY_SIZE
from sudoku.solvers import engine
from sudoku.symmetry import rearrangement, relabelling
from tests.packages.sudoku.oracle import random_symmetry
from tests.packages.sudoku.samples import instances


@pytest.mark.parametrize("size", [6, 9, 16])
@pytest.mark.parametrize("eval_type", ["solve", "generate"])
def test_no_symmetry_moves_a_task_to_the_other_split(size, eval_type):
    rng, keys = random.Random(size), set()
    for task in instances(4 if size == 16 else 30, 0, size=size, eval_type=eval_type):
        grids = task.model_dump(include={"puzzle", "solution", "pins"}, exclude_none=True)
        for _ in range(6):
            change = random_symmetry(size, rng)
            image = Sudoku(max_clues=task.max_clues, **{k: change(v) for k, v in grids.items()})
            assert PUZZLE.split_key(image) == PUZZLE.split_key(task)
        keys.add(PUZZLE.split_key(task))
    assert len(keys) > 2


@pytest.mark.parametrize("split", ["train", "eval"])
@pytest.mark.parametrize(
    "options",
    [
        {"size": 4, "max_difficulty": 3},
        {"size": 6, "max_difficulty": 3},
        {"size": 9, "max_difficulty": 2.5},
        {"size": 16, "max_difficulty": 0},
        {"size": 6, "blanks": 28},
        *({"size": size, "eval_type": "generate"} for size in (4, 6, 9)),
    ],
    ids=str,
)
def test_every_kind_of_task_is_made_in_its_split(split, options):
    for task in instances(24, split=split, min_difficulty=-1, **options):
        assert split_of(PUZZLE.split_key(task)) == split


def test_the_key_does_not_need_a_stored_solution():
    task = instances(1)[0]
    assert PUZZLE.split_key(Sudoku(puzzle=task.puzzle)) == PUZZLE.split_key(task)


@pytest.mark.parametrize(
    ("count", "at", "options"), [(30, 0.7, {"size": 6}), (400, 2, {})], ids=["6x6", "bank"]
)
def test_where_puzzles_repeat_no_eval_one_is_a_train_one_in_disguise(count, at, options):
    train, held_out = (
        {shape(task.puzzle) for task in instances(count, at, split=split, **options)}
        for split in ("train", "eval")
    )
    assert count // 10 < len(held_out) < count
    assert not train & held_out


@pytest.mark.parametrize(("eval_type", "field"), [("solve", "solution"), ("generate", "pins")])
def test_splits_share_nothing_even_on_the_smallest_grid(eval_type, field):
    train, held_out = (
        {getattr(t, field) for t in instances(800, 0, size=4, split=split, eval_type=eval_type)}
        for split in ("train", "eval")
    )
    assert len(held_out) > 20
    assert not train & held_out


def test_symmetries_keep_a_puzzle_and_its_shape():
    rng, geometry, puzzle = Rng(""), BY_SIZE[9], bank.specimens()[0].puzzle
    images = {relabelling(geometry, rng)(rearrangement(geometry, rng)(puzzle)) for _ in range(30)}
    assert len(images) == 30
    assert {shape(image) for image in images} == {shape(puzzle)}
    assert {engine.census(image, 1000).solutions for image in images} == {"one"}
