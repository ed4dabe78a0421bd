"""The cross-check: MiniSat on an order encoding. It shares no model or bound with the others."""

from time import monotonic

from bimanual_chore_scheduling.model import Chores, Schedule
from bimanual_chore_scheduling.solvers.sat.cnf import Formula, require_time
from bimanual_chore_scheduling.solvers.sat.encoding import Encoding
from bimanual_chore_scheduling.solvers.sat.windows import find_windows

PROPAGATIONS_PER_SLICE = 1_000_000
"""The clock is read between slices, which last about a tenth of a second."""


def decide(chores: Chores, makespan: int, time_limit: float) -> Schedule | None:
    """A schedule that ends by `makespan`, or None on a proof that there is none."""
    from pysat.solvers import Minisat22

    deadline = monotonic() + time_limit
    require_time(deadline)
    # No schedule needs longer than one task at a time: closing its idle gaps breaks no rule.
    horizon = min(makespan, sum([max(task.minutes.values()) for task in chores.tasks]))
    windows = find_windows(chores, horizon)
    if not windows:
        return None
    with Minisat22() as solver:
        encoding = Encoding(Formula(solver.add_clause, deadline), chores, windows)
        satisfiable = None
        while satisfiable is None:
            require_time(deadline)
            # Each slice starts from no assignment, so it needs room to complete one.
            solver.prop_budget(PROPAGATIONS_PER_SLICE + 2 * solver.nof_vars())
            # This flag frees the GIL and keeps pysat from taking over Ctrl-C.
            satisfiable = solver.solve_limited(expect_interrupt=True)
        return encoding.schedule(solver.get_model()) if satisfiable else None
