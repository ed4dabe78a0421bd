"""The start of a world: agents close together, with the packages and obstacles around them."""

import math
from collections.abc import Iterable

from certigym.puzzle.seeding import Draw, Rng
from spatio_temporal.model import Agent, Cell, Package, World
from spatio_temporal.shape import AGENT_IDS, Shape
from spatio_temporal.simulator import in_order

SPEEDS = (1, 1, 2, 2, 3)
GROUND_SHARE = 0.35
CELLS_AN_AGENT = 5
CELLS_AN_OBSTACLE = 4
MAX_SPLIT_TRIES = 1000


def split_key(world: World) -> str:
    """The agents' starts are drawn first, so the split is settled before any costly work."""
    return _key(agent.at for agent in in_order(world.agents))


def draw_layout(draw: Draw, shape: Shape) -> tuple[list[Agent], list[Package], list[Cell]]:
    """Agents without moves, packages and obstacles."""
    rng = draw.rng
    arena_cells = CELLS_AN_AGENT * shape.agents + shape.packages
    for _ in range(MAX_SPLIT_TRIES):
        centre = rng.below(shape.size), rng.below(shape.size)
        taken: dict[Cell, None] = {}
        starts = _scatter(rng, shape.size, centre, arena_cells, shape.agents, taken)
        if draw.owns(_key(starts)):
            break

    lying = max(
        sum(rng.random() < GROUND_SHARE for _ in range(shape.packages)),
        shape.packages - shape.agents // 2,  # leaves empty hands to hand packages to
    )
    places: list[tuple[str | None, Cell | None]] = []
    places += [
        (name, None) for name in rng.sample(AGENT_IDS[: shape.agents], shape.packages - lying)
    ]
    places += [
        (None, cell) for cell in _scatter(rng, shape.size, centre, arena_cells, lying, taken)
    ]
    packages = [Package(f"package_{n}", *place) for n, place in enumerate(rng.shuffled(places), 1)]

    field_cells = arena_cells + CELLS_AN_OBSTACLE * shape.obstacles
    obstacles = _scatter(rng, shape.size, centre, field_cells, shape.obstacles, taken)
    return list(map(Agent, AGENT_IDS, starts, _speeds(rng, shape))), packages, sorted(obstacles)


def _key(starts: Iterable[Cell]) -> str:
    return str(list(starts))


def _scatter(
    rng: Rng, size: int, centre: Cell, area: int, count: int, taken: dict[Cell, None]
) -> list[Cell]:
    """Take `count` free cells from a square of about `area` cells around `centre`."""
    side = min(size, math.ceil(math.sqrt(area)))
    left, bottom = (min(max(middle - side // 2, 0), size - side) for middle in centre)
    random, first = rng.random, len(taken)
    while len(taken) < first + count:
        taken[left + int(random() * side), bottom + int(random() * side)] = None
    return list(taken)[first:]


def _speeds(rng: Rng, shape: Shape) -> list[int]:
    if not shape.varied_speeds:
        return [1] * shape.agents
    return rng.shuffled([1, 2, *[rng.choice(SPEEDS) for _ in range(shape.agents - 2)]])
