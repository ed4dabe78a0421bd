"""Hard 9x9 puzzles, mined ahead of time by `sudoku.miner` and listed from easiest to hardest."""

from bisect import bisect_left
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from certigym.puzzle.seeding import Draw, Split

WINDOW = 0.3
"""The share of the bank that any one difficulty draws from."""


class Specimen(NamedTuple):
    luck: float
    """The chance that singles and blind guesses solve it."""
    split: str
    """That of its solution. It is stored so that picking one need not solve any."""
    puzzle: str

    def line(self) -> str:
        return f"{self.luck:.4f} {self.split} {self.puzzle}"


def pick(draw: Draw) -> str:
    """A puzzle for a difficulty from 1 to 2. Both splits draw from the same stretch of the bank."""
    lines, ranks = _lines(), _ranks_of(draw.split)
    start = (draw.difficulty - 1) * (1 - WINDOW)
    first, stop = (bisect_left(ranks, share * len(lines)) for share in (start, start + WINDOW))
    return _specimen(lines[ranks[draw.rng.between(first, stop - 1)]]).puzzle


def specimens() -> list[Specimen]:
    return [_specimen(line) for line in _lines()]


def _specimen(line: str) -> Specimen:
    luck, split, puzzle = line.split()
    return Specimen(float(luck), split, puzzle)


@cache
def _lines() -> list[str]:
    return files("sudoku").joinpath("bank.txt").read_text(encoding="ascii").splitlines()


@cache
def _ranks_of(split: Split) -> list[int]:
    return [rank for rank, line in enumerate(_lines()) if split in line]
