"""How large a task is, from its difficulty and whatever was set directly."""

from typing import NamedTuple

from certigym import Dial

MIN_TASKS, MAX_TASKS = 2, 90
MIN_CHAINS, MAX_CHAINS = 2, 10
MIN_CHAIN_LENGTH, MAX_CHAIN_LENGTH = 3, 15
STANDARD_TASKS = 12
"""The size at which the on-ramp ends."""
KITCHEN_START = 1.0001
"""The least difficulty that is drawn above 1, where kitchens take over from households."""

TASKS = Dial({-1: MIN_TASKS, -0.5: 5, 0: STANDARD_TASKS, 1: 26, 2: 48, 3: MAX_TASKS})
CHAINS = Dial({KITCHEN_START: 4, 2: 7, 3: 9})
DECAY = Dial({1: 5.0, 2: 30.0, 3: 50.0})


class Size(NamedTuple):
    tasks: int
    chains: int | None
    """How many recipes a kitchen has; None for any other family."""


def size_of(difficulty: float, tasks: int | None, chains: int | None) -> Size:
    if chains is not None:
        least, most = chains * MIN_CHAIN_LENGTH, chains * MAX_CHAIN_LENGTH
        return Size(tasks or min(max(TASKS.whole(difficulty), least), most), chains)
    tasks = tasks or TASKS.whole(difficulty)
    return Size(tasks, CHAINS.whole(difficulty) if difficulty >= KITCHEN_START else None)
