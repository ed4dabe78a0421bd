"""How large and how crowded a world is, from its difficulty and whatever was set directly."""

import math
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_uppercase

from certigym import Dial

AGENT_IDS = ascii_uppercase

# Values at difficulty 0, 1 and 2.
SIZE = Dial({0: 10, 1: 50, 2: 50})
AGENTS = Dial({0: 2, 1: 6, 2: 12})
OBSTACLES = Dial({0: 0, 1: 20, 2: 60})
STEPS = Dial({0: 4, 1: 8, 2: 40})
PACKAGES = Dial({0: 1, 1: 3, 2: 6})
SPEEDS_DIFFER_FROM = 0.5

CELLS_A_THING = 5
"""The room that a size or a number of obstacles leaves, when only the other was set directly."""


@dataclass(frozen=True)
class Shape:
    size: int
    agents: int
    obstacles: int
    steps: int
    packages: int
    varied_speeds: bool

    @property
    def things(self) -> int:
        """The most cells that can be taken at the start."""
        return self.agents + self.obstacles + self.packages


@lru_cache(maxsize=4096)
def shape_for(
    difficulty: float,
    size: int | None,
    agents: int | None,
    obstacles: int | None,
    steps: int | None,
    packages: int | None,
    varied_speeds: bool | None,
) -> Shape:
    def setting(given: int | None, stops: Dial) -> int:
        return round(stops.at(difficulty)) if given is None else given

    agents, packages = setting(agents, AGENTS), setting(packages, PACKAGES)
    if obstacles is None and size is not None:
        obstacles = min(setting(None, OBSTACLES), size**2 // CELLS_A_THING)
    obstacles = setting(obstacles, OBSTACLES)
    if size is None:
        room = CELLS_A_THING * (agents + obstacles + packages)
        size = max(setting(None, SIZE), math.ceil(math.sqrt(room)))
    if varied_speeds is None:
        varied_speeds = difficulty >= SPEEDS_DIFFER_FROM
    return Shape(size, agents, obstacles, setting(steps, STEPS), packages, varied_speeds)
