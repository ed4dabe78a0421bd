"""What happened in a simulation, for pictures and reports."""

from typing import NamedTuple

from spatio_temporal.model import Cell, World
from spatio_temporal.simulator import Board, Hands, unpack


class Block(NamedTuple):
    t: int
    agent: str
    before: Cell
    """The cell that the agent could not enter."""


class Transfer(NamedTuple):
    t: int
    package: str
    giver: str | None
    """None for a pickup."""
    taker: str


class Replay(NamedTuple):
    paths: dict[str, list[Cell]]
    """Each agent's cell from t=0, agents in alphabetical order."""
    held: dict[str, Hands]
    """Each agent's package from t=0."""
    blocks: list[Block]
    transfers: list[Transfer]


def replay(world: World) -> Replay:
    board = Board(world)
    timeline = board.timeline()
    track = board.walk(timeline)
    history = board.carry(track)
    ids = list(board.number)
    blocks, transfers = [], []
    for t, strides in enumerate(timeline, 1):
        for number, (agent, stride) in enumerate(zip(board.agents, strides, strict=True)):
            if track[t][number] != track[t - 1][number] + stride * agent.speed:
                blocks.append(Block(t, agent.id, unpack(track[t][number] + stride)))
        givers = dict(zip(history[t - 1], ids, strict=True))
        for taker, package in zip(ids, history[t], strict=True):
            if package and givers.get(package) != taker:
                transfers.append(Transfer(t, package, givers.get(package), taker))
    return Replay(
        {name: [unpack(cells[n]) for cells in track] for name, n in board.number.items()},
        {name: [hands[n] for hands in history] for name, n in board.number.items()},
        blocks,
        transfers,
    )
