"""Two provers, written apart, must each reach the stored optimum and refute one minute less."""

from time import monotonic

from bimanual_chore_scheduling import sat
from bimanual_chore_scheduling.checker import check
from bimanual_chore_scheduling.model import Chores, Schedule
from bimanual_chore_scheduling.prompt import reply_for
from bimanual_chore_scheduling.solver import cp_decide
from certigym.errors import BadInput, Unproved, Unreadable, WrongInstance
from certigym.options import Grading
from certigym.verdict import CrossCheck


def cross_check(chores: Chores, time_limit: float) -> CrossCheck:
    optimum = chores.optimum
    if optimum is None:
        raise BadInput("these chores have no optimum to check; `solve` fills it in")
    deadline = monotonic() + time_limit
    refutations = 0
    try:
        for name, decide in (("SAT", sat.decide), ("CP-SAT", cp_decide)):
            if fault := _fault(chores, decide(chores, optimum, deadline - monotonic())):
                return CrossCheck("disagreed", f"{name} {fault}", refutations)
            if decide(chores, optimum - 1, deadline - monotonic()) is not None:
                return CrossCheck("disagreed", f"{name} beats {optimum}", refutations)
            refutations += 1
    except Unproved as error:
        return CrossCheck("unchecked", str(error), refutations)
    return CrossCheck("agreed", refutations=refutations)


def _fault(chores: Chores, schedule: Schedule | None) -> str | None:
    if schedule is None:
        return f"proves that no schedule ends by {chores.optimum}"
    try:
        verdict = check(chores, reply_for(schedule), Grading())
    except (Unreadable, WrongInstance) as error:
        return str(error)
    return None if verdict.status == "solved" else f"gave a {verdict.status} schedule"
