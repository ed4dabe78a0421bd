"""Clauses over numbered variables, and the two shapes that the encoding builds from them."""

from collections.abc import Iterable, Sequence

from certigym.errors import Unproved

TRUE = 1
FALSE = -TRUE
MAX_SIZE = 4_000_000
"""Of variables and clauses together: under 1 GB, and some seconds to build."""

Ladder = list[int]
"""An integer in the order encoding: item t is the literal for "at least t"."""


class Formula:
    def __init__(self) -> None:
        self.variables = TRUE
        self.clauses: list[Sequence[int]] = [(TRUE,)]

    def variable(self) -> int:
        self.variables += 1
        return self.variables

    def add(self, clauses: Iterable[Sequence[int]]) -> None:
        self.clauses += [clause for clause in clauses if TRUE not in clause]
        require_small(self.variables + len(self.clauses))

    def ladder(self, least: int, most: int, length: int) -> Ladder:
        steps = [self.variable() for _ in range(least, most)]
        self.add([(-higher, lower) for lower, higher in zip(steps, steps[1:], strict=False)])
        return [TRUE] * (least + 1) + steps + [FALSE] * (length - most - 1)

    def at_most(self, terms: Sequence[tuple[int, int]], bound: int) -> None:
        """The weights of the true literals, among (literal, weight), sum to at most `bound`."""
        bound -= sum([weight for literal, weight in terms if literal == TRUE])
        terms = [term for term in terms if abs(term[0]) != TRUE]
        if bound < 0:
            self.add([(FALSE,)])
            return
        rest = sum([weight for _, weight in terms])
        reached = {0: TRUE}
        for literal, weight in terms:
            rest -= weight
            # Only the running totals from which the rest could still pass the bound matter.
            totals = {total + step for total in reached for step in (0, weight)}
            after = {t: self.variable() if t else TRUE for t in totals if bound - rest < t <= bound}
            clauses: list[Sequence[int]] = []
            for total, before in reached.items():
                if total in after:
                    clauses.append((-before, after[total]))
                if total + weight + rest > bound:
                    clauses.append((-before, -literal, after.get(total + weight, FALSE)))
            self.add(clauses)
            reached = after


def require_small(size: int) -> None:
    if size > MAX_SIZE:
        raise Unproved("the chores span too many minutes for a SAT encoding")
