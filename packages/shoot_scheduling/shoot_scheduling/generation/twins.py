"""Twins: one shoot with a day off that leaves a plan, and with another that leaves none."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from certigym import Dial, Draw, FrozenDict, Rng
from shoot_scheduling.model import Shoot
from shoot_scheduling.search.backtracking import Search
from shoot_scheduling.search.conflicts import cluster, most_contended, shrink
from shoot_scheduling.search.network import Network

LOWEST, HIGHEST = 0.5, 1.25
"""The difficulties served. Below, guessing finds a conflict; above, conflicts are too large."""
MIN_CONFLICT = 4
MAX_CONFLICT = Dial({LOWEST: 5, 1: 9, HIGHEST: 20})
"""If a claim could name more of the scenes, too many guesses would hold a conflict."""
RANDOM_SHRINKS = 2
WORK_PER_SEARCH = 100_000


class Twins(NamedTuple):
    with_plan: Shoot
    impossible: Shoot


class DayOff(NamedTuple):
    actor: str
    day: int
    network: Network
    """The shoot with this day off added."""

    def added_to(self, shoot: Shoot, **fields: object) -> Shoot:
        days = tuple(sorted([*shoot.unavailable.get(self.actor, ()), self.day]))
        # Sorted, so that the listing does not show which day off was added.
        unavailable = FrozenDict(sorted((shoot.unavailable | {self.actor: days}).items()))
        return shoot.model_copy(update={"unavailable": unavailable, **fields})


def twins_of(shoot: Shoot, draw: Draw) -> Twins | None:
    """Two days off that counting cannot tell apart, of which only one leaves a plan."""
    for alike in _alike_days_off(shoot, draw.rng):
        searches = [(day_off, Search(day_off.network)) for day_off in alike]
        outcomes = {search.run(WORK_PER_SEARCH): (day_off, search) for day_off, search in searches}
        if True not in outcomes or False not in outcomes:
            continue
        (harmless, search), (fatal, _) = outcomes[True], outcomes[False]
        conflict = _small_conflict(fatal.network, draw.rng)
        cap = len(conflict)
        is_in_size = MIN_CONFLICT <= cap <= MAX_CONFLICT.at(draw.difficulty)
        if is_in_size and not _is_guessable(fatal.network, cap):
            named = tuple(shoot.scenes[scene].id for scene in conflict)
            return Twins(
                harmless.added_to(shoot, conflict_cap=cap, solution=FrozenDict(search.plan())),
                fatal.added_to(shoot, conflict_cap=cap, solution=None, conflict=named),
            )
    return None


def _alike_days_off(shoot: Shoot, rng: Rng) -> Iterator[list[DayOff]]:
    """Groups of new days off that look the same to anyone who only counts scenes and days."""
    network = Network.of(shoot)
    roles: dict[str, list[int]] = {}
    for number, scene in enumerate(shoot.scenes):
        for actor in scene.cast:
            roles.setdefault(actor, []).append(number)
    away = Counter(chain.from_iterable(shoot.unavailable.values()))
    groups: dict[object, list[tuple[str, int]]] = {}
    for actor, day in rng.shuffled((a, d) for a in roles for d in range(1, shoot.days + 1)):
        days_off = shoot.unavailable.get(actor, ())
        if day in days_off:
            continue
        open_days = [network.open_days[scene] for scene in roles[actor]]
        lost = sorted(days.bit_count() for days in open_days if days >> day & 1)
        if lost and lost[0] > 1:
            look = (len(roles[actor]), len(days_off), away[day], *lost)
            groups.setdefault(look, []).append((actor, day))
    for group in filter(lambda group: len(group) > 1, groups.values()):
        added = (
            DayOff(actor, day, network.limited(dict.fromkeys(roles[actor], ~(1 << day))))
            for actor, day in group
        )
        alike = [day_off for day_off in added if not day_off.network.overbooked()]
        if len(alike) > 1:
            yield alike


def _small_conflict(network: Network, rng: Rng) -> list[int]:
    scenes = network.tightest_first()
    orders = [scenes, *(rng.shuffled(scenes) for _ in range(RANDOM_SHRINKS))]
    return min((shrink(network, order) for order in orders), key=len)


def _is_guessable(network: Network, cap: int) -> bool:
    """Whether naming the scenes that look tightest would win."""
    tightest = network.tightest_first()

    def guesses() -> Iterator[list[int]]:
        yield tightest
        yield cluster(network, tightest)
        yield most_contended(network, tightest, cap, steep=True)
        yield most_contended(network, tightest, cap, steep=False)

    return not all(Search(network.only(guess[:cap])).run(WORK_PER_SEARCH) for guess in guesses())
