"""Players that skip some or all of the simulation, or of the search."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from statistics import fmean

from certigym import Dial, Rng
from spatio_temporal.model import MOVES, NEVER, NO, NO_ONE, YES, Answer, Kind, Route, World
from spatio_temporal.options import WorldOptions
from spatio_temporal.prompt import reply_for
from spatio_temporal.routes import LAZY_ROUTES
from spatio_temporal.simulator import (
    NO_BLOCKING,
    NO_COLLISIONS,
    NO_HANDOFFS,
    NO_OBSTACLES,
    STRIDES,
    Board,
    RulesInForce,
    in_order,
    route_of,
    simulate,
    unpack,
)

BLIND_POLICIES = ("constant", "random", "start_state")
# What the best of those solves, as measured by calibration/grids.py.
BLIND_RATES: dict[Kind, Dial] = {
    "position": Dial({0: 0.02, 0.5: 0}),
    "carrier": Dial({0: 0.45, 0.5: 0.25, 1: 0.18, 2: 0.1}),
    "item_location": Dial({-0.5: 0.22, 0: 0.16, 0.5: 0.07, 2: 0.01}),
    "meeting": Dial({0: 0.5}),
    "meeting_time": Dial({0: 0.34, 1: 0.32, 1.2: 0.2}),
    "distance": Dial({0: 0.3, 0.5: 0.2, 1: 0.16, 2: 0.1}),
    "lost_moves": Dial({-1: 0.13, 0: 0.01, 0.5: 0}),
}


def blind_rate(difficulty: float, options: WorldOptions) -> float:
    return fmean(BLIND_RATES[kind].at(difficulty) for kind in options.kinds(difficulty))


def ignore_blocking(world: World, rng: Rng) -> str | None:
    """Agents walk through obstacles and one another, though not off the grid."""
    return _lazy_route("walk_straight", world, rng) or _under(NO_BLOCKING, world, rng)


def ignore_handoffs(world: World, rng: Rng) -> str | None:
    return _under(NO_HANDOFFS, world, rng) if world.question.package else None


def _keeping(kept: Callable[[Route], Route], world: World, rng: Rng) -> str | None:
    """A position, from only some of the moves up to the step asked about, and with no blocking."""
    if world.question.kind != "position":
        return None
    board = Board(world)
    agent = board.number[world.question.subjects[0]]
    moves = kept(board.agents[agent].moves[: world.question.t])
    timeline = [[STRIDES[move]] * len(board.agents) for move in moves]
    return reply_for(unpack(board.walk(timeline, NO_BLOCKING)[-1][agent]))


def start_state(world: World, rng: Rng) -> str | None:
    """The answer if no one ever moved."""
    stay: Route = ("stay",)
    still = tuple(replace(agent, moves=stay * world.steps) for agent in world.agents)
    return _lazy_route("stand_still", world, rng) or reply_for(
        simulate(world.model_copy(update={"agents": still}))
    )


def constant(world: World, rng: Rng) -> str:
    """The kind's commonest answer over the standard range. No one cell or route is common."""
    commonest: dict[Kind, Answer | Route] = {
        "carrier": in_order(world.agents)[0].id,
        "meeting": NO,
        "meeting_time": NEVER,
        "distance": 2,
        "lost_moves": MOVES[:1] * world.steps,
    }
    return reply_for(commonest.get(world.question.kind, (2, 2)))


def random_answer(world: World, rng: Rng) -> str:
    if world.question.lost_agent:
        return reply_for(tuple(rng.choice(MOVES) for _ in range(world.steps)))
    cell = rng.below(world.size), rng.below(world.size)
    possible: dict[Kind, list[Answer]] = {
        "carrier": [NO_ONE, *[agent.id for agent in world.agents]],
        "meeting": [YES, NO],
        "meeting_time": [NEVER, *range(1, world.steps + 1)],
        "distance": [*range(1, 2 * world.size - 1)],
    }
    return reply_for(rng.choice(possible.get(world.question.kind, [cell])))


def _under(rules: RulesInForce, world: World, rng: Rng) -> str | None:
    return None if world.question.lost_agent else reply_for(simulate(world, rules))


def _lazy_route(name: str, world: World, rng: Rng) -> str | None:
    if not world.question.lost_agent:
        return None
    board = Board(world)
    timeline, agent = board.timeline(), board.number[world.question.lost_agent]
    goal = board.walk(timeline)[-1][agent]
    return reply_for(route_of(LAZY_ROUTES[name](board, timeline, agent, goal)))


POLICIES: dict[str, Callable[[World, Rng], str | None]] = {
    "constant": constant,
    "random": random_answer,
    "start_state": start_state,
    "ignore_blocking": ignore_blocking,
    "ignore_collisions": partial(_under, NO_COLLISIONS),
    "ignore_obstacles": partial(_under, NO_OBSTACLES),
    "ignore_handoffs": ignore_handoffs,
    "first_move_only": partial(_keeping, lambda moves: moves[:1]),
    "drop_last_move": partial(_keeping, lambda moves: moves[:-1]),
    "drop_second_last_move": partial(_keeping, lambda moves: moves[:-2] + moves[-1:]),
    **{name: partial(_lazy_route, name) for name in LAZY_ROUTES},
}
