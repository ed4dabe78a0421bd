"""How large a task is, from its difficulty and whatever was set directly."""

import math

from certigym.seeding import dial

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
    tasks = round(dial(difficulty, *TASKS))
    if chains is None:
        return tasks
    return min(max(tasks, chains * MIN_CHAIN_LENGTH), chains * MAX_CHAIN_LENGTH)


def chains_for(difficulty: float, tasks: int) -> int:
    chains = round(dial(difficulty, *CHAINS))
    return min(max(chains, math.ceil(tasks / MAX_CHAIN_LENGTH)), tasks // MIN_CHAIN_LENGTH)


def decay_for(difficulty: float) -> float:
    return round(dial(difficulty, *DECAY), 4)


def difficulty_of(tasks: int | None, chains: int | None) -> float:
    """Where a size that was set directly lies. Chains count first: they drive the hardness."""
    if chains is not None:
        level = 1 + (chains - CHAINS[1]) / (CHAINS[2] - CHAINS[1])
    elif tasks is not None and tasks > TASKS[1]:
        level = 1 + (tasks - TASKS[1]) / (TASKS[2] - TASKS[1])
    else:
        return round(((tasks or TASKS[0]) - TASKS[0]) / (TASKS[1] - TASKS[0]), 4)
    return round(min(max(level, FRONTIER_START), 2.0), 4)
