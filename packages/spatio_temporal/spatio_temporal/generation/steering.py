"""Moves that bring agents into one another's way; random walks would hardly ever interact."""

from collections.abc import Sequence
from functools import lru_cache

from certigym import Rng
from spatio_temporal.simulator import (
    ADJACENT,
    ALL_RULES,
    STRIDES,
    Board,
    Timeline,
    Track,
    gap,
    pack,
    unpack,
)

ANY_STRIDE = tuple(STRIDES.values())
CHASE_SHARE = 0.65
CLOSE_IN_SHARE = 0.85
BUMP_SHARE = 0.7
CANDIDATES_PER_AGENT = 5
MAX_CANDIDATE_MOVES = 50_000


def candidates_allowed(board: Board, steps: int) -> int:
    """How many timelines a search may try.

    The fewer the agents, the more often no timeline fits at all. A large world seldom needs two.
    """
    agents = len(board.agents)
    return 1 + min(CANDIDATES_PER_AGENT * agents, MAX_CANDIDATE_MOVES // (steps * agents))


def mingle(
    rng: Rng, board: Board, opening: Timeline, steps: int, focus: Sequence[int], lying: list[int]
) -> tuple[Timeline, Track]:
    """Agents head for one another, more often those in `focus`, and for the cells in `lying`."""
    timeline, track = list(opening), board.walk(opening)
    cells = track[-1]
    for _ in range(len(opening), steps):
        if lying:
            lying = [cell for cell in lying if cell not in cells]
        lures = cells + lying
        for agent in focus:
            lures += (cells[agent], cells[agent])
        strides = chase(rng, cells, lures)
        cells = board.advance(cells, strides, ALL_RULES)
        timeline.append(strides)
        track.append(cells)
    return timeline, track


def jostle(
    rng: Rng, board: Board, opening: Timeline, steps: int, agent: int
) -> tuple[Timeline, Track]:
    """The others close in on `agent`, which mostly walks into one of them when it can.

    Among a few agents, `mingle` seldom blocks it twice, and leaving out one move then often wins.
    """
    timeline, track = list(opening), board.walk(opening)
    cells, random = track[-1], rng.random
    for _ in range(len(opening), steps):
        here = cells[agent]
        strides = [_heading(here - cell) for cell in cells]
        if random() > CLOSE_IN_SHARE:
            strides = chase(rng, cells, [here])
        strides[agent] = 0
        # At its turn, those before it have moved.
        others = board.advance(cells, strides, ALL_RULES)[:agent] if agent else []
        offset = min([cell - here for cell in others + cells[agent + 1 :]], key=gap)
        towards = random() < (BUMP_SHARE if offset in ADJACENT else CLOSE_IN_SHARE)
        strides[agent] = _heading(offset) if towards else rng.choice(ANY_STRIDE)
        timeline.append(strides)
        track.append(cells := board.advance(cells, strides, ALL_RULES))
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
