"""What solving took: samples, attempts, turns and tokens."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median

from certigym.analysis.runs.traces import Rollout
from certigym.analysis.statistics import grouped, pass_at_each_k

MAX_BUDGETS = 8


@dataclass(frozen=True)
class Tokens:
    mean: float
    median: float
    most: int


@dataclass(frozen=True)
class Effort:
    pass_at: dict[int, float]
    """For each k, the chance that one of k rollouts solves a task; over tasks with k scored."""
    first_try_rate: float | None
    """This and the next are for repair turns."""
    mean_attempts: float | None
    mean_turns: float | None
    """For play in moves."""
    output_tokens: Tokens | None
    """Of a whole rollout, as the endpoint counted them; None unless it always did."""
    solve_rate_by_budget: dict[int, float]
    """The share of rollouts that solved their task within each number of output tokens."""


def effort(rollouts: Sequence[Rollout]) -> Effort:
    scored = [rollout for rollout in rollouts if rollout.scored]
    repairable = [one for one in scored if one.task.scoring.get("max_attempts", 1) > 1]
    in_moves = [one for one in scored if one.in_moves]
    tokens = [one.output_tokens for one in scored if one.output_tokens is not None]
    counted = len(tokens) == len(scored) and any(tokens)
    return Effort(
        pass_at=_pass_at(scored),
        first_try_rate=_mean([one.solved and len(one.replies) == 1 for one in repairable]),
        mean_attempts=_mean([max(1, len(one.replies)) for one in repairable]),
        mean_turns=_mean([len(one.replies) for one in in_moves]),
        output_tokens=Tokens(fmean(tokens), median(tokens), max(tokens)) if counted else None,
        solve_rate_by_budget=_by_budget(scored, tokens) if counted else {},
    )


def _pass_at(scored: Sequence[Rollout]) -> dict[int, float]:
    estimates = defaultdict(list)
    for group in grouped(scored, lambda rollout: rollout.task_key).values():
        solved = sum(rollout.solved for rollout in group)
        for k, estimate in enumerate(pass_at_each_k(len(group), solved), 1):
            estimates[k].append(estimate)
    return {k: fmean(of_tasks) for k, of_tasks in estimates.items()}


def _by_budget(scored: Sequence[Rollout], tokens: Sequence[int]) -> dict[int, float]:
    """Budgets are powers of two, up to the first that holds every rollout."""
    spent = sorted(count for count, one in zip(tokens, scored, strict=True) if one.solved)
    least, most = ((max(1, count) - 1).bit_length() for count in (min(tokens), max(tokens)))
    budgets = [2**power for power in range(least, most + 1)][-MAX_BUDGETS:]
    return {budget: bisect_right(spent, budget) / len(scored) for budget in budgets}


def _mean(values: Sequence[float]) -> float | None:
    return fmean(values) if values else None
