"""Clauses over numbered variables, streamed to a solver within a size and a time limit."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from time import monotonic

from certigym.errors import Unproved

TRUE = 1
FALSE = -TRUE
MAX_SIZE = 4_000_000
"""Clauses, and ladder rungs: a few hundred MB in the solver."""

Clause = Sequence[int]
Ladder = list[int]
"""An integer in the order encoding: item t is the literal for "at least t"."""


class Formula:
    def __init__(self, add_clause: Callable[[Clause], object], deadline: float) -> None:
        self._add_clause = add_clause
        self._deadline = deadline
        self._variables = TRUE
        self._size = 0
        add_clause((TRUE,))

    def variable(self) -> int:
        self._variables += 1
        return self._variables

    def add(self, clauses: Sequence[Clause]) -> None:
        self.spend(len(clauses))
        add_clause = self._add_clause
        for clause in clauses:
            if TRUE not in clause:
                add_clause(clause)

    def spend(self, size: int) -> None:
        self._size += size
        require_small(self._size)
        require_time(self._deadline)

    def ladder(self, least: int, most: int, length: int) -> Ladder:
        rungs = [self.variable() for _ in range(least, most)]
        self.add([(-higher, lower) for lower, higher in pairwise(rungs)])
        return [TRUE] * (least + 1) + rungs + [FALSE] * (length - most - 1)

    def at_most(self, terms: Iterable[tuple[int, int]], bound: int) -> None:
        """Among (literal, weight), the true literals weigh at most `bound`, which is 0 or more."""
        terms = list(terms)
        rest = sum([weight for _, weight in terms])
        reached = {0: TRUE}
        for literal, weight in terms:
            rest -= weight
            # Only the running totals from which the rest could still pass the bound matter.
            totals = {total + step for total in reached for step in (0, weight)}
            after = {t: self.variable() if t else TRUE for t in totals if bound - rest < t <= bound}
            self.add([(-was, after[total]) for total, was in reached.items() if total in after])
            self.add(
                [
                    (-was, -literal, after.get(total + weight, FALSE))
                    for total, was in reached.items()
                    if total + weight + rest > bound
                ]
            )
            reached = after


def require_small(size: int) -> None:
    if size > MAX_SIZE:
        raise Unproved("the chores are too many or too long for a SAT encoding")


def require_time(deadline: float) -> None:
    if monotonic() >= deadline:
        raise Unproved("SAT ran out of time before it had a proof")
