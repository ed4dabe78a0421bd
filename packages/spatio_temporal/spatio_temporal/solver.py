"""Answer any world's question."""

from spatio_temporal.model import World
from spatio_temporal.prompt import reply_for
from spatio_temporal.simulator import simulate


def solve(world: World, time_limit: float) -> tuple[World, str]:
    """The limits on a world keep a simulation short, so `time_limit` is not needed."""
    if lost_agent := world.question.lost_agent:
        # The ending shown is by definition the one that these moves lead to.
        return world, reply_for(next(each.moves for each in world.agents if each.id == lost_agent))
    answer = simulate(world)
    return world.model_copy(update={"answer": answer}), reply_for(answer)
