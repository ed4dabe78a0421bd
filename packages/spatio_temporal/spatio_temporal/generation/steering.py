"""Moves that bring agents into one another's way; random walks would hardly ever interact."""

from collections.abc import Sequence
from functools import lru_cache

from certigym import Rng
from spatio_temporal.simulator import ALL_RULES, STRIDES, Board, Timeline, Track, pack, unpack

ANY_STRIDE = tuple(STRIDES.values())
CHASE_SHARE = 0.55
MAX_CANDIDATES = 50
MAX_CANDIDATE_MOVES = 50_000


def candidates_allowed(board: Board, steps: int) -> int:
    """How many timelines a search may try. A large world gets fewer, and seldom needs a second."""
    return 1 + min(MAX_CANDIDATES, MAX_CANDIDATE_MOVES // (steps * len(board.agents)))


def mingle(
    rng: Rng, board: Board, opening: Timeline, steps: int, focus: Sequence[int]
) -> tuple[Timeline, Track]:
    """Agents head for one another, most often those in `focus`, and for packages on the ground."""
    timeline, track = list(opening), board.walk(opening)
    ground = list(board.ground)
    for _ in range(len(opening), steps):
        cells = track[-1]
        ground = [cell for cell in ground if cell not in cells]
        lures = cells + [cells[agent] for agent in focus] * 2 + ground
        timeline.append(chase(rng, cells, lures))
        track.append(board.advance(cells, timeline[-1], ALL_RULES))
    return timeline, track


def chase(rng: Rng, cells: list[int], lures: list[int]) -> list[int]:
    """A stride from each of the cells: towards one of the lures, or at random."""
    random = rng.random
    return [
        _heading(offset)
        if random() < CHASE_SHARE and (offset := lures[int(random() * len(lures))] - cell)
        else ANY_STRIDE[int(random() * len(ANY_STRIDE))]
        for cell in cells
    ]


@lru_cache(maxsize=4096)
def _heading(offset: int) -> int:
    """The stride that leads most directly along a packed offset."""
    east, north = unpack(offset)
    longer = max(abs(east), abs(north), 1)
    return pack((round(east / longer), round(north / longer)))
