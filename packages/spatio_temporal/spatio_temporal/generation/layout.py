"""The start of a world: agents close together, with the packages and obstacles around them."""

import math
from collections.abc import Callable
from functools import partial

from certigym import Draw, GenerationFailed, Rng
from spatio_temporal.generation.steering import ANY_STRIDE
from spatio_temporal.model import Agent, Cell, Package, Question
from spatio_temporal.shape import AGENT_IDS, Shape
from spatio_temporal.simulator import Layout, Timeline
from spatio_temporal.splits import counts_first_step, opening_key

SPEEDS = (1, 1, 2, 2, 3)
GROUND_SHARE = 0.35
CELLS_PER_AGENT = 5
CELLS_PER_OBSTACLE = 4
MAX_SPLIT_TRIES = 1000


def draw_layout(draw: Draw, shape: Shape, question: Question) -> tuple[Layout, Timeline]:
    """A start in the split being drawn, and its opening: the first step, if the split needs it."""
    rng = draw.rng
    arena_cells = CELLS_PER_AGENT * shape.agents + shape.packages
    names = AGENT_IDS[: shape.agents]
    lost = question.lost_agent
    for _ in range(MAX_SPLIT_TRIES):
        centre = rng.below(shape.size), rng.below(shape.size)
        scatter = partial(_scatter, rng, shape.size, centre, {})
        starts = scatter(arena_cells, shape.agents)
        first_step = []
        if counts_first_step(starts, shape.steps):
            first_step = [0 if name == lost else rng.choice(ANY_STRIDE) for name in names]
        if draw.owns(opening_key(starts, first_step, shape.steps)):
            break
    else:
        raise GenerationFailed(f"these options leave no task for the {draw.split} split")

    packages = _packages(rng, shape, partial(scatter, arena_cells)) if shape.packages else ()
    field_cells = arena_cells + CELLS_PER_OBSTACLE * shape.obstacles
    obstacles = scatter(field_cells, shape.obstacles)
    agents = map(Agent, names, starts, _speeds(rng, shape))
    layout = Layout(shape.size, tuple(sorted(obstacles)), tuple(agents), packages)
    return layout, [first_step] if first_step else []


def _packages(rng: Rng, shape: Shape, scatter: Callable[[int], list[Cell]]) -> tuple[Package, ...]:
    lying = max(
        sum([rng.random() < GROUND_SHARE for _ in range(shape.packages)]),
        shape.packages - shape.agents // 2,  # leaves empty hands to hand packages to
    )
    holders = rng.sample(AGENT_IDS[: shape.agents], shape.packages - lying)
    places: list[tuple[str | None, Cell | None]] = [(name, None) for name in holders]
    places += [(None, cell) for cell in scatter(lying)]
    numbered = enumerate(rng.shuffled(places), 1)
    return tuple([Package(f"package_{n}", *place) for n, place in numbered])


def _scatter(
    rng: Rng, size: int, centre: Cell, taken: dict[Cell, None], area: int, count: int
) -> list[Cell]:
    """Take `count` free cells from a square of about `area` cells around `centre`."""
    if not count:
        return []
    side = min(size, math.ceil(math.sqrt(area)))
    left = min(max(centre[0] - side // 2, 0), size - side)
    bottom = min(max(centre[1] - side // 2, 0), size - side)
    random, first = rng.random, len(taken)
    while len(taken) < first + count:
        taken[left + int(random() * side), bottom + int(random() * side)] = None
    return list(taken)[first:]


def _speeds(rng: Rng, shape: Shape) -> list[int]:
    if not shape.varied_speeds:
        return [1] * shape.agents
    return rng.shuffled([2, 1, *[rng.choice(SPEEDS) for _ in range(shape.agents - 2)]])
