"""The rules in words. A prompt leaves out those that cannot apply to its world."""

from functools import lru_cache
from typing import NamedTuple

from spatio_temporal.model import MEETING_KINDS, World

COMPASS = (
    "E adds 1 to x and W subtracts 1; N adds 1 to y and S subtracts 1; NE, SE, SW and NW do both."
)
ADJACENCY = "Two agents are adjacent when their cells touch by a side or a corner."
TURNS = (
    "In a step, agents move one at a time, in alphabetical order, each seeing the earlier ones "
    "where they now stand and the later ones where they still stand."
)
PICKUPS = (
    "Pickups. An empty-handed agent that now stands on a package lying on the ground takes it; "
    "passing over one does not. Packages block no one."
)
HANDOFFS = (
    "Handoffs. In alphabetical order, each agent that held a package when the step began gives it "
    "to the alphabetically first agent that is empty-handed at that moment, is adjacent to it now, "
    "and was not adjacent to it when the step began. If there is no such agent, it keeps the "
    "package. A package that an agent gets in this step is not passed on in this step."
)
CARRYING = (
    "An agent holds at most one package. A held package is wherever its carrier is, and is never "
    "put down."
)


class RulesInPlay(NamedTuple):
    edge: bool
    obstacles: bool
    collisions: bool
    speeds: bool
    stays: bool
    packages: bool
    pickups: bool
    meetings: bool


def rules_in_play(world: World) -> RulesInPlay:
    """Judged from what the prompt shows, so that a rule's absence gives nothing away."""
    agents, steps, size = world.agents, world.steps, world.size
    return RulesInPlay(
        edge=any(
            min(agent.at) < agent.speed * steps or max(agent.at) + agent.speed * steps >= size
            for agent in agents
        ),
        obstacles=bool(world.obstacles),
        collisions=len(agents) > 1,
        speeds=any(agent.speed > 1 for agent in agents),
        stays=bool(world.question.lost_agent) or any("stay" in agent.moves for agent in agents),
        packages=bool(world.packages),
        pickups=any(package.at for package in world.packages),
        meetings=world.question.kind in MEETING_KINDS,
    )


@lru_cache(maxsize=4096)
def text(size: int, rules: RulesInPlay) -> str:
    handoffs = rules.packages and rules.collisions
    grid = [f"Agents move on a grid of cells (x, y), with x and y from 0 to {size - 1}.", COMPASS]
    if handoffs or rules.meetings:
        grid.append(ADJACENCY)
    moves = _moves(rules)
    later_phases = [PICKUPS] * rules.pickups + [HANDOFFS] * handoffs
    if not later_phases:
        return " ".join([*grid, *moves, *[CARRYING] * rules.packages])
    phases = [" ".join(["Moves.", *moves]), *later_phases]
    numbered = [f"{number}. {phase}" for number, phase in enumerate(phases, 1)]
    heading = "Nothing happens at t=0. Each later step has these phases, in this order:"
    return "\n".join([" ".join(grid), "", heading, *numbered, CARRYING])


def _moves(rules: RulesInPlay) -> list[str]:
    blockers = (
        ["off the grid"] * rules.edge
        + ["an obstacle"] * rules.obstacles
        + ["occupied by another agent"] * rules.collisions
    )
    barred = " or ".join(filter(None, [", ".join(blockers[:-1]), *blockers[-1:]]))
    sentences = [TURNS] * rules.collisions
    if rules.speeds:
        stop = f", and stops before the first cell that is {barred}" if barred else ""
        sentences.append(f"An agent of speed k advances up to k cells, one cell at a time{stop}.")
    elif barred:
        sentences.append(f"An agent does not move if the next cell is {barred}.")
    if rules.obstacles or rules.collisions:
        sentences.append("A diagonal move looks only at the cell it enters.")
    if rules.stays:
        sentences.append('"stay" leaves the agent where it is.')
    return sentences
