"""The second prover: CaDiCaL on an order encoding. It shares no model or bound with CP-SAT."""

from collections.abc import Iterator
from time import monotonic

from bimanual_chore_scheduling.encoding import Encoding
from bimanual_chore_scheduling.model import Chores, Schedule
from certigym.errors import Unproved, Unsolvable

CONFLICTS_PER_LOOK = 2000


def decide(chores: Chores, makespan: int, time_limit: float) -> Schedule | None:
    """A schedule that ends by `makespan`, or None on a proof that there is none."""
    return next(_ever_shorter(chores, makespan, monotonic() + time_limit), None)


def minimise(chores: Chores, time_limit: float, incumbent: Schedule | None = None) -> Schedule:
    """A schedule proved shortest. `incumbent`, if given, must be feasible."""
    deadline = monotonic() + time_limit
    ceiling = _serial(chores) if incumbent is None else chores.makespan(incumbent) - 1
    horizon = 0
    best = None
    while best is None and horizon < ceiling:
        horizon = min(ceiling, horizon + 1 + horizon // 10)
        for best in _ever_shorter(chores, horizon, deadline):
            pass
    best = best or incumbent
    if best is None:
        raise Unsolvable(f"no schedule starts every task by start_cap, {chores.latest_start()}")
    return best


def _serial(chores: Chores) -> int:
    return sum([max(task.minutes.values()) for task in chores.tasks])


def _ever_shorter(chores: Chores, horizon: int, deadline: float) -> Iterator[Schedule]:
    from pysat.solvers import Cadical195

    encoding = Encoding(chores, min(horizon, _serial(chores)))
    with Cadical195() as solver:
        solver.append_formula(encoding.formula.clauses)
        while monotonic() < deadline:
            solver.conf_budget(CONFLICTS_PER_LOOK)
            found = solver.solve_limited()
            if found is False:
                return
            if found:
                schedule = encoding.schedule(solver.get_model())
                yield schedule
                solver.append_formula(encoding.ends_by(chores.makespan(schedule) - 1))
    raise Unproved("SAT ran out of time before it had a proof")
