"""Conflicts: scenes that cannot all be shot, even if the others are dropped."""

import math
import time
from collections.abc import Sequence

from certigym.errors import Unproved
from shoot_scheduling.search.backtracking import Search
from shoot_scheduling.search.network import Network

SHRINKING_WORK = 5_000_000
WORK_PER_TRY = 200_000
PRESSURE = 1009
"""What a scene with one day feels from a rival that has only that day."""
MAX_DROPPED_SINGLY = 32
"""A larger conflict first loses its scenes by halves, quarters and so on."""


def cluster(network: Network, scenes: Sequence[int]) -> list[int]:
    """The scenes in turn by fewest days to spare over their rivals so far: a guess, no more."""
    spare, found = {scene: network.open_days[scene].bit_count() for scene in scenes}, []
    while spare:
        found.append(scene := min(spare, key=spare.__getitem__))
        del spare[scene]
        for rival in spare.keys() & network.rivals[scene]:
            spare[rival] -= 1
    return found


def most_contended(network: Network, scenes: Sequence[int], count: int, steep: bool) -> list[int]:
    """Drop the scene whose days are least sought until `count` are left: a guess, no more.

    If `steep`, scenes with few days weigh much more than the others.
    """
    days = network.open_days
    sizes = {scene: days[scene].bit_count() or 1 for scene in scenes}
    ease = {scene: size if steep else math.sqrt(size) for scene, size in sizes.items()}
    # Whole numbers, so that no order of adding them changes which scene goes.
    pressure: dict[int, dict[int, int]] = {}
    for scene in scenes:
        weight = PRESSURE / ease[scene] / math.sqrt(sizes[scene])
        felt = pressure[scene] = {
            rival: int(weight * (days[scene] & days[rival]).bit_count() / ease[rival])
            for rival in network.rivals[scene]
        }
        for other in (*network.earlier[scene], *network.later[scene]):
            felt[other] = felt.get(other, 0) + PRESSURE // 2
    total = {scene: sum(felt.values()) for scene, felt in pressure.items()}
    while len(total) > count:
        del total[dropped := min(total, key=total.__getitem__)]
        for scene in total.keys() & pressure[dropped].keys():
            total[scene] -= pressure[scene][dropped]
    return list(total)


def shrink(network: Network, conflict: Sequence[int]) -> list[int]:
    """Drop what the conflict does not need, from the end. What is too hard to settle stays."""
    conflict, work = list(conflict), 0
    stride = len(conflict) // 2 if len(conflict) > MAX_DROPPED_SINGLY else 1
    while stride:
        for start in reversed(range(0, len(conflict), stride)):
            rest = conflict[:start] + conflict[start + stride :]
            search = Search(network.only(rest))
            if search.run(WORK_PER_TRY) is False:
                conflict = rest
            work += search.work
            if work > SHRINKING_WORK:
                return sorted(conflict)
        stride //= 2
    return sorted(conflict)


def within_cap(network: Network, cap: int, time_limit: float) -> list[int] | None:
    """For a shoot with no plan, a conflict of at most `cap` scenes; None if all are larger.

    A smaller conflict lacks some scene of a larger one, so each is dropped in its turn. Those
    that have had their turn are kept from then on, and no more than `cap` can be.
    """
    deadline = time.monotonic() + time_limit
    order = network.tightest_first()
    branches: list[tuple[frozenset[int], frozenset[int]]] = [(frozenset(), frozenset())]
    while branches:
        if time.monotonic() > deadline:
            raise Unproved(f"no conflict within conflict_cap={cap} was found in the time limit")
        dropped, kept = branches.pop()
        scenes = [scene for scene in order if scene not in dropped]
        if dropped and Search(network.only(scenes)).run_for(deadline - time.monotonic()):
            continue
        conflict = shrink(network, scenes)
        if len(conflict) <= cap:
            return conflict
        spare = [scene for scene in conflict if scene not in kept][: cap - len(kept) + 1]
        branches += [(dropped | {s}, kept.union(spare[:turn])) for turn, s in enumerate(spare)]
    return None
