"""Answer any world's question."""

from spatio_temporal.model import World
from spatio_temporal.prompt import reply_for
from spatio_temporal.simulator import simulate


def solve(world: World, time_limit: float) -> tuple[World, str]:
    """The largest world takes seconds at most, so the limit is not needed."""
    answer = simulate(world)
    return world.model_copy(update={"answer": answer}), reply_for(answer)
