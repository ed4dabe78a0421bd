"""How well a set of rollouts did."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from certigym.analysis.runs.traces import OUTCOMES, Rollout
from certigym.analysis.scores.facts import Facts
from certigym.analysis.statistics import Interval, grouped, wilson

MAX_ERROR_SHARE = 0.02


@dataclass(frozen=True)
class Score:
    """Errored rollouts are counted but left out of every mean; cut-off ones score 0."""

    rollouts: int
    tasks: int
    """Those with a rollout that was scored."""
    counts: dict[str, int]
    solve_bounds: Interval
    """The solve rate if every errored rollout had failed, and if every one had succeeded."""
    violations: dict[str, int]
    """How many unsolved rollouts had each kind of fault, commonest first."""
    mean_reward: float | None = None
    reward_interval: Interval | None = None
    solve_rate: float | None = None
    solve_interval: Interval | None = None
    mixed_groups: float | None = None
    """The share of tasks whose rollouts earned different rewards; only these teach anything."""
    blind_floor: float | None = None
    """What the best blind player solves of the same tasks."""
    blind_policy: str | None = None

    @property
    def trusted(self) -> bool:
        return self.counts["errored"] <= MAX_ERROR_SHARE * self.rollouts


def score(rollouts: Sequence[Rollout], facts: Facts) -> Score:
    tally = Counter(rollout.outcome for rollout in rollouts)
    solved, total = tally["solved"], len(rollouts)
    counts = {outcome: tally[outcome] for outcome in OUTCOMES}
    bounds = solved / total, (solved + tally["errored"]) / total
    scored = [rollout for rollout in rollouts if rollout.scored]
    if not scored:
        return Score(total, 0, counts, bounds, {})
    groups = grouped(scored, lambda rollout: rollout.task_key)
    differ = [len({one.reward for one in group}) > 1 for group in groups.values() if len(group) > 1]
    reward, rate = fmean(rollout.reward for rollout in scored), solved / len(scored)
    faults = Counter(kind for rollout in scored for kind in rollout.faults)
    blind: Counter[str] = Counter()
    for rollout in scored:
        blind.update(facts[rollout.task_key].blind)
    best = max(sorted(blind), key=blind.__getitem__, default=None)
    return Score(
        rollouts=total,
        tasks=len(groups),
        counts=counts,
        solve_bounds=bounds,
        violations=dict(sorted(faults.items(), key=lambda fault: (-fault[1], fault[0]))),
        mean_reward=reward,
        # Rollouts of one task are not independent, so the intervals count tasks.
        reward_interval=wilson(reward, len(groups)),
        solve_rate=rate,
        solve_interval=wilson(rate, len(groups)),
        mixed_groups=fmean(differ) if differ else None,
        blind_floor=None if best is None else blind[best] / len(scored),
        blind_policy=best,
    )
