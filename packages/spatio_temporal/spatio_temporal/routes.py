"""Routes that take no search, for an agent whose moves are lost."""

from collections.abc import Callable

from spatio_temporal.simulator import ALL_RULES, Board, Timeline, pack, unpack

Strides = list[int]


def stand_still(board: Board, timeline: Timeline, agent: int, goal: int) -> Strides:
    return [0] * len(timeline)


def walk_straight(board: Board, timeline: Timeline, agent: int, goal: int) -> Strides:
    """To the goal as if nothing were in the way, then wait there."""
    cell, strides = board.start[agent], []
    for _ in timeline:
        strides.append(_towards(goal - cell, board.agents[agent].speed))
        cell += strides[-1] * board.agents[agent].speed
    return strides


def wait_then_walk(board: Board, timeline: Timeline, agent: int, goal: int) -> Strides:
    """The same walk, as late as possible."""
    return sorted(walk_straight(board, timeline, agent, goal), key=bool)


def home_in(board: Board, timeline: Timeline, agent: int, goal: int) -> Strides:
    """At each step towards the goal, from wherever blocking has left the agent."""
    cells, strides = board.start, []
    for step in map(list, timeline):
        step[agent] = _towards(goal - cells[agent], 1)
        strides.append(step[agent])
        cells = board.advance(cells, step, ALL_RULES)
    return strides


def _towards(offset: int, speed: int) -> int:
    """Along each axis on which a move at this speed gets closer."""
    east, north = ((2 * along > speed) - (2 * along < -speed) for along in unpack(offset))
    return pack((east, north))


LAZY_ROUTES: dict[str, Callable[[Board, Timeline, int, int], Strides]] = {
    route.__name__: route for route in (stand_still, walk_straight, wait_then_walk, home_in)
}
"""Each takes the others' moves, the agent's number and its packed cell at the end."""
