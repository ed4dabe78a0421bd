"""The second prover: MiniSat on an order encoding. It shares no model or bound with CP-SAT."""

from collections.abc import Iterator
from time import monotonic

from bimanual_chore_scheduling.cnf import Formula, require_time
from bimanual_chore_scheduling.encoding import Encoding
from bimanual_chore_scheduling.model import Chores, Schedule
from bimanual_chore_scheduling.windows import find_windows
from certigym.errors import Unsolvable

PROPAGATIONS_PER_SLICE = 1_000_000
"""The clock is read between slices, which last about a tenth of a second."""


def decide(chores: Chores, makespan: int, time_limit: float) -> Schedule | None:
    """A schedule that ends by `makespan`, or None on a proof that there is none."""
    return next(_ever_shorter(chores, makespan, monotonic() + time_limit), None)


def minimise(chores: Chores, time_limit: float, incumbent: Schedule | None = None) -> Schedule:
    """A schedule proved shortest. An `incumbent` must be feasible."""
    deadline = monotonic() + time_limit
    ceiling = _one_at_a_time(chores) if incumbent is None else chores.makespan(incumbent) - 1
    horizon = 0
    # Climbing keeps the encoding small, and horizons well below the optimum fall at once.
    while horizon < ceiling:
        horizon = min(ceiling, horizon + 1 + horizon // 10)
        if found := list(_ever_shorter(chores, horizon, deadline)):
            return found[-1]
    if incumbent is None:
        raise Unsolvable(f"no schedule starts every task by start_cap, {chores.latest_start()}")
    return incumbent


def _one_at_a_time(chores: Chores) -> int:
    """No schedule needs longer: closing its idle gaps breaks no rule."""
    return sum([max(task.minutes.values()) for task in chores.tasks])


def _ever_shorter(chores: Chores, horizon: int, deadline: float) -> Iterator[Schedule]:
    """Schedules within the horizon, each shorter than the last, until no shorter one exists."""
    from pysat.solvers import Minisat22

    horizon = min(horizon, _one_at_a_time(chores))
    require_time(deadline)
    while windows := find_windows(chores, horizon):
        with Minisat22() as solver:
            encoding = Encoding(Formula(solver.add_clause, deadline), chores, windows)
            encoded_for = horizon
            while True:
                require_time(deadline)
                # Each slice starts from no assignment, so it needs room to complete one.
                solver.prop_budget(PROPAGATIONS_PER_SLICE + 2 * solver.nof_vars())
                # This flag frees the GIL and keeps pysat from taking over Ctrl-C.
                satisfiable = solver.solve_limited(expect_interrupt=True)
                if satisfiable is False:
                    return
                if satisfiable:
                    schedule = encoding.schedule(solver.get_model())
                    yield schedule
                    horizon = chores.makespan(schedule) - 1
                    encoding.end_by(horizon)
                elif horizon < encoded_for:
                    break  # the search has turned hard, and a new encoding counts work more tightly
