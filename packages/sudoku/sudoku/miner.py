"""Mine the bank of hard 9x9 puzzles: `python -m sudoku.miner > bank.txt`.

Random puzzles need under one guess on average, so filtering them gets nowhere. Each entry is a
climb instead: drop a clue, add clues until the solution is unique again, minimise, and go on from
the hardest puzzle so far. The puzzles of one climb are close relatives, so it yields only one.
"""

import heapq
from collections.abc import Iterator, Sequence
from statistics import fmean

from certigym.puzzle.seeding import Rng
from sudoku import engine
from sudoku.grid import BLANK, BY_SIZE
from sudoku.symmetry import Symmetry, rearrangement

GEOMETRY = BY_SIZE[9]
ENTRIES = 4000
FIRST_GOAL, LAST_GOAL = 2, 50
"""Mean guesses to find the solution. The goals between rise by a constant factor."""
CLIMB_STEPS = 5000
BUDGET = 10_000
CLIMB_VIEWS, FINAL_VIEWS = 3, 32
"""A solver's luck depends on the order of the cells, so guesses are averaged over symmetries."""


def mine(index: int) -> str:
    """The bank's entry `index`, from 0."""
    rng = Rng(f"sudoku bank {index}")
    goal = round(FIRST_GOAL * (LAST_GOAL / FIRST_GOAL) ** (index / (ENTRIES - 1)), 1)
    while True:
        for puzzle, proof_guesses in _climb(rng):
            # A proof takes more guesses than a solution does, and a climb's score flatters it.
            if proof_guesses >= 2 * goal and _is_hard(puzzle, goal, rng):
                return puzzle


def _climb(rng: Rng) -> Iterator[tuple[str, float]]:
    """Ever harder puzzles, each with the guesses that proving it unique takes."""
    views = [rearrangement(GEOMETRY, rng) for _ in range(CLIMB_VIEWS)]
    pool: list[tuple[float, str]] = []
    seen: set[str] = set()
    starts, parent_score = [GEOMETRY.empty], 0.0
    while len(seen) < CLIMB_STEPS:
        for start in starts:
            child = engine.dig(start, rng)
            if child and child.puzzle not in seen:
                seen.add(child.puzzle)
                score = _score(child.puzzle, views, parent_score)
                heapq.heappush(pool, (-score, child.puzzle))
                yield child.puzzle, score
        if not pool:
            return
        negated, parent = heapq.heappop(pool)
        starts, parent_score = _one_clue_fewer(parent), -negated


def _one_clue_fewer(puzzle: str) -> list[str]:
    return [
        puzzle[:at] + BLANK + puzzle[at + 1 :] for at, clue in enumerate(puzzle) if clue != BLANK
    ]


def _score(puzzle: str, views: Sequence[Symmetry], parent_score: float) -> float:
    first = engine.census(puzzle, BUDGET).guesses
    if 2 * first < parent_score:  # not worth a closer look
        return first
    return fmean([first, *(engine.census(view(puzzle), BUDGET).guesses for view in views)])


def _is_hard(puzzle: str, goal: float, rng: Rng) -> bool:
    """Judged on fresh symmetries, since the climb has adapted to its own."""
    views = (rearrangement(GEOMETRY, rng) for _ in range(FINAL_VIEWS))
    return engine.technique(puzzle) == "trial" and goal <= fmean(
        engine.guesses(view(puzzle), BUDGET) for view in views
    )


if __name__ == "__main__":
    for number in range(ENTRIES):
        print(mine(number), flush=True)
