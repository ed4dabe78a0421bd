"""Find a plan for any shoot, or a conflict that shows why there is none."""

import time

from certigym import FrozenDict, Unproved, Unsolvable
from certigym.text import listing, printable
from shoot_scheduling import checker, crosscheck
from shoot_scheduling.answers import reply_for
from shoot_scheduling.model import Answer, Claim, Plan, Shoot
from shoot_scheduling.search import conflicts
from shoot_scheduling.search.backtracking import Search
from shoot_scheduling.search.network import Network

WORK_BEFORE_CP_SAT = 1_000_000
"""Beyond what it takes to place every scene once."""


def solve(shoot: Shoot, time_limit: float) -> tuple[Shoot, str]:
    answer = true_answer(shoot, time_limit)
    if isinstance(answer, Claim):
        solved = shoot.model_copy(update={"solution": None, "conflict": answer.scenes})
    else:
        solved = shoot.model_copy(update={"solution": FrozenDict(answer), "conflict": None})
    return solved, reply_for(answer)


def true_answer(shoot: Shoot, time_limit: float) -> Answer:
    """The stored answer if it is right, and otherwise one that is."""
    stored = shoot.solution if shoot.conflict is None else Claim(shoot.conflict)
    if stored is not None and _is_right(shoot, stored):
        return stored
    deadline = time.monotonic() + time_limit
    network = Network.of(shoot)
    plan = _find_plan(shoot, network, time_limit)
    return _claim(shoot, network, deadline - time.monotonic()) if plan is None else plan


def _find_plan(shoot: Shoot, network: Network, time_limit: float) -> Plan | None:
    """Our search settles most shoots before ortools could be imported; CP-SAT takes the rest."""
    search = Search(network)
    has_plan = search.run(WORK_BEFORE_CP_SAT + 2 * len(shoot.scenes) ** 2)
    if has_plan is None:
        return crosscheck.find_plan(shoot, time_limit)
    return search.plan() if has_plan else None


def _claim(shoot: Shoot, network: Network, time_limit: float) -> Claim:
    """For a shoot with no plan. Raises `Unsolvable` if no claim can earn its reward."""
    cap = shoot.conflict_cap
    if cap and (found := conflicts.within_cap(network, cap, time_limit)):
        claim = Claim(tuple(network.ids[scene] for scene in found))
        if not _is_right(shoot, claim):
            raise Unproved("this shoot has no plan, but its conflict is too hard to check")
        return claim
    named = [printable(network.ids[s]) for s in conflicts.shrink(network, network.tightest_first())]
    too_large = f", and every conflict is larger than conflict_cap={cap}" if cap else ""
    raise Unsolvable(
        f"no plan keeps every rule with days={shoot.days}{too_large}: "
        f"{listing(named, len(named))} cannot be shot even if all other scenes are dropped"
    )


def _is_right(shoot: Shoot, answer: Answer) -> bool:
    return checker.judge(shoot, answer).status == "solved"
