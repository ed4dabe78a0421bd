"""What decides a world's split. It is drawn first, so the split is settled before any search."""

from collections.abc import Sequence
from itertools import combinations, permutations

from spatio_temporal.model import Cell, World
from spatio_temporal.shape import STANDARD_WORK
from spatio_temporal.simulator import STRIDES, in_order, unpack

FEW_AGENTS = 3
TIGHT_CELLS_PER_AGENT = 2.25


def split_key(world: World) -> str:
    agents, question = in_order(world.agents), world.question
    starts, first_step = [agent.at for agent in agents], []
    if counts_first_step(starts, world.steps):
        # Equal prompts need equal keys, so a lost move counts as none.
        first_step = [
            0 if agent.id == question.lost_agent else STRIDES[agent.moves[0]] for agent in agents
        ]
    return opening_key(starts, first_step, world.steps)


def counts_first_step(starts: Sequence[Cell], steps: int) -> bool:
    """Agents that are few, or packed tight, stand in too few patterns to share between splits."""
    if steps == 1 or len(starts) * steps < STANDARD_WORK:
        return False
    if len(starts) <= FEW_AGENTS:
        return True
    xs, ys = zip(*starts, strict=True)
    area: int = (max(xs) - min(xs) + 1) * (max(ys) - min(ys) + 1)
    return area <= TIGHT_CELLS_PER_AGENT * len(starts)


def opening_key(starts: Sequence[Cell], first_step: Sequence[int], steps: int) -> str:
    """From difficulty 0 up, a form that renaming, shifting, mirroring and turning leave alone.

    That is the distances between the starts, and between the cells that the first moves aim at.
    The on-ramp has too few such forms, so there it is the starting cells as they are.
    """
    if len(starts) * steps < STANDARD_WORK:
        return str(list(starts))
    if not first_step:
        return str(sorted([_distance(one, other) for one, other in combinations(starts, 2)]))
    offsets = zip(starts, map(unpack, first_step), strict=True)
    moves = [((x, y), (x + east, y + north)) for (x, y), (east, north) in offsets]
    distances = [
        (
            _distance(start, aim),
            _distance(start, other),
            _distance(aim, other),
            _distance(aim, its_aim),
        )
        for (start, aim), (other, its_aim) in permutations(moves, 2)
    ]
    return str(sorted(distances))


def _distance(one: Cell, other: Cell) -> int:
    """Squared, so that it is exact."""
    return (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2
