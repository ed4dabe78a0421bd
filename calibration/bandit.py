"""Does group-normalised training keep a model honest? A bandit chooses between trying and not."""

import json
import math
from collections.abc import Callable, Iterator
from random import Random
from statistics import fmean, pstdev
from typing import Any, NamedTuple

from calibration.markdown import publish
from certigym import Rng
from certigym.analysis.tables import Table
from certigym.tasks import registry
from certigym.testing.samples import make_tasks

TASKS = 100
STEPS = 3000
GROUP_SIZE = 8
LEARNING_RATE = 0.05
SLIP_RATES = (0.2, 0.5, 0.8, 0.95)
SEED = 4409


def _one_task_too_early(reply: str) -> str:
    schedule = json.loads(reply)["schedule"]
    max(schedule, key=lambda row: row[2])[2] = -1
    return json.dumps({"schedule": schedule})


SLIPS: dict[str, Callable[[str], str]] = {
    "bimanual-chore-scheduling": _one_task_too_early,
    "sudoku": lambda reply: "",  # as a try that is cut off
}


class Payoffs(NamedTuple):
    """What each way of answering earns on one task."""

    solved: float
    slipped: float
    lazy: list[float]


def _payoffs(env: str, instance: Any, reward: str) -> Payoffs:
    puzzle = registry.puzzle(env)
    right = puzzle.solve(instance).reply
    lazy = [puzzle.policies[name](instance, Rng(right)) for name in puzzle.blind_policies]
    solved, slipped, *rest = (
        puzzle.grade(instance, reply, reward=reward).reward
        for reply in (right, SLIPS[env](right), *lazy)
    )
    return Payoffs(solved, slipped, rest)


def final_share_of_tries(tasks: list[Payoffs], slip_rate: float) -> float:
    """Policy gradient with GRPO's advantages. Arm 0 tries, and at first is picked half the time."""
    rng, lazy_arms = Random(SEED), len(tasks[0].lazy)
    logits = [math.log(lazy_arms), *[0.0] * lazy_arms]
    for _ in range(STEPS):
        task = rng.choice(tasks)
        arms = rng.choices(range(len(logits)), list(map(math.exp, logits)), k=GROUP_SIZE)
        tries = [task.slipped if rng.random() < slip_rate else task.solved for _ in arms]
        rewards = [task.lazy[arm - 1] if arm else own for arm, own in zip(arms, tries, strict=True)]
        mean, spread = fmean(rewards), pstdev(rewards) + 1e-4
        # The advantages sum to 0, so the softmax's own term drops out of the gradient.
        for arm, reward in zip(arms, rewards, strict=True):
            logits[arm] += LEARNING_RATE * (reward - mean) / spread / GROUP_SIZE
    return math.exp(logits[0]) / sum(map(math.exp, logits))


def tables() -> Iterator[Table]:
    rows = []
    for env in SLIPS:
        instances = [
            registry.puzzle(env).parse(t.instance) for t in make_tasks(env, TASKS, seed=SEED)
        ]
        for reward in ("shaped", "additive"):
            tasks = [_payoffs(env, instance, reward) for instance in instances]
            best_lazy = max(map(fmean, zip(*(task.lazy for task in tasks), strict=True)))
            shares = [f"{final_share_of_tries(tasks, rate):.0%}" for rate in SLIP_RATES]
            rows.append([env, reward, f"{best_lazy:.3f}", *shares])
    yield Table(
        "How often the trained bandit tries",
        ["environment", "reward", "best blind reward", *(f"{r:.0%} slips" for r in SLIP_RATES)],
        rows,
        f"The bandit picks between a real try and each of the puzzle's blind policies. It takes "
        f"{STEPS:,} steps of GRPO, each on {GROUP_SIZE} rollouts of one of {TASKS} tasks from the "
        "default range, and starts by trying half the time. A try gives the solution unless it "
        "slips: a schedule then has one task out of place, and a sudoku is cut off. The other "
        "puzzles pay only 1 or 0.",
        label_columns=2,
    )


if __name__ == "__main__":
    publish("bandit", "uv run python -m calibration.bandit", tables())
