"""Find a shortest schedule and prove it: by a bound, by the compiled search, or else by CP-SAT."""

import math
import sys
from time import monotonic
from typing import NamedTuple

from bimanual_chore_scheduling.model import Chores, Schedule
from bimanual_chore_scheduling.prompt import reply_for
from bimanual_chore_scheduling.solvers import bounds, greedy
from bimanual_chore_scheduling.solvers.intervals import Intervals
from certigym.errors import Unproved, Unsolvable

PACKING_RATIO = 2
"""Where a load is this many times the critical path, proofs need to count, as only CP-SAT can."""
PACKING_CONFLICTS = 6000
"""All that the compiled search may spend on such chores."""


class Proof(NamedTuple):
    schedule: Schedule
    optimum: int
    bound: int
    """The closed-form bound."""


def solve(chores: Chores, time_limit: float) -> tuple[Chores, str]:
    proof = minimise(chores, time_limit)
    return chores.model_copy(update={"optimum": proof.optimum}), reply_for(proof.schedule)


def minimise(chores: Chores, time_limit: float) -> Proof:
    """Raises `Unproved` or `Unsolvable`; ignores a stored optimum."""
    solver, cap = Solver(chores), chores.latest_start()
    quick = greedy.list_schedule(chores, solver.paths.ahead())
    if all(start <= cap for _, start in quick.values()):
        best = solver.shortest(solver.bound, chores.makespan(quick) - 1, {}, time_limit) or quick
    else:
        horizon = cap + max([max(task.minutes.values()) for task in chores.tasks])
        best = solver.shortest(solver.bound, horizon, {}, time_limit) or {}
    if not best:
        raise Unsolvable(f"no schedule starts every task by start_cap={cap}")
    return Proof(best, chores.makespan(best), solver.bound)


def minimise_with_effort(chores: Chores, least: int, most: int) -> Proof | None:
    """The proof, if the compiled search needs from `least` to `most` conflicts for it.

    That count is the same on every machine. The chores must have the default start cap.
    """
    from bimanual_chore_scheduling.solvers.orderings import Orderings

    paths = bounds.paths(chores)
    bound = bounds.closed_form(chores, paths)
    horizon = chores.makespan(greedy.list_schedule(chores, paths.ahead()))
    try:
        search = Orderings(chores, paths, horizon, {})
        best = search.shortest(bound, most, math.inf)
    except Unproved:
        return None
    return Proof(best, chores.makespan(best), bound) if best and search.conflicts >= least else None


def decide(chores: Chores, makespan: int, time_limit: float) -> Schedule | None:
    """A schedule that ends by `makespan`, or None on a proof that there is none."""
    return Solver(chores).shortest(makespan, makespan, {}, time_limit)


class Solver:
    """Answers questions about one set of chores. Each raises `Unproved` at its time limit."""

    def __init__(self, chores: Chores) -> None:
        self.chores = chores
        self.paths = bounds.paths(chores)
        self.bound = bounds.closed_form(chores, self.paths)

    def complete(self, placed: Schedule, time_limit: float) -> Schedule | None:
        """A schedule that keeps what is placed and ends by the stored optimum, if there is one."""
        optimum = self.chores.optimum
        assert optimum is not None, "the core solves an instance before it is played or explained"
        return self.shortest(optimum, optimum, placed, time_limit)

    def shortest(
        self, floor: int, horizon: int, placed: Schedule, time_limit: float
    ) -> Schedule | None:
        """The shortest that ends by `horizon`, if any does. One that ends by `floor` will do."""
        if horizon < self.bound:
            return None
        from bimanual_chore_scheduling.solvers.orderings import Orderings

        deadline = monotonic() + time_limit
        is_packing = self.bound > PACKING_RATIO * self.paths.critical()
        conflicts = PACKING_CONFLICTS if is_packing else sys.maxsize
        try:
            orderings = Orderings(self.chores, self.paths, horizon, placed)
            return orderings.shortest(floor, conflicts, time_limit / 2)
        except Unproved:
            return self._by_cp_sat(floor, horizon, placed, deadline)

    def _by_cp_sat(
        self, floor: int, horizon: int, placed: Schedule, deadline: float
    ) -> Schedule | None:
        # Asking for the floor outright is quicker than descending to it.
        tight = Intervals(self.chores, floor, placed).find(deadline - monotonic())
        if tight or floor == horizon:
            return tight
        return Intervals(self.chores, horizon, placed).shortest(floor + 1, deadline - monotonic())
