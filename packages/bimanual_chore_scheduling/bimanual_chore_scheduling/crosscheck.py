"""Provers written apart must each reach the stored optimum and refute one minute less."""

from collections.abc import Callable
from time import monotonic

from bimanual_chore_scheduling.checker import judge, unplaced
from bimanual_chore_scheduling.model import Chores, Schedule
from bimanual_chore_scheduling.prompt import render
from bimanual_chore_scheduling.solvers import exact, intervals, milp, sat
from certigym.errors import BadInput, Unproved, WrongInstance
from certigym.puzzle.seeding import Rng
from certigym.puzzle.verdict import CrossCheck

# Above this size, CP-SAT takes ten times as long as the other two, and can run out of time.
CP_SAT_TASKS = 60
# The MILP costs ten times both provers together, and can stall on anything larger than this.
MILP_TASKS = 20
MILP_MINUTES = 150
MILP_ONE_IN = 8

Decide = Callable[[Chores, int, float], Schedule | None]


def cross_check(chores: Chores, time_limit: float) -> CrossCheck:
    """`refutations` counts the two exact provers alone: the MILP works in floating point."""
    if chores.optimum is None:
        raise BadInput("these chores have no optimum to check; `solve` fills it in")
    deadline = monotonic() + time_limit
    provers: dict[str, Decide] = {"SAT": sat.decide, "CP-SAT": intervals.decide}
    if len(chores.tasks) > CP_SAT_TASKS:
        provers = {"SAT": sat.decide, "the solver": exact.decide}
    if _in_milp_sample(chores, chores.optimum):
        provers["MILP"] = milp.decide
    refutations = 0
    gave_up = []
    for name, decide in provers.items():
        try:
            objection = _objection(decide, chores, chores.optimum, deadline)
        except Unproved as error:
            # Chores too long for one prover may still be shown wrong by the next.
            gave_up.append(str(error))
            continue
        if objection:
            return CrossCheck("disagreed", f"{name} {objection}", refutations)
        refutations += name != "MILP"
    if gave_up:
        return CrossCheck("unchecked", "; ".join(gave_up), refutations)
    return CrossCheck("agreed", f"by {', '.join(provers)}", refutations)


def _in_milp_sample(chores: Chores, optimum: int) -> bool:
    small = len(chores.tasks) <= MILP_TASKS and optimum <= MILP_MINUTES
    return small and Rng(f"milp {render(chores)}").below(MILP_ONE_IN) == 0


def _objection(decide: Decide, chores: Chores, optimum: int, deadline: float) -> str | None:
    def ending_by(makespan: int) -> Schedule | None:
        return decide(chores, makespan, max(deadline - monotonic(), 0))

    schedule = ending_by(optimum)
    if schedule is None:
        return f"proves that no schedule ends by the stored optimum, {optimum}"
    shorter = ending_by(optimum - 1)
    schedule = shorter or schedule
    if missing := unplaced(chores, schedule):
        return f"gave a schedule that leaves out {missing[0]}"
    try:
        verdict = judge(chores, schedule)
    except WrongInstance:
        return f"ends at {chores.makespan(schedule)}, before the stored optimum, {optimum}"
    if verdict.status != "solved":
        reasons = [violation.message for violation in verdict.violations[:1]]
        return " ".join([f"gave a schedule that the checker calls {verdict.status}.", *reasons])
    return None if shorter is None else f"does not refute {optimum - 1}"
