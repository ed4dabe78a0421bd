"""What reports say of a world."""

from spatio_temporal.events import replay
from spatio_temporal.model import NEVER, NO_ONE, YES, Agent, World
from spatio_temporal.simulator import ending, in_order, simulate

SHARE_OF = {"meeting": YES, "carrier": NO_ONE, "meeting_time": NEVER}


def traits(world: World) -> dict[str, float | str]:
    played, kind = replay(world), world.question.kind
    found: dict[str, float | str] = {
        "kind": kind,
        "blocks": len(played.blocks),
        "handoffs": sum(transfer.giver is not None for transfer in played.transfers),
    }
    if answer := SHARE_OF.get(kind):
        found[f"{kind} answers that are {answer}"] = float(simulate(world) == answer)
    return found


def skeleton(world: World) -> str:
    """Agents keep their order, which the rules use; a package is known by how it starts."""
    agents, question = in_order(world.agents), world.question
    rank = {agent.id: str(number) for number, agent in enumerate(agents)}
    starts = {
        each.id: rank[each.carrier] if each.carrier else str(each.at) for each in world.packages
    }
    asked = sorted((starts if question.package else rank)[name] for name in question.subjects)

    def shown(agent: Agent) -> object:
        """Of lost moves, a prompt shows only where they lead."""
        lost = agent.id == question.lost_agent
        return list(ending(world).agents.values()) if lost else agent.moves

    return str(
        (
            (world.size, sorted(world.obstacles), sorted(starts.values())),
            [(agent.at, agent.speed, shown(agent)) for agent in agents],
            (question.kind, asked, question.t),
        )
    )
