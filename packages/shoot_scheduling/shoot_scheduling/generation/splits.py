"""What decides a shoot's split: counts that no renaming, reordering or reversal of time changes.

The counts end with a sum over the precedences. So the generator settles the split by drawing its
last precedence again, which costs far less than a new shoot.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain

from shoot_scheduling.model import Shoot

MIN_SCENES_NAMELESS = 3
MAX_SCENES_WITH_DAYS_OFF = 8
"""Small shoots need their days off to tell them apart. Twins, which differ in one, are larger."""
SCALE = 1000
"""Keeps two counts apart in one number."""


def split_key(shoot: Shoot) -> str:
    sets, casts = [scene.set for scene in shoot.scenes], [scene.cast for scene in shoot.scenes]
    if splits_by_name(len(sets), shoot.days):
        return name_key(sets[0], casts[0])
    counts = Counts(shoot.days, sets, casts, shoot.unavailable)
    numbers = {scene.id: number for number, scene in enumerate(shoot.scenes)}
    return counts.key(sum(counts[numbers[a]] * counts[numbers[b]] for a, b in shoot.precedence))


def splits_by_name(scenes: int, days: int) -> bool:
    """Whether such shoots are too few, up to renaming, to be split that way."""
    return scenes < MIN_SCENES_NAMELESS or days == 1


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
