"""Players that skip some or all of the simulation."""

from dataclasses import replace

from certigym.puzzle.seeding import Rng
from spatio_temporal.model import NEVER, NO, NO_ONE, YES, Answer, Kind, Move, World
from spatio_temporal.prompt import reply_for
from spatio_temporal.simulator import (
    NO_BLOCKING,
    NO_COLLISIONS,
    NO_HANDOFFS,
    NO_OBSTACLES,
    in_order,
    simulate,
)


def ignore_blocking(world: World, rng: Rng) -> str:
    """Agents walk through obstacles and one another, though not off the grid."""
    return reply_for(simulate(world, NO_BLOCKING))


def ignore_collisions(world: World, rng: Rng) -> str:
    """Agents walk through one another, so each can be followed alone."""
    return reply_for(simulate(world, NO_COLLISIONS))


def ignore_obstacles(world: World, rng: Rng) -> str:
    return reply_for(simulate(world, NO_OBSTACLES))


def ignore_handoffs(world: World, rng: Rng) -> str | None:
    return reply_for(simulate(world, NO_HANDOFFS)) if world.question.package else None


def start_state(world: World, rng: Rng) -> str:
    """The answer if no one ever moved."""
    stay: tuple[Move, ...] = ("stay",)
    still = [replace(agent, moves=stay * world.steps) for agent in world.agents]
    return reply_for(simulate(world.model_copy(update={"agents": still})))


def constant(world: World, rng: Rng) -> str:
    """The kind's commonest answer over the standard range. No one cell is common."""
    commonest: dict[Kind, Answer] = {
        "carrier": in_order(world.agents)[0].id,
        "meeting": NO,
        "meeting_time": NEVER,
        "distance": 2,
    }
    return reply_for(commonest.get(world.question.kind, (2, 2)))


def random_answer(world: World, rng: Rng) -> str:
    cell = rng.below(world.size), rng.below(world.size)
    possible: dict[Kind, list[Answer]] = {
        "carrier": [NO_ONE, *[agent.id for agent in world.agents]],
        "meeting": [YES, NO],
        "meeting_time": [NEVER, *range(1, world.steps + 1)],
        "distance": [*range(1, 2 * world.size - 1)],
    }
    return reply_for(rng.choice(possible.get(world.question.kind, [cell])))


POLICIES = {
    "constant": constant,
    "random": random_answer,
    "start_state": start_state,
    "ignore_blocking": ignore_blocking,
    "ignore_collisions": ignore_collisions,
    "ignore_obstacles": ignore_obstacles,
    "ignore_handoffs": ignore_handoffs,
}
