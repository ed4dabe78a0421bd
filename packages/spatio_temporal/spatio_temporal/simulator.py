"""The rules, run forward.

Packages never affect movement, so a simulation has two passes: `walk` moves the agents, and `carry`
follows the packages along the track that they leave.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, Self

from spatio_temporal.model import (
    MAX_SIZE,
    NEVER,
    NO,
    NO_ONE,
    YES,
    Agent,
    Answer,
    Cell,
    Ending,
    Move,
    Package,
    Question,
    Route,
    World,
)

# A cell is packed into one int, so that a move is an addition and adjacency a set look-up.
# Columns lie so far apart that the difference of two cells names one offset.
COLUMN = 2 * MAX_SIZE + 3
STRIDES: dict[Move, int] = {
    "N": 1,
    "NE": COLUMN + 1,
    "E": COLUMN,
    "SE": COLUMN - 1,
    "S": -1,
    "SW": -COLUMN - 1,
    "W": -COLUMN,
    "NW": -COLUMN + 1,
    "stay": 0,
}
MOVE_OF_STRIDE = {stride: move for move, stride in STRIDES.items()}
ADJACENT = frozenset(STRIDES.values())
"""Differences of adjacent cells. 0 arises only under rules that let agents share a cell."""

Timeline = Sequence[Sequence[int]]
"""Every agent's attempted stride in each step, from t=1."""
Track = list[list[int]]
"""Every agent's packed cell at the end of each step, from t=0."""
Hands = list[str | None]
"""The package that each agent holds."""


@dataclass(frozen=True, slots=True, eq=False)
class RulesInForce:
    """Which rules are in force. The grid's edge always is."""

    obstacles_block: bool = True
    agents_block: bool = True
    handoffs: bool = True


ALL_RULES = RulesInForce()
NO_BLOCKING = RulesInForce(obstacles_block=False, agents_block=False)
NO_COLLISIONS = RulesInForce(agents_block=False)
NO_OBSTACLES = RulesInForce(obstacles_block=False)
NO_HANDOFFS = RulesInForce(handoffs=False)


def pack(cell: Cell) -> int:
    return cell[0] * COLUMN + cell[1]


def unpack(cell: int) -> Cell:
    """Also of a cell just off the grid, and of the difference of two cells."""
    x, y = divmod(cell + MAX_SIZE, COLUMN)
    return x, y - MAX_SIZE


@lru_cache(maxsize=4096)
def gap(offset: int) -> int:
    """How many single moves a packed offset takes."""
    return max(map(abs, unpack(offset)))


def route_of(strides: Iterable[int]) -> Route:
    return tuple(map(MOVE_OF_STRIDE.__getitem__, strides))


def rerouted(timeline: Timeline, agent: int, strides: Iterable[int]) -> Timeline:
    """The timeline with other strides for one agent."""
    return [
        [*step[:agent], stride, *step[agent + 1 :]]
        for step, stride in zip(timeline, strides, strict=True)
    ]


def in_order(agents: Iterable[Agent]) -> list[Agent]:
    """Alphabetical order, in which agents move and hand over."""
    return sorted(agents, key=lambda agent: agent.id.casefold())


class Layout(NamedTuple):
    """A world at t=0."""

    size: int
    obstacles: tuple[Cell, ...]
    agents: tuple[Agent, ...]
    packages: tuple[Package, ...]


class Board:
    """A world laid out for simulation. Agents are numbered in alphabetical order."""

    def __init__(self, world: World | Layout) -> None:
        self.agents = in_order(world.agents)
        self.number = {agent.id: number for number, agent in enumerate(self.agents)}
        self.start = [pack(agent.at) for agent in self.agents]
        self.ground = {pack(each.at): each.id for each in world.packages if each.at}
        held = {package.carrier: package.id for package in world.packages}
        self.hands: Hands = [held.get(agent.id) for agent in self.agents]
        # Speed k is k turns in a row at one cell each: once blocked, an agent stays blocked.
        self._turns = [n for n, agent in enumerate(self.agents) for _ in range(agent.speed)]
        self.obstacle_count = len(world.obstacles)
        self._edge = _edge(world.size)
        self._walls = self._edge.union(map(pack, world.obstacles))

    def moving_only(self, agents: Collection[int]) -> Self:
        """With the others standing still: a quicker walk, where agents do not block."""
        board = object.__new__(type(self))
        vars(board).update(vars(self), _turns=[n for n in self._turns if n in agents])
        return board

    def timeline(self, steps: int | None = None) -> Timeline:
        """The agents' own moves."""
        rows = [map(STRIDES.__getitem__, agent.moves[:steps]) for agent in self.agents]
        return list(zip(*rows, strict=True))

    def advance(self, before: list[int], strides: Sequence[int], rules: RulesInForce) -> list[int]:
        """Where one step's moves leave the agents."""
        cells = before.copy()
        walls = self._walls if rules.obstacles_block else self._edge
        occupied = cells if rules.agents_block else ()
        for agent in self._turns:
            ahead = cells[agent] + strides[agent]
            if ahead not in occupied and ahead not in walls:
                cells[agent] = ahead
        return cells

    def walk(self, timeline: Timeline, rules: RulesInForce = ALL_RULES) -> Track:
        cells = self.start
        track = [cells]
        for strides in timeline:
            track.append(cells := self.advance(cells, strides, rules))
        return track

    def carry(self, track: Track, rules: RulesInForce = ALL_RULES) -> list[Hands]:
        """Who holds what at the end of each step, from t=0."""
        ground = self.ground.copy()
        history = [self.hands]
        for before, cells in pairwise(track):
            hands = history[-1].copy()
            if ground:
                for agent, cell in enumerate(cells):
                    if cell in ground and not hands[agent]:
                        hands[agent] = ground.pop(cell)
            for giver, package in enumerate(history[-1] if rules.handoffs else ()):
                if not package:
                    continue
                here = cells[giver]
                for taker, cell in enumerate(cells):
                    if (
                        cell - here in ADJACENT
                        and not hands[taker]
                        and before[taker] - before[giver] not in ADJACENT
                    ):
                        hands[giver], hands[taker] = None, package
                        break
            history.append(hands)
        return history

    def ending(self, track: Track) -> Ending:
        places: dict[str, str | Cell] = {name: unpack(cell) for cell, name in self.ground.items()}
        for agent, package in zip(self.number, self.carry(track)[-1], strict=True):
            if package:
                places[package] = agent
        return Ending(dict(zip(self.number, map(unpack, track[-1]), strict=True)), places)

    def answers(
        self,
        question: Question,
        track: Track,
        steps: Sequence[int],
        rules: RulesInForce = ALL_RULES,
    ) -> list[Answer]:
        """The answer as it stands at the end of each of `steps`, whatever `question.t` is."""
        if question.agent:
            agent = self.number[question.agent]
            return [unpack(track[t][agent]) for t in steps]
        if question.package:
            return self._about_package(question, track, steps, self.carry(track, rules))
        one, other = (self.number[name] for name in question.subjects)
        if question.kind == "distance":
            return [sum(map(abs, unpack(track[t][one] - track[t][other]))) for t in steps]
        met = 1
        while met < len(track) and track[met][one] - track[met][other] not in ADJACENT:
            met += 1
        if question.kind == "meeting":
            return [YES if met <= t else NO for t in steps]
        return [met if met <= t else NEVER for t in steps]

    def _about_package(
        self, question: Question, track: Track, steps: Sequence[int], history: list[Hands]
    ) -> list[Answer]:
        package = question.package
        holders = [history[t].index(package) if package in history[t] else None for t in steps]
        if question.kind == "carrier":
            return [NO_ONE if holder is None else self.agents[holder].id for holder in holders]
        lying = {name: cell for cell, name in self.ground.items()}
        return [
            unpack(lying[package or ""] if holder is None else track[t][holder])
            for t, holder in zip(steps, holders, strict=True)
        ]


def simulate(world: World, rules: RulesInForce = ALL_RULES) -> Answer:
    """The answer to a question of any kind but lost moves."""
    board = Board(world)
    track = board.walk(board.timeline(world.question.t), rules)
    return board.answers(world.question, track, [len(track) - 1], rules)[0]


def ending(world: World, route: Route | None = None) -> Ending:
    """How the world ends; with a `route`, if the agent with the lost moves takes that instead."""
    board = Board(world)
    timeline = board.timeline()
    if route is not None:
        agent = board.number[world.question.subjects[0]]
        timeline = rerouted(timeline, agent, map(STRIDES.__getitem__, route))
    return board.ending(board.walk(timeline))


@lru_cache(maxsize=64)
def _edge(size: int) -> frozenset[int]:
    """The ring of cells just off the grid."""
    sides = [(along, off) for along in range(-1, size + 1) for off in (-1, size)]
    return frozenset(pack(cell) for x, y in sides for cell in ((x, y), (y, x)))
