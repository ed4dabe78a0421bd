"""Intervals, estimators and tests."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

K = TypeVar("K")
T = TypeVar("T")
Interval = tuple[float, float]

Z_95 = 1.96
GRID = 840
"""The exact test counts in steps of 1/840, which holds every rate of up to 8 rollouts."""
MAX_EXACT_WORK = 2 * 10**8


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def wilson(mean: float, count: float) -> Interval:
    """A 95% interval for a rate; conservative for any other mean of values from 0 to 1."""
    prior = Z_95**2 / count
    centre = (mean + prior / 2) / (1 + prior)
    margin = Z_95 * math.sqrt(max(0.0, mean * (1 - mean) + prior / 4) / count) / (1 + prior)
    return max(0.0, min(mean, centre - margin)), min(1.0, max(mean, centre + margin))


def exceeds(rate: float, chance: float, count: int, risk: float) -> bool:
    """Whether luck would lift `count` tries from `chance` to `rate` less often than `risk`."""
    if rate <= chance or chance == 0:
        return rate > chance
    # The binomial tail. Several rollouts of a task make its successes a fraction.
    successes = [rate * count + more for more in range(int((1 - rate) * count + 1e-9) + 1)]
    return math.fsum(_binomial(count, hits, chance) for hits in successes) < risk


def _binomial(count: int, hits: float, chance: float) -> float:
    misses = count - hits
    ways = math.lgamma(count + 1) - math.lgamma(hits + 1) - math.lgamma(misses + 1)
    return math.exp(ways + hits * math.log(chance) + misses * math.log1p(-chance))


def pass_at_each_k(tries: int, solved: int) -> list[float]:
    """For k from 1 to `tries`, the unbiased estimate that one of k tries solves the task."""
    estimates, all_fail = [], 1.0
    for drawn in range(tries):
        all_fail *= max(0, tries - solved - drawn) / (tries - drawn)
        estimates.append(1 - all_fail)
    return estimates


def paired_interval(differences: Sequence[float]) -> Interval:
    """A 95% interval for the mean of differences from -1 to 1.

    An imagined win and an imagined loss are added, so that a few tasks that all agree do not give
    an interval of no width.
    """
    count, total = len(differences) + 2, math.fsum(differences)
    centre, mean = total / count, total / len(differences)
    variance = (math.fsum(value**2 for value in differences) + 2) / count - centre**2
    margin = Z_95 * math.sqrt(variance / count)
    return max(-1.0, min(mean, centre - margin)), min(1.0, max(mean, centre + margin))


def paired_p_value(differences: Sequence[float]) -> float:
    """The two-sided chance of a sum this far from 0, were each difference's sign a coin toss.

    With one rollout of each task, this is McNemar's exact test.
    """
    import numpy

    steps = [step for value in differences if (step := round(value * GRID))]
    if not steps:
        return 1.0
    unit = math.gcd(*steps)
    sizes = [abs(step) // unit for step in steps]
    observed, largest = abs(sum(steps)) // unit, sum(sizes)
    if len(sizes) * largest > MAX_EXACT_WORK:
        return math.erfc(observed / math.sqrt(2 * sum(size**2 for size in sizes)))
    # The chance that the negative differences come to each total.
    chances = numpy.zeros(largest + 1)
    chances[0] = 1
    for size in sizes:
        chances[size:] += chances[:-size]
        chances /= 2
    return min(1.0, 2 * float(chances[: (largest - observed) // 2 + 1].sum()))
