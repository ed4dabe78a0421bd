"""Whose turn it is, so that every prefix holds each entry's share to within one task."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice

MAX_DENOMINATOR = 10**6


class Rota(Iterator[int]):
    """Earliest deadline first: of the entries not ahead of their share, the one soonest behind.

    Every entry then stays less than one task from its share.
    """

    def __init__(self, weights: Sequence[float], start: int = 0) -> None:
        fractions = [Fraction(weight).limit_denominator(MAX_DENOMINATOR) for weight in weights]
        scale = math.lcm(*(fraction.denominator for fraction in fractions))
        whole = [int(fraction * scale) for fraction in fractions]
        self._quotas = [quota // math.gcd(*whole) for quota in whole]
        self._round = sum(self._quotas)
        # Whatever is owed one longest wait before `start` is due by then, and goes before what is
        # not. So it does not matter who was ahead at that point, and earlier turns can be skipped.
        self._turn = max(0, start - self._round // min(self._quotas) - 1)
        shares = [divmod(self._turn * quota, self._round) for quota in self._quotas]
        self.taken = [due for due, _ in shares]
        between = [entry for entry, (_, rest) in enumerate(shares) if rest]
        for entry in between[: self._turn - sum(self.taken)]:
            self.taken[entry] += 1
        for _ in islice(self, start - self._turn):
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
