"""What decides a world's split. It is drawn first, so the split is settled before any search."""

from collections.abc import Sequence
from itertools import combinations, permutations

from spatio_temporal.model import Cell, World
from spatio_temporal.shape import STANDARD_WORK
from spatio_temporal.simulator import STRIDES, in_order, unpack

FEW_AGENTS = 3


def split_key(world: World) -> str:
    agents, question = in_order(world.agents), world.question
    first_step = []
    if counts_first_step(len(agents), world.steps):
        # Equal prompts need equal keys, so a lost move counts as none.
        first_step = [
            0 if agent.id == question.lost_agent else STRIDES[agent.moves[0]] for agent in agents
        ]
    return opening_key([agent.at for agent in agents], first_step, world.steps)


def counts_first_step(agents: int, steps: int) -> bool:
    """A few agents can stand in too few patterns to share out between the splits."""
    return 1 < agents <= FEW_AGENTS and agents * steps >= STANDARD_WORK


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
