"""How large and how crowded a world is, from its difficulty and whatever was set directly.

A world is measured by its work: agents times steps.
"""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from string import ascii_uppercase
from typing import NamedTuple

from certigym import Dial
from certigym.puzzle.dial import MAX_DIFFICULTY, MIN_DIFFICULTY
from spatio_temporal.model import PACKAGE_KINDS, Kind

AGENT_IDS = ascii_uppercase
FEWEST_AGENTS = 2
"""Only the foot of the on-ramp has fewer, and only for a question about one agent."""
FEWEST_STEPS = 2
"""Where the steps follow from a number of agents that was set."""
STEPS_TO_BEAT_A_GUESS: dict[Kind, int] = {
    "carrier": 2,
    "item_location": 2,
    "meeting": 2,
    "meeting_time": 3,
}
"""With fewer, too little can happen, and one answer is right too often."""
STANDARD_WORK = 8
"""The least work of a world from difficulty 0 up."""
SPEEDS_DIFFER_FROM = 0.5
CELLS_PER_OBSTACLE = 5
"""The least room that the dial's obstacles leave in a grid whose size was set."""

# Size, obstacles and packages add little work. A difficulty bears about four times the dial's own.
BEARABLE = {
    "size": Dial({-1: 20, 0: 50, 1: 200}),
    "obstacles": Dial({-1: 4, 0: 20, 1: 80, 2: 240}),
    "packages": Dial({-1: 2, 0: 6, 1: 12, 2: 24}),
}


@dataclass(frozen=True)
class Scale:
    """The dials of one family of questions."""

    size: Dial
    agents: Dial
    obstacles: Dial
    steps: Dial
    packages: Dial
    cells_per_thing: float
    """Where its size is not set, the grid grows to leave this much room."""

    @cached_property
    def work(self) -> Dial:
        stops = [n / 20 for n in range(int(20 * MIN_DIFFICULTY), int(20 * MAX_DIFFICULTY) + 1)]
        return Dial({stop: self.agents.at(stop) * self.steps.at(stop) for stop in stops})


SIMULATION = Scale(
    size=Dial({0: 10, 1: 50}),
    agents=Dial({-1: 1, -0.4: 2, 0: 2, 1: 6, 2: 12, 3: 14}),
    obstacles=Dial({0: 0, 1: 20, 2: 60, 3: 80}),
    steps=Dial({-1: 1, 0: 4, 1: 8, 2: 40, 3: 60}),
    packages=Dial({0: 1, 1: 3, 2: 6, 3: 7}),
    cells_per_thing=5,
)
LOST_MOVES = Scale(
    size=Dial({2: 6, 3: 8}),
    agents=Dial({-1: 1, -0.4: 2, 0: 2, 1: 3, 2: 5, 2.5: 7, 3: 11}),
    obstacles=Dial({0: 0, 1: 2, 2: 3, 3: 6}),
    steps=Dial({-1: 1, 0: 4, 1: 6, 2: 9, 2.5: 14, 3: 24}),
    packages=Dial({0: 0, 2: 2, 3: 4}),
    cells_per_thing=2.5,
)


class Fixed(NamedTuple):
    """What options set directly. None follows the difficulty."""

    size: int | None
    agents: int | None
    obstacles: int | None
    steps: int | None
    packages: int | None
    varied_speeds: bool | None

    def work_range(self) -> tuple[float, float]:
        """The least and the most work that is left possible."""
        if self.steps is None:
            return (self.agents or 0) * FEWEST_STEPS, math.inf
        fewest, most = self.agents or FEWEST_AGENTS, self.agents or len(AGENT_IDS)
        return fewest * self.steps, most * self.steps

    def floors(self) -> dict[str, float]:
        """The lowest difficulty that bears each of size, obstacles and packages, where set."""
        given = {name: getattr(self, name) for name in BEARABLE}
        return {name: BEARABLE[name].difficulty_of(value) for name, value in given.items() if value}


class Shape(NamedTuple):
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


@lru_cache(maxsize=8192)
def shape_for(difficulty: float, kind: Kind, fixed: Fixed) -> Shape:
    scale = LOST_MOVES if kind == "lost_moves" else SIMULATION
    size, _, obstacles, _, packages, varied_speeds = fixed
    agents, steps = _agents_and_steps(difficulty, kind, scale, fixed)
    if packages is None:
        # Packages never affect movement, so other questions would only be longer for them.
        packages = scale.packages.whole(difficulty) if kind in (*PACKAGE_KINDS, "lost_moves") else 0
    if obstacles is None:
        obstacles = scale.obstacles.whole(difficulty)
        if size is not None:
            obstacles = min(obstacles, size**2 // CELLS_PER_OBSTACLE)
    if size is None:
        room = scale.cells_per_thing * (agents + obstacles + packages)
        size = max(scale.size.whole(difficulty), math.ceil(math.sqrt(room)))
    if varied_speeds is None:
        varied_speeds = difficulty >= SPEEDS_DIFFER_FROM
    return Shape(size, agents, obstacles, steps, packages, varied_speeds)


def _agents_and_steps(difficulty: float, kind: Kind, scale: Scale, fixed: Fixed) -> tuple[int, int]:
    """Where one of the two is set, the other makes up the work that the difficulty stands for."""

    def to_go_with(count: int) -> int:
        work = scale.work.at(difficulty)
        return max(round(work / count), math.ceil(min(work, STANDARD_WORK) / count))

    if fixed.steps is not None:
        agents = min(max(to_go_with(fixed.steps), FEWEST_AGENTS), len(AGENT_IDS))
        return fixed.agents or agents, fixed.steps
    if fixed.agents is not None:
        return fixed.agents, max(to_go_with(fixed.agents), FEWEST_STEPS)
    agents, steps = scale.agents.whole(difficulty), scale.steps.whole(difficulty)
    if kind not in ("position", "lost_moves"):
        agents = max(agents, FEWEST_AGENTS)
    return agents, max(steps, STEPS_TO_BEAT_A_GUESS.get(kind, 1))
