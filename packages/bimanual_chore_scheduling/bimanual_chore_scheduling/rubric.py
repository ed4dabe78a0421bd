"""What a schedule earns."""

import math
from collections.abc import Mapping

from bimanual_chore_scheduling.model import Chores, Schedule
from certigym import RewardOptions, Rubric, Verdict

WEIGHTS = {"format": 0.1, "feasibility": 0.4, "makespan": 0.5}


def scores(
    chores: Chores, schedule: Schedule, verdict: Verdict, options: RewardOptions
) -> Mapping[str, float]:
    if verdict.status == "wrong" or chores.optimum is None:
        return {"format": 1.0, "feasibility": 0.0, "makespan": 0.0}
    excess = (chores.makespan(schedule) - chores.optimum) / chores.optimum
    return {"format": 1.0, "feasibility": 1.0, "makespan": math.exp(-chores.decay * excess)}


RUBRIC = Rubric(
    options=RewardOptions, parts=tuple(WEIGHTS), weights=lambda *_: WEIGHTS, scores=scores
)
