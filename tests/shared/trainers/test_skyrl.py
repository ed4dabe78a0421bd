"""The SkyRL-gym environment in docs/episodes.md, through the real library."""

import pytest

import sudoku
from certigym.tasks import registry
from tests.support import ROOT, code_blocks

pytestmark = pytest.mark.skyrl


@pytest.fixture(scope="module")
def skyrl_gym():
    [example] = [b for b in code_blocks(ROOT / "docs/episodes.md", "python") if "skyrl_gym" in b]
    names = {}
    exec(example, names)
    return names["skyrl_gym"]


@pytest.mark.parametrize(
    ("options", "paid"), [({}, 0), ({"max_attempts": 2}, 0.9), ({"max_turns": 4}, 1)], ids=str
)
def test_a_row_is_played_to_its_end(skyrl_gym, options, paid):
    row, puzzle = sudoku.load_dataset(1, **options)[0], registry.puzzle("sudoku")
    replies = [sudoku.solve(row["instance"]).reply] if options else []
    if "max_turns" in options:
        replies = puzzle.moves.split(puzzle.parse(row["instance"]), replies[0], 3)
    env = skyrl_gym.make("certigym", env_config={}, extras=row)
    assert env.init(row["prompt"])[0] == row["prompt"]
    *earlier, last = [env.step(reply) for reply in ["I am not sure.", *replies]]
    assert [(step["done"], step["reward"]) for step in earlier] == [(False, 0)] * len(replies)
    assert all("could not be read" in step["observations"][0]["content"] for step in earlier[:1])
    assert (last["done"], last["reward"], last["observations"]) == (True, paid, [])
