"""Find a plan for any shoot."""

from shoot_scheduling import checker, crosscheck
from shoot_scheduling.model import Shoot
from shoot_scheduling.prompt import reply_for


def solve(shoot: Shoot, time_limit: float) -> tuple[Shoot, str]:
    plan = shoot.solution
    if plan is None or any(checker.violations(shoot, plan)):
        plan = crosscheck.find_plan(shoot, time_limit)
    return shoot.model_copy(update={"solution": plan}), reply_for(plan)
