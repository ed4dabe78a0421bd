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
    return counts.key(sum(counts.of_pair(numbers[a], numbers[b]) for a, b in shoot.precedence))


def splits_by_name(scenes: int, days: int) -> bool:
    """Whether such shoots are too few, up to renaming, to be split that way."""
    return scenes < MIN_SCENES_NAMELESS or days == 1


def name_key(first_set: str, first_cast: Sequence[str]) -> str:
    return " ".join([first_set, *first_cast])


class Counts:
    """How much each actor and each set is used, in a shoot whose scenes are numbered."""

    def __init__(
        self,
        days: int,
        sets: Sequence[str],
        casts: Sequence[Sequence[str]],
        days_off: Mapping[str, Sequence[int]],
    ) -> None:
        self._sets, self._casts = sets, casts
        self.actors = Counter(chain.from_iterable(casts))
        if len(sets) <= MAX_SCENES_WITH_DAYS_OFF:
            for actor in self.actors:
                self.actors[actor] += SCALE * len(days_off.get(actor, ())) ** 2
        self._whole = f"{days} {sorted(self.actors.values())}"

    def of_pair(self, one: int, other: int) -> int:
        return self._of_scene(one) * self._of_scene(other)

    def key(self, sum_over_pairs: int) -> str:
        return f"{self._whole} {sum_over_pairs}"

    def _of_scene(self, scene: int) -> int:
        calls = sum(map(self.actors.__getitem__, self._casts[scene]))
        return SCALE * calls + self._sets.count(self._sets[scene])
