"""Finished rollouts, read back from verifiers' traces, and their statistics."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple, TypeVar

K = TypeVar("K")
T = TypeVar("T")

OUTCOMES = ("solved", "suboptimal", "wrong", "unreadable", "cut_off", "errored")
Z_95 = 1.96


@dataclass(frozen=True, slots=True)
class Rollout:
    task_id: str
    env: str
    difficulty: float | None
    instance: str
    outcome: str
    """One of `OUTCOMES`."""
    reward: float
    reply: str
    error: str


@dataclass(frozen=True)
class Summary:
    """Errored rollouts are counted but left out of every mean; cut-off ones score 0."""

    rollouts: int
    counts: dict[str, int]
    mean_reward: float | None = None
    reward_interval: tuple[float, float] | None = None
    solve_rate: float | None = None
    solve_interval: tuple[float, float] | None = None
    mixed_groups: float | None = None
    """The share of tasks whose rollouts earned different rewards; only these teach anything."""


@dataclass(frozen=True)
class Failure:
    """An answer that a report may show."""

    env: str
    player: str
    instance: str
    reply: str
    reward: float
    cut_off: bool = False


class Point(NamedTuple):
    difficulty: float
    value: float
    interval: tuple[float, float] | None = None


def read_rollouts(traces: Path) -> Iterator[Rollout]:
    with traces.open("rb") as lines:
        yield from (_rollout(json.loads(line)) for line in lines)


def summarise(rollouts: Sequence[Rollout]) -> Summary:
    tally = Counter(rollout.outcome for rollout in rollouts)
    counts = {outcome: tally[outcome] for outcome in OUTCOMES}
    scored = [rollout for rollout in rollouts if rollout.outcome != "errored"]
    if not scored:
        return Summary(len(rollouts), counts)
    groups = grouped(scored, lambda rollout: rollout.task_id).values()
    differ = [len({rollout.reward for rollout in group}) > 1 for group in groups if len(group) > 1]
    reward, solved = fmean(rollout.reward for rollout in scored), tally["solved"] / len(scored)
    # Rollouts of one task are not independent, so the intervals count tasks.
    return Summary(
        rollouts=len(rollouts),
        counts=counts,
        mean_reward=reward,
        reward_interval=wilson(reward, len(groups)),
        solve_rate=solved,
        solve_interval=wilson(solved, len(groups)),
        mixed_groups=fmean(differ) if differ else None,
    )


def failures_of(player: str, rollouts: Iterable[Rollout]) -> list[Failure]:
    return [
        Failure(one.env, player, one.instance, one.reply, one.reward, one.outcome == "cut_off")
        for one in rollouts
        if one.outcome not in ("solved", "errored")
    ]


def wilson(mean: float, count: int) -> tuple[float, float]:
    """A 95% interval for a rate; conservative for any other mean of values from 0 to 1."""
    prior = Z_95**2 / count
    centre = (mean + prior / 2) / (1 + prior)
    margin = Z_95 * math.sqrt(max(0.0, mean * (1 - mean) + prior / 4) / count) / (1 + prior)
    return max(0.0, min(mean, centre - margin)), min(1.0, max(mean, centre + margin))


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def _rollout(episode: dict[str, Any]) -> Rollout:
    data = episode["task"]["data"]
    trace = episode["traces"][-1] if episode["traces"] else {}
    replies = [node["message"] for node in trace.get("nodes", []) if node.get("sampled")]
    if episode["ok"]:
        outcome = "cut_off" if trace["metrics"]["cut_off"] else trace["info"]["status"]
        reward, error = sum(r["score"] * r["weight"] for r in trace["rewards"].values()), ""
    else:
        last = (trace.get("errors") or episode["errors"])[-1]
        outcome, reward, error = "errored", 0.0, f"{last['type']}: {last['message']}"
    return Rollout(
        task_id=data["id"],
        env=data["env"],
        difficulty=data.get("difficulty"),
        instance=data["instance"],
        outcome=outcome,
        reward=reward,
        reply=(replies[-1].get("content") or "") if replies else "",
        error=error,
    )
