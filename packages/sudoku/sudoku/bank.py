"""Hard 9x9 puzzles, mined ahead of time by `sudoku.miner` and listed from easiest to hardest."""

from functools import cache
from importlib.resources import files

from certigym.puzzle.seeding import Draw, Split, split_of

WINDOW = 0.25
"""The share of a split's entries that any one difficulty draws from."""


def pick(draw: Draw) -> str:
    """An entry for a difficulty from 1 to 2."""
    own = entries_of(draw.split)
    position = (draw.difficulty - 1) * (1 - WINDOW) + draw.rng.random() * WINDOW
    return own[min(int(position * len(own)), len(own) - 1)]


def entries() -> list[str]:
    return files("sudoku").joinpath("bank.txt").read_text(encoding="ascii").split()


@cache
def entries_of(split: Split) -> list[str]:
    """An entry serves one split only, so no eval puzzle is a train puzzle in disguise."""
    return [puzzle for puzzle in entries() if split_of(puzzle) == split]
