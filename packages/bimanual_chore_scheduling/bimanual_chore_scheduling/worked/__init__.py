"""A worked solution: the bound, then the schedule built in time order."""

from collections.abc import Iterator

from bimanual_chore_scheduling.model import Chores
from bimanual_chore_scheduling.prompt import reply_for
from bimanual_chore_scheduling.solvers.exact import Solver
from bimanual_chore_scheduling.worked.bound import bound_lines
from bimanual_chore_scheduling.worked.dispatch import Dispatch
from bimanual_chore_scheduling.worked.wording import Wording
from certigym import Rng


def explain(chores: Chores, rng: Rng) -> Iterator[str]:
    solver, wording = Solver(chores), Wording.draw(rng)
    yield from bound_lines(solver, wording, rng)
    dispatch = Dispatch(solver, wording)
    yield from dispatch.lines()
    schedule = dispatch.calendar.schedule
    end = chores.makespan(schedule)
    closing = wording.proved if end == solver.bound else wording.unproved
    yield closing.format(end=end, excess=end - solver.bound)
    yield reply_for(schedule)
