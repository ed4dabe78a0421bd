"""Find a shortest schedule and prove it: by a bound where that is met, or else by CP-SAT."""

from time import monotonic

from bimanual_chore_scheduling import bounds, greedy
from bimanual_chore_scheduling.intervals import Intervals
from bimanual_chore_scheduling.model import Chores, Schedule
from bimanual_chore_scheduling.prompt import reply_for
from certigym.errors import Unsolvable

GENERATION_CEILING = 900.0
"""Seconds after which a proof about a generated task raises."""


def prove(chores: Chores) -> Chores:
    return _with_optimum(chores, minimise(chores, GENERATION_CEILING))


def solve(chores: Chores, time_limit: float) -> tuple[Chores, str]:
    schedule = minimise(chores, time_limit)
    return _with_optimum(chores, schedule), reply_for(schedule)


def cp_decide(chores: Chores, makespan: int, time_limit: float) -> Schedule | None:
    """A schedule that ends by `makespan`; None only where CP-SAT proves that there is none."""
    return Intervals(chores, makespan).find(time_limit)


def minimise(chores: Chores, time_limit: float) -> Schedule:
    """A schedule proved shortest. Raises `Unproved` or `Unsolvable`; ignores a stored optimum."""
    deadline = monotonic() + time_limit
    paths = bounds.paths(chores)
    bound = bounds.closed_form(chores, paths)
    cap = chores.latest_start()
    best: Schedule | None = None
    horizon = cap + max([max(task.minutes.values()) for task in chores.tasks])
    quick = greedy.list_schedule(chores, paths.ahead())
    if all(start <= cap for _, start in quick.values()):
        best, horizon = quick, chores.makespan(quick) - 1

    # Most households meet the bound, and asking for that outright is quicker than descending to it.
    if bound <= horizon and (tight := cp_decide(chores, bound, deadline - monotonic())):
        return tight
    if bound < horizon:
        best = Intervals(chores, horizon).shortest(bound + 1, deadline - monotonic()) or best
    if best is None:
        raise Unsolvable(f"no schedule starts every task by start_cap={cap}")
    return best


def _with_optimum(chores: Chores, shortest: Schedule) -> Chores:
    return chores.model_copy(update={"optimum": chores.makespan(shortest)})
