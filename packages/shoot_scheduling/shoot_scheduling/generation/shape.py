"""How large and how tight a shoot is, from its difficulty and whatever was set directly."""

import math
from dataclasses import dataclass
from functools import lru_cache

from certigym import Dial

SCENES = Dial({-1: 1, 0: 3, 0.5: 9, 1: 16, 1.5: 40, 2: 60, 3: 96})
SCENES_PER_DAY = Dial({0: 1.0, 0.5: 3.0, 1: 4.0, 1.5: 5.0, 2: 6.0, 3: 8.0})
DAYS_OFF_SHARE = Dial({-0.75: 1.0, 0: 0.55, 0.5: 0.4, 1: 0.4, 1.5: 0.25})
"""Of the days on which the planted plan leaves an actor idle. A lone scene has no other rule."""

MIN_DAYS = 3
"""With fewer, a blind guess would win too many of the smallest shoots."""
MAX_SCENES_WITH_SPARE_DAY = 4
"""Without one, so few scenes could mostly be placed from their order alone."""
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


@lru_cache(maxsize=4096)
def shape_for(difficulty: float, scenes: int | None, days: int | None, sets: int | None) -> Shape:
    if scenes is None:
        scenes = SCENES.whole(difficulty)
        if days and sets:
            scenes = min(scenes, days * sets)
    # From 0 up, one size has one shape. On the on-ramp, three sizes have to make a smooth climb.
    level = difficulty if difficulty < 0 else SCENES.difficulty_of(scenes)
    ordered = level > -0.625 and scenes > 1 and days != 1
    if days is None:
        days = max(round(scenes / SCENES_PER_DAY.at(level)), MIN_DAYS)
        if ordered and scenes <= MAX_SCENES_WITH_SPARE_DAY:
            days = max(scenes, MIN_DAYS) + 1
        days = max(days, math.ceil(scenes / sets)) if sets else days
    even_load = math.ceil(scenes / days)
    sets = sets or max(2, even_load + (2 if level > 1 else 1))
    cast = 3 if level >= 0.7 else 2 if level >= -0.375 else 1
    actors = max(round(scenes * cast / days / UTILISATION), even_load * cast + 1)
    return Shape(
        scenes=scenes,
        days=days,
        sets=sets,
        actors=actors,
        cast=cast,
        busiest_day=min(sets, (actors - 1) // cast),
        load_moves=days if level > 1 else days // 2,
        days_off_share=DAYS_OFF_SHARE.at(level),
        precedences=max(1, round(scenes / (7.5 if level > 1 else 5))) if ordered else 0,
    )
