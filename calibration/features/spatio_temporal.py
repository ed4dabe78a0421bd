"""What can be read off a grid's prompt without following the agents together.

That is the starts and moves of the agents named, and the tracks that they would leave alone: with
nothing in their way, and with the obstacles.
"""

from collections.abc import Sequence

from spatio_temporal.model import World
from spatio_temporal.routes import walk_straight
from spatio_temporal.simulator import (
    MOVE_OF_STRIDE,
    NO_BLOCKING,
    NO_COLLISIONS,
    Board,
    Track,
    gap,
    unpack,
)

LAST_STEPS = 20
"""How many steps get features of their own. Questions are about the later half."""
MISSING = -99.0


def label(world: World) -> str:
    """A cell is given from where the agent or package starts, or hardly any two would agree.

    For lost moves it is the last of the planted moves.
    """
    board = Board(world)
    if world.question.lost_agent:
        return MOVE_OF_STRIDE[board.timeline()[-1][board.number[world.question.lost_agent]]]
    if isinstance(world.answer, tuple):
        x, y = unpack(_origin(world, board))
        return str((world.answer[0] - x, world.answer[1] - y))
    return str(world.answer)


def features(world: World) -> list[float]:
    board, origin = Board(world), _origin(world, Board(world))
    timeline = [list(strides) for strides in board.timeline(world.question.t)]
    one, other = _pair(world, board, origin)
    if world.question.lost_agent:  # the prompt shows its end, but not its moves
        goal = board.walk(timeline)[-1][one]
        for strides, stride in zip(
            timeline, walk_straight(board, timeline, one, goal), strict=True
        ):
            strides[one] = stride
    found: list[float] = [len(timeline), len(board.agents), board.obstacle_count, one, other]
    found += [
        board.agents[one].speed,
        board.agents[other].speed,
        world.question.package in board.hands,
    ]
    found += [*unpack(origin), *unpack(board.start[other] - origin)]
    moves = [(*unpack(strides[one]), *unpack(strides[other])) for strides in timeline]
    for column in zip(*moves, strict=True):
        found += _last(column)
    head_on = [x * u + y * v for x, y, u, v in moves]
    found += [*_last(head_on), sum(head_on), min(head_on), head_on.count(min(head_on))]
    for rules in (NO_BLOCKING, NO_COLLISIONS):
        track = board.walk(timeline, rules)
        found += _of_track(track, one, other, origin)
        hands = board.carry(track)[-1]
        held = world.question.package and world.question.package in hands
        holder = hands.index(world.question.package) if held else None
        found += [MISSING] * 3 if holder is None else [holder, *unpack(track[-1][holder] - origin)]
    return found


def _origin(world: World, board: Board) -> int:
    """The packed cell where the first thing that the question names starts."""
    name = world.question.subjects[0]
    if not world.question.package:
        return board.start[board.number[name]]
    if name in board.hands:
        return board.start[board.hands.index(name)]
    return next(cell for cell, lying in board.ground.items() if lying == name)


def _pair(world: World, board: Board, origin: int) -> tuple[int, int]:
    """The two agents named, or else the two that start nearest."""
    if world.question.agents:
        return board.number[world.question.agents[0]], board.number[world.question.agents[1]]
    nearest = sorted(range(len(board.start)), key=lambda n: gap(board.start[n] - origin))
    return nearest[0], nearest[min(1, len(nearest) - 1)]


def _of_track(track: Track, one: int, other: int, origin: int) -> list[float]:
    offsets = [cells[other] - cells[one] for cells in track[1:]]
    gaps = list(map(gap, offsets))
    later = gaps[len(gaps) // 2 :]
    first_meeting = next((t for t, apart in enumerate(gaps, 1) if apart <= 1), MISSING)
    closest = len(gaps) - len(later) + later.index(min(later)) + 1
    return [
        *_last(gaps),
        *(first_meeting, closest, min(gaps), min(later), max(gaps), sum(later) / len(later)),
        *(later.count(apart) for apart in range(4)),
        sum(map(abs, unpack(offsets[-1]))),
        *unpack(offsets[-1]),
        *unpack(track[-1][one] - origin),
    ]


def _last(values: Sequence[float]) -> list[float]:
    return ([MISSING] * LAST_STEPS + list(values))[-LAST_STEPS:]
