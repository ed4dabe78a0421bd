"""Find a shortest schedule and prove it: by a bound where that is met, or else by search."""

from time import monotonic
from typing import NamedTuple

from bimanual_chore_scheduling.model import Chores, Schedule
from bimanual_chore_scheduling.prompt import reply_for
from bimanual_chore_scheduling.solvers import bounds, greedy
from bimanual_chore_scheduling.solvers.intervals import Intervals
from certigym.errors import Unsolvable


class Proof(NamedTuple):
    schedule: Schedule
    optimum: int
    bound: int
    """The closed-form bound."""
    is_greedy: bool
    """Whether critical-path-first reaches the optimum."""


def solve(chores: Chores, time_limit: float) -> tuple[Chores, str]:
    proof = minimise(chores, time_limit)
    return chores.model_copy(update={"optimum": proof.optimum}), reply_for(proof.schedule)


def minimise(chores: Chores, time_limit: float) -> Proof:
    """Raises `Unproved` or `Unsolvable`; ignores a stored optimum."""
    paths = bounds.paths(chores)
    bound = bounds.closed_form(chores, paths)
    cap = chores.latest_start()
    quick = greedy.list_schedule(chores, paths.ahead())
    keeps_cap = all(start <= cap for _, start in quick.values())
    if keeps_cap:
        horizon = chores.makespan(quick) - 1
    else:
        horizon = cap + max([max(task.minutes.values()) for task in chores.tasks])
    if bound <= horizon and (shorter := _shortest(chores, {}, bound, horizon, time_limit)):
        return Proof(shorter, chores.makespan(shorter), bound, is_greedy=False)
    if not keeps_cap:
        raise Unsolvable(f"no schedule starts every task by start_cap={cap}")
    return Proof(quick, horizon + 1, bound, is_greedy=True)


def complete(chores: Chores, placed: Schedule, time_limit: float) -> Schedule | None:
    """A schedule that keeps what is placed and ends by the stored optimum, if there is one."""
    assert chores.optimum is not None, "the core solves an instance before it is played"
    return _shortest(chores, placed, chores.optimum, chores.optimum, time_limit)


def _shortest(
    chores: Chores, placed: Schedule, floor: int, horizon: int, time_limit: float
) -> Schedule | None:
    """The shortest schedule that ends by `horizon`. Any that ends by `floor` is short enough."""
    deadline = monotonic() + time_limit
    # Asking for the floor outright is quicker than descending to it.
    tight = Intervals(chores, floor, placed).find(time_limit)
    if tight or floor == horizon:
        return tight
    return Intervals(chores, horizon, placed).shortest(floor + 1, deadline - monotonic())
