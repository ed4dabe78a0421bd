"""Mine the bank of hard 9x9 puzzles: `python -m sudoku.miner > bank.txt`.

Random puzzles are too easy to filter, so specimens come from climbs: drop a clue, add clues until
the solution is unique again, minimise, and go on from the hardest puzzle so far. Each lode takes
two. The first finds a puzzle that needs much backtracking. A lucky guesser still solves such a
puzzle one time in ten, so the second climbs on from there to puzzles where luck runs out.
"""

import heapq
import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from operator import ne
from statistics import fmean

from certigym.puzzle.seeding import Rng, split_of
from sudoku.generation.bank import Specimen
from sudoku.generation.splits import solution_key
from sudoku.grid import BLANK, BY_SIZE
from sudoku.solvers import engine
from sudoku.solvers.engine import Filled
from sudoku.symmetry import Symmetry, rearrangement

Score = Callable[[Filled, float], float]
"""How hard a puzzle is. Given its parent's score too, it can pass quickly over a poor child."""

GEOMETRY = BY_SIZE[9]
LODES = 4000
GOALS = (2, 50)
"""Mean guesses at the end of the first climb, for the first lode and the last."""
FIRST_CLIMB_STEPS = 5000
SECOND_CLIMB_STEPS = (100, 2500)
CANDIDATE_ONE_IN = 3
SPECIMENS_PER_LODE = 6
MIN_DISTANCE = 7
"""The fewest cells in which two specimens of one lode differ."""
BUDGET = 10_000
CLIMB_VIEWS, FINAL_VIEWS = 3, 32
"""A solver's guesses depend on the order of the cells, so they are averaged over symmetries."""
GLANCE_RUNS, CLIMB_RUNS, FINAL_RUNS = 2, 12, 128


def mine(lode: int) -> list[Specimen]:
    return deepen(lode, backtracking_puzzle(lode))


def backtracking_puzzle(lode: int) -> str:
    rng, goal = Rng(f"sudoku bank {lode}"), round(_rising(GOALS, lode), 1)
    while True:
        score = partial(_proof_guesses, _views(CLIMB_VIEWS, rng))
        for guesses, found in _climb([GEOMETRY.empty], score, FIRST_CLIMB_STEPS, rng):
            # A proof takes more guesses than a solution does, and a climb's score flatters it.
            if guesses >= 2 * goal and _takes_guesses(found.puzzle, goal, rng):
                return found.puzzle


def deepen(lode: int, start: str) -> list[Specimen]:
    """The best of a climb from `start`. They are relatives, so all must be of one split."""
    rng, steps = Rng(f"sudoku lode {lode}"), round(_rising(SECOND_CLIMB_STEPS, lode))
    score = partial(_guesses_over_luck, _views(CLIMB_VIEWS, rng), rng)
    climbed = sorted(islice(_climb(_one_clue_fewer(start), score, steps, rng), steps), reverse=True)
    split = split_of(solution_key(climbed[0][1].solution))
    kept: list[Filled] = []
    for _, found in climbed[: steps // CANDIDATE_ONE_IN]:
        is_new = all(sum(map(ne, found.puzzle, other.puzzle)) >= MIN_DISTANCE for other in kept)
        in_split = split_of(solution_key(found.solution)) == split
        if is_new and in_split and engine.technique(found.puzzle) == "trial":
            kept.append(found)
        if len(kept) == SPECIMENS_PER_LODE:
            break
    # Measured afresh, since the climb has adapted to its own runs.
    return [Specimen(round(engine.luck(f, FINAL_RUNS, rng), 4), split, f.puzzle) for f in kept]


def _climb(starts: list[str], score: Score, steps: int, rng: Rng) -> Iterator[tuple[float, Filled]]:
    """About `steps` puzzles with their scores, each a child of the best not yet used."""
    pool: list[tuple[float, str]] = []
    seen: set[str] = set()
    parent_score = 0.0
    while len(seen) < steps:
        for start in starts:
            child = engine.dig(start, rng)
            if child and child.puzzle not in seen:
                seen.add(child.puzzle)
                child_score = score(child, parent_score)
                heapq.heappush(pool, (-child_score, child.puzzle))
                yield child_score, child
        if not pool:
            return
        negated, parent = heapq.heappop(pool)
        starts, parent_score = _one_clue_fewer(parent), -negated


def _one_clue_fewer(puzzle: str) -> list[str]:
    return [
        puzzle[:at] + BLANK + puzzle[at + 1 :] for at, clue in enumerate(puzzle) if clue != BLANK
    ]


def _proof_guesses(views: Sequence[Symmetry], child: Filled, parent_score: float) -> float:
    first = engine.census(child.puzzle, BUDGET).guesses
    if 2 * first < parent_score:
        return first
    return fmean([first, *(engine.census(view(child.puzzle), BUDGET).guesses for view in views)])


def _guesses_over_luck(
    views: Sequence[Symmetry], rng: Rng, child: Filled, parent_score: float
) -> float:
    """How seldom blind guesses win, times the backtracking, which must not be lost on the way."""
    first = engine.census(child.puzzle, BUDGET).guesses
    glance = first / engine.luck(child, GLANCE_RUNS, rng)
    if 4 * glance < parent_score:
        return glance
    return _proof_guesses(views, child, 0) / engine.luck(child, CLIMB_RUNS, rng)


def _takes_guesses(puzzle: str, goal: float, rng: Rng) -> bool:
    """Judged on fresh symmetries, since the climb has adapted to its own."""
    return engine.technique(puzzle) == "trial" and goal <= fmean(
        engine.guesses(view(puzzle), BUDGET) for view in _views(FINAL_VIEWS, rng)
    )


def _views(count: int, rng: Rng) -> list[Symmetry]:
    return [rearrangement(GEOMETRY, rng) for _ in range(count)]


def _rising(ends: tuple[int, int], lode: int) -> float:
    """From one end to the other over the lodes, by a constant factor."""
    first, last = ends
    return first * math.pow(last / first, lode / (LODES - 1))


if __name__ == "__main__":
    mined = [specimen for lode in range(LODES) for specimen in mine(lode)]
    for specimen in sorted(mined, reverse=True):
        print(specimen.line())
