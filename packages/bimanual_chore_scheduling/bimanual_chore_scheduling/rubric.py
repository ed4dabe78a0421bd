"""What a schedule earns."""

import math
from collections.abc import Mapping

from bimanual_chore_scheduling.model import Chores, Schedule
from certigym import RewardOptions, Rubric, Verdict

ADDITIVE_WEIGHTS = {"format": 0.1, "feasibility": 0.4, "makespan": 0.5}
SHAPED_WEIGHTS = {"format": 0.0, "feasibility": 0.5, "makespan": 0.5}


def weights(chores: Chores, options: RewardOptions) -> Mapping[str, float]:
    return ADDITIVE_WEIGHTS if options.reward == "additive" else SHAPED_WEIGHTS


def scores(
    chores: Chores, schedule: Schedule, verdict: Verdict, options: RewardOptions
) -> Mapping[str, float]:
    optimum = chores.optimum
    if verdict.status == "wrong" or optimum is None:
        return {"format": 1.0, "feasibility": 0.0, "makespan": 0.0}
    makespan = chores.makespan(schedule)
    closeness = math.exp(-chores.decay * ((makespan - optimum) / optimum))
    # Scaling only one of the parts would leave the other as a prize for one task at a time.
    scale = _share_saved(chores, makespan, optimum) if options.reward == "shaped" else 1.0
    return {"format": 1.0, "feasibility": scale, "makespan": scale * closeness}


def _share_saved(chores: Chores, makespan: int, optimum: int) -> float:
    """Of the minutes that the optimum saves over one task at a time."""
    if makespan == optimum:
        return 1.0
    serial = chores.serial_makespan()
    return (serial - makespan) / (serial - optimum) if makespan < serial else 0.0


RUBRIC = Rubric(
    options=RewardOptions, parts=tuple(ADDITIVE_WEIGHTS), weights=weights, scores=scores
)
