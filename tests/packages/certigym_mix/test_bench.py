import gzip
import json
from collections import Counter
from hashlib import sha256

import pytest

import certigym_mix
import sudoku
from certigym import BadInput
from certigym_mix.bench import BENCH_1

NAME = "certigym-bench-1"
DIGEST = "bc61b9b7a4d1bc4399b9e2f62d495a9126a574233c2baec26ce04ac1ac60acef"
CONTENT = gzip.decompress(BENCH_1.read_bytes())
ROWS = [json.loads(line) for line in CONTENT.splitlines()]


def test_it_never_changes():
    """A new benchmark gets a new name. Never update this digest."""
    assert sha256(CONTENT).hexdigest() == DIGEST


def test_it_loads_whole_with_25_tasks_of_each_puzzle_in_each_band():
    assert certigym_mix.load_dataset(source=NAME, split="eval").to_list() == ROWS
    cells = Counter((row["env"], row["difficulty"] // 1) for row in ROWS)
    assert list(cells.values()) == [25] * 16


def test_one_puzzle_takes_its_own_part():
    part = sudoku.load_dataset(source=NAME, split="eval", min_difficulty=2)
    assert part.to_list() == ROWS[-25:]


def test_it_cannot_be_trained_on_by_accident():
    with pytest.raises(BadInput, match="built for the eval split"):
        certigym_mix.load_dataset(source=NAME)


@pytest.mark.parametrize("words", [[NAME], ["certigym-mix", "--source", NAME]])
def test_eval_gives_one_score(certigym, words):
    narrow = ["--min-difficulty=-0.05", "--max-difficulty=0.05", "--json"]
    report = json.loads(certigym("eval", *words, *narrow).out)
    [optimal] = [row for row in report["overall"] if row["player"] == "scripted/optimal"]
    assert optimal["score"] == 1
