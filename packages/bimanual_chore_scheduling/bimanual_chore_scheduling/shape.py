"""How large a task is, from its difficulty and whatever was set directly."""

import math

from certigym import Dial

# Values at difficulty 0, 1 and 2.
TASKS = (12, 26, 48)
CHAINS = (4, 4, 7)
DECAY = (5.0, 5.0, 30.0)

MAX_TASKS = 60
MIN_CHAINS, MAX_CHAINS = 2, 10
MIN_CHAIN_LENGTH, MAX_CHAIN_LENGTH = 3, 15
FRONTIER_START = 1.0001
"""The least difficulty that is drawn above 1."""


def tasks_for(difficulty: float, chains: int | None) -> int:
    tasks = round(Dial(dict(enumerate(TASKS))).at(difficulty))
    if chains is None:
        return tasks
    return min(max(tasks, chains * MIN_CHAIN_LENGTH), chains * MAX_CHAIN_LENGTH)


def chains_for(difficulty: float, tasks: int) -> int:
    chains = round(Dial(dict(enumerate(CHAINS))).at(difficulty))
    return min(max(chains, math.ceil(tasks / MAX_CHAIN_LENGTH)), tasks // MIN_CHAIN_LENGTH)


def decay_for(difficulty: float) -> float:
    return round(Dial(dict(enumerate(DECAY))).at(difficulty), 4)


def difficulty_of(tasks: int | None, chains: int | None) -> float:
    """Where a size that was set directly lies on the dial; with both set, halfway between."""
    if tasks is not None and tasks <= TASKS[1] and chains is None:
        return round((tasks - TASKS[0]) / (TASKS[1] - TASKS[0]), 4)
    levels = [
        min(max(1 + (size - stops[1]) / (stops[2] - stops[1]), FRONTIER_START), 2.0)
        for size, stops in ((tasks, TASKS), (chains, CHAINS))
        if size is not None
    ]
    return round(sum(levels) / len(levels), 4)
