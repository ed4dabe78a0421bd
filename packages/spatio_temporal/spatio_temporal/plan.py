"""What a task is to look like to someone who takes a shortcut.

A shortcut that is always wrong gives away as much as one that is always right. So each is planned
to be right about as often as a blind guess, before any move is drawn.
"""

from typing import NamedTuple

from certigym.puzzle.seeding import Rng
from spatio_temporal.model import Kind, World
from spatio_temporal.simulator import (
    ALL_RULES,
    NO_BLOCKING,
    NO_COLLISIONS,
    NO_HANDOFFS,
    NO_OBSTACLES,
    Rules,
)

BLIND_GUESS: dict[Kind, float] = {
    "position": 0.0,
    "item_location": 0.0,
    "meeting": 0.5,
    "meeting_time": 0.2,
    "distance": 0.1,
}
# With fewer, a search for worlds in which each kind of blocking matters by itself rarely ends.
CROWD_AGENTS = 4
CROWD_OBSTACLES = 8


class Plan(NamedTuple):
    unchanged: bool
    """Whether the answer is the one at t=0; for a meeting, no or never."""
    right_under: dict[Rules, bool]
    """Whether a run that leaves some rule out still gives the right answer."""


def draw_plan(rng: Rng, world: World) -> Plan:
    question, agents = world.question, len(world.agents)
    lying = any(each.id == question.package and each.at for each in world.packages)
    holders = agents + lying  # the ground is one more
    chance = BLIND_GUESS.get(question.kind, 1 / holders)
    unchanged = rng.random() < (1 / holders if lying else chance)

    right_under = {}
    if question.package and not unchanged:
        right_under[NO_HANDOFFS] = lying and rng.random() < 1 / agents
    # One draw serves them all, so that comparing shortcuts says nothing either.
    lucky = right_under[NO_BLOCKING] = rng.random() < chance
    if agents >= CROWD_AGENTS:
        right_under[NO_COLLISIONS] = lucky
    if len(world.obstacles) >= CROWD_OBSTACLES:
        right_under[NO_OBSTACLES] = lucky
    return Plan(unchanged, right_under)


def meeting_steps(rng: Rng, plan: Plan, kind: Kind, steps: int) -> dict[Rules, int]:
    """When a pair should first meet under each set of rules; past the last step is never."""
    never = steps + 1
    real = never if plan.unchanged else rng.between(1, steps)
    if kind == "meeting" and not plan.unchanged:
        wrong = never
    else:
        wrong = rng.choice([t for t in range(1, never + 1) if t != real])
    return {ALL_RULES: real} | {
        rules: real if right else wrong for rules, right in plan.right_under.items()
    }
