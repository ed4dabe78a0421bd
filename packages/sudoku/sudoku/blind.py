"""How near the solution a grid can come when its blanks are filled by luck.

Filling a unit's only blank is reasoning, so a puzzle that it solves is no blind win. But it earns
no partial credit, or a shuffle of each unit's missing digits would be paid for its lone blanks.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import accumulate, count, product

from sudoku.grid import BLANK, BY_CELLS

LUCK = 0.025
"""A blind fill does better than the mark set here in about this share of its tries, or fewer."""


# A trainer grades a whole group of replies against each instance.
@lru_cache(maxsize=64)
def wrong_when_blind(puzzle: str, solution: str) -> int:
    """The wrong cells of the best blind fill, on a lucky try."""
    geometry = BY_CELLS[len(puzzle)]
    size, blanks = geometry.size, puzzle.count(BLANK)
    missing = Counter(digit for clue, digit in zip(puzzle, solution, strict=True) if clue == BLANK)
    commonest_digit = blanks - max(missing.values(), default=0)
    noise = blanks - _right_with_noise(blanks, size)
    gaps = [unit.pick(puzzle).count(BLANK) for unit in geometry.units]
    rows, columns, boxes = gaps[:size], gaps[size:-size], gaps[-size:]
    # Missing digits in the wrong order leave two cells wrong at least.
    shuffled = max(2, blanks - max(map(_right_when_shuffled, (rows, columns, boxes))))
    return min(commonest_digit, noise, shuffled)


def chance_of_guessing(blanks: int, size: int) -> float:
    """How often the policy `guessed_rows` wins, if the blanks lie anywhere."""
    all_alone = math.comb(size, blanks) * size**blanks
    wins = _wins_by_shuffling(size)[blanks] - all_alone + all_alone / size**blanks
    return float(wins / math.comb(size * size, blanks))


@cache
def _wins_by_shuffling(size: int) -> dict[int, float]:
    """By the number of blanks: the ways to place them, each times its chance of a right shuffle."""
    ways = {0: 1.0}
    for _ in range(size):
        before, ways = ways, defaultdict(float)
        for (blanks, weight), gap in product(before.items(), range(size + 1)):
            ways[blanks + gap] += weight * math.comb(size, gap) / math.factorial(gap)
    return ways


def _right_with_noise(blanks: int, size: int) -> int:
    """Each blank takes a digit at random."""
    return _lucky(
        math.comb(blanks, right) * (size - 1) ** (blanks - right) / size**blanks
        for right in range(blanks + 1)
    )


def _right_when_shuffled(gaps: Sequence[int]) -> int:
    """Each unit takes its missing digits in a random order; `gaps` counts each one's blanks.

    A shuffle puts one digit right on average, and their sum is close to a Poisson variable.
    """
    shuffles = sum(gap > 1 for gap in gaps)
    chances = (math.exp(-shuffles) * shuffles**right / math.factorial(right) for right in count())
    return gaps.count(1) + _lucky(chances)


def _lucky(chances: Iterable[float]) -> int:
    """From the chances of 0, 1, 2... right cells, the number that is seldom passed."""
    return next(right for right, share in enumerate(accumulate(chances)) if share >= 1 - LUCK)
