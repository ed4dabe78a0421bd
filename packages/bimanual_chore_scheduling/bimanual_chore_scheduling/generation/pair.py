"""The foot of the on-ramp: two tasks that are both quicker with the same arm."""

from bimanual_chore_scheduling.generation.splits import key_of
from bimanual_chore_scheduling.model import Chore
from certigym import Draw, FrozenDict, Rng

NAMES = "dust mop sweep wipe scrub rinse polish tidy fold wash dry sort pack stack".split()
MAX_MINUTES = 9


def draw_tasks(draw: Draw) -> list[Chore]:
    rng, durations = draw.rng, _durations(draw.rng)
    names = rng.sample(NAMES, 2)
    while not draw.owns(key_of(names, durations)):
        names = rng.sample(NAMES, 2)
    if rng.random() < 0.5:
        durations = [(slow, quick) for quick, slow in durations]
    return [
        Chore(name, FrozenDict(left=left, right=right))
        for name, (left, right) in zip(names, rng.shuffled(durations), strict=True)
    ]


def _durations(rng: Rng) -> list[tuple[int, int]]:
    """The longer task needs the quick arm; the other way round saves nothing over one by one."""
    short = rng.between(1, 3)
    long = rng.between(short + 1, MAX_MINUTES - short)
    return [(short, rng.between(short + 1, long)), (long, rng.between(long + short, MAX_MINUTES))]
