"""Moves that bring agents into one another's way; random walks would hardly ever interact."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from certigym.puzzle.seeding import Rng
from spatio_temporal.simulator import (
    ADJACENT,
    ALL_RULES,
    STRIDES,
    Board,
    Rules,
    Timeline,
    Track,
    pack,
    unpack,
)

ANY_STRIDE = tuple(STRIDES.values())
CHASE_SHARE = 0.55
MAX_REDRAWS = 6


def mingle(rng: Rng, board: Board, steps: int, focus: Sequence[int]) -> tuple[Timeline, Track]:
    """Agents head for one another, most often those in `focus`, and for packages on the ground."""
    timeline, track = [], [board.start]
    ground = list(board.ground)
    for _ in range(steps):
        cells = track[-1]
        ground = [cell for cell in ground if cell not in cells]
        lures = cells + [cells[agent] for agent in focus] * 2 + ground
        timeline.append(_strides(rng, cells, lures))
        track.append(board.advance(cells, timeline[-1], ALL_RULES))
    return timeline, track


def rendezvous(
    rng: Rng, board: Board, steps: int, pair: Sequence[int], due: Mapping[Rules, int]
) -> tuple[Timeline, dict[Rules, Track]]:
    """The pair circle each other, and try to meet once under each set of rules, when it is due.

    They keep apart after a meeting just as before it, so a yes differs from a no in one step.
    """
    one, other = pair
    timeline = []
    tracks = {rules: [board.start] for rules in due}
    waiting = dict(sorted(due.items(), key=lambda entry: entry[1]))
    for t in range(1, steps + 1):
        cells = tracks[ALL_RULES][-1]
        strides = _strides(rng, cells, [cells[one], cells[other]])
        guide = tracks[next(iter(waiting), ALL_RULES)][-1]
        towards = _heading(guide[other] - guide[one])
        for left in range(MAX_REDRAWS, -1, -1):
            chase = CHASE_SHARE * left / MAX_REDRAWS
            strides[one] = towards if rng.random() < chase else rng.choice(ANY_STRIDE)
            strides[other] = -towards if rng.random() < chase else rng.choice(ANY_STRIDE)
            ends = []
            for rules, track in tracks.items():
                end = board.advance(track[-1], strides, rules)
                if left and end[one] - end[other] in ADJACENT and t < waiting.get(rules, t + 1):
                    break
                ends.append(end)
            else:
                break
        timeline.append(strides)
        for (rules, track), end in zip(tracks.items(), ends, strict=True):
            track.append(end)
            if end[one] - end[other] in ADJACENT:
                waiting.pop(rules, None)
    return timeline, tracks


def _strides(rng: Rng, cells: list[int], lures: list[int]) -> list[int]:
    """Each agent heads for one of the lures, or moves at random."""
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
