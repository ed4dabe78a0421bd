"""How large a task is, from its difficulty and whatever was set directly."""

from typing import NamedTuple

from certigym import Dial

MIN_TASKS, MAX_TASKS = 2, 100
MIN_CHAINS, MAX_CHAINS = 2, 10
MIN_CHAIN_LENGTH, MAX_CHAIN_LENGTH = 3, 15
STANDARD_TASKS = 12
"""The size at which the on-ramp ends."""
KITCHEN_START = 1.0001
"""The least difficulty that is drawn above 1, where kitchens take over from households."""

TASKS = Dial({-1: MIN_TASKS, -0.5: 5, 0: STANDARD_TASKS, 1: 26, 2: 48, 3: MAX_TASKS})
CHAINS = Dial({KITCHEN_START: 4, 2: 7, 3: 9})
DECAY = Dial({1: 5.0, 2: 30.0, 3: 50.0})
STRETCH = Dial({2: 1, 3: 4})
"""How much longer a kitchen's tasks take. With finer durations, fewer schedules tie for best."""
LEAST_CONFLICTS = Dial({2: 0, 2.5: 1500, 3: 3500})
"""What the proof of a frontier kitchen must take. Size alone is not enough: most large kitchens
have one tight spot, which a strong model finds, and slack everywhere else."""
MOST_CONFLICTS = 16_000
"""A frontier kitchen that needs more is drawn again, so that no proof takes long."""


class Size(NamedTuple):
    tasks: int
    chains: int | None
    """How many recipes a kitchen has; None for any other family."""
    level: float
    """The difficulty, or less where a size that was set directly is too small for it."""


def size_of(difficulty: float, tasks: int | None, chains: int | None) -> Size:
    if chains is not None:
        least, most = chains * MIN_CHAIN_LENGTH, chains * MAX_CHAIN_LENGTH
        tasks = tasks or min(max(TASKS.whole(difficulty), least), most)
    elif difficulty >= KITCHEN_START:
        chains = CHAINS.whole(difficulty)
    tasks = tasks or TASKS.whole(difficulty)
    # Half a step more, since sizes are rounded.
    reach = TASKS.difficulty_of(tasks + 0.5), CHAINS.difficulty_of((chains or 0) + 0.5)
    return Size(tasks, chains, min(difficulty, *reach))
