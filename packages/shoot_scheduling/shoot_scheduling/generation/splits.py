"""What decides a shoot's split: counts that no renaming, reordering or reversal of time changes.

The counts end with a sum over the precedences. So the generator settles the split by drawing its
last precedence again, which costs far less than a new shoot.

Small shoots with different counts are often the same puzzle. They go by the days that each scene
cannot have, and the generator draws their days off again.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain

from shoot_scheduling.model import Shoot
from shoot_scheduling.search.network import Days, as_days, members

MIN_SCENES_NAMELESS = 3
MAX_SCENES_BY_DAYS = 4
MIN_DAYS_BY_DAYS = 4
"""Fewer days can be closed in too few ways."""
MAX_SCENES_WITH_DAYS_OFF = 8
"""Small shoots need their days off to tell them apart. Twins, which differ in one, are larger."""
SCALE = 1000
"""Keeps two counts apart in one number."""


def split_key(shoot: Shoot) -> str:
    sets, casts = [scene.set for scene in shoot.scenes], [scene.cast for scene in shoot.scenes]
    if splits_by_name(len(sets), shoot.days):
        return name_key(sets[0], casts[0])
    numbers = {scene.id: number for number, scene in enumerate(shoot.scenes)}
    if splits_by_days(len(sets), shoot.days):
        off = shoot.unavailable
        closed = [as_days([day for actor in cast for day in off.get(actor, ())]) for cast in casts]
        order = [(numbers[first], numbers[second]) for first, second in shoot.precedence]
        return days_key(shoot.days, tuple(closed), *order)
    counts = Counts(shoot.days, sets, casts, shoot.unavailable)
    return counts.key(sum(counts[numbers[a]] * counts[numbers[b]] for a, b in shoot.precedence))


def splits_by_name(scenes: int, days: int) -> bool:
    """Whether such shoots are too few, up to renaming, to be split that way."""
    return scenes < MIN_SCENES_NAMELESS or days == 1


def splits_by_days(scenes: int, days: int) -> bool:
    return scenes <= MAX_SCENES_BY_DAYS and days >= MIN_DAYS_BY_DAYS


@lru_cache(maxsize=16384)
def days_key(days: int, closed: tuple[Days, ...], *order: tuple[int, int]) -> str:
    """From each scene's closed days, and the precedences by scene number."""
    mirrored = [_mirrored(days, some) for some in closed]
    forwards = sorted(closed), sorted([(closed[a], closed[b]) for a, b in order])
    backwards = sorted(mirrored), sorted([(mirrored[b], mirrored[a]) for a, b in order])
    return f"{days} {min(forwards, backwards)}"


@lru_cache(maxsize=256)
def _mirrored(days: int, some: Days) -> Days:
    return as_days([days + 1 - day for day in members(some)])


def name_key(first_set: str, first_cast: Sequence[str]) -> str:
    return " ".join([first_set, *first_cast])


class Counts(dict[int, int]):
    """For each scene by number, how much its actors and its set are used; worked out on demand."""

    def __init__(
        self,
        days: int,
        sets: Sequence[str],
        casts: Sequence[Sequence[str]],
        days_off: Mapping[str, Sequence[int]],
    ) -> None:
        self._sets, self._casts = sets, casts
        self._actors = Counter(chain.from_iterable(casts))
        if len(sets) <= MAX_SCENES_WITH_DAYS_OFF:
            for actor in days_off.keys() & self._actors.keys():
                self._actors[actor] += SCALE * len(days_off[actor]) ** 2
        self._whole = f"{days} {sorted(self._actors.values())}"

    def __missing__(self, scene: int) -> int:
        calls = sum(map(self._actors.__getitem__, self._casts[scene]))
        count = self[scene] = SCALE * calls + self._sets.count(self._sets[scene])
        return count

    def key(self, sum_over_pairs: int) -> str:
        """Each precedence adds the product of its two scenes' counts."""
        return f"{self._whole} {sum_over_pairs}"
