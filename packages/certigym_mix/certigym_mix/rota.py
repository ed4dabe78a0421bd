"""Whose turn it is, so that every prefix holds each entry's share to within one task."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice

MAX_DENOMINATOR = 10**6


class Rota(Iterator[int]):
    """Earliest deadline first: of the entries not ahead of their share, the one soonest behind.

    Every entry then stays less than one task from its share, so the counts are exact after each
    round and whole rounds can be skipped.
    """

    def __init__(self, weights: Sequence[float], start: int = 0) -> None:
        fractions = [Fraction(weight).limit_denominator(MAX_DENOMINATOR) for weight in weights]
        scale = math.lcm(*(fraction.denominator for fraction in fractions))
        whole = [int(fraction * scale) for fraction in fractions]
        self._quotas = [quota // math.gcd(*whole) for quota in whole]
        self._round = sum(self._quotas)
        rounds, rest = divmod(start, self._round)
        self.taken = [quota * rounds for quota in self._quotas]
        self._turn = rounds * self._round
        for _ in islice(self, rest):
            pass

    def __next__(self) -> int:
        self._turn += 1
        _, chosen = min(
            (-(-(taken + 1) * self._round // quota), entry)
            for entry, (taken, quota) in enumerate(zip(self.taken, self._quotas, strict=True))
            if taken * self._round < self._turn * quota
        )
        self.taken[chosen] += 1
        return chosen
