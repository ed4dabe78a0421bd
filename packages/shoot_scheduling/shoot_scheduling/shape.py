"""How large and how tight a shoot is, from its difficulty and whatever was set directly."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from certigym.seeding import dial

# Values at difficulty 0, 0.5, 1, 1.5 and 2.
SCENES = (3, 9, 16, 40, 60)
SCENES_A_DAY = (1.0, 3.0, 4.0, 5.0, 6.0)
DAYS_OFF_SHARE = (0.3, 0.4, 0.4, 0.25, 0.25)

UTILISATION = 0.75
"""The share of actor-days worked. Lower is easy, and so are casts that use up the whole pool."""


@dataclass(frozen=True)
class Shape:
    scenes: int
    days: int
    sets: int
    actors: int
    cast: int
    """The same for every scene: a larger cast would point to an emptier day."""
    busiest_day: int
    load_moves: int
    """Scenes moved between days, so that counting does not reveal each day's load."""
    days_off_share: float
    precedences: int


def difficulty_of(scenes: int) -> float:
    for step, (low, high) in enumerate(pairwise(SCENES)):
        if scenes <= high:
            return round((step + max(0, scenes - low) / (high - low)) / 2, 4)
    return 2.0


@lru_cache(maxsize=4096)
def shape_for(difficulty: float, scenes: int | None, days: int | None, sets: int | None) -> Shape:
    if scenes is None:
        scenes = round(dial(difficulty, *SCENES))
        if days and sets:
            scenes = min(scenes, days * sets)
    level = difficulty_of(scenes)
    if days is None:
        days = max(round(scenes / dial(level, *SCENES_A_DAY)), min(scenes, 3))
        days = max(days, math.ceil(scenes / sets)) if sets else days
    even_load = math.ceil(scenes / days)
    sets = sets or max(2, even_load + (2 if level > 1 else 1))
    cast = 3 if level >= 0.7 else 2
    actors = max(round(scenes * cast / days / UTILISATION), even_load * cast + 1)
    return Shape(
        scenes=scenes,
        days=days,
        sets=sets,
        actors=actors,
        cast=cast,
        busiest_day=min(sets, (actors - 1) // cast),
        load_moves=days if level > 1 else days // 2,
        days_off_share=dial(level, *DAYS_OFF_SHARE),
        precedences=max(1, round(scenes / (7.5 if level > 1 else 5))),
    )
