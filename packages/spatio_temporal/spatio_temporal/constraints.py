"""The rules of a world as CP-SAT constraints. Shares no code or table with the simulator.

Python never learns where an agent stands or what it holds. Those are variables, and each rule is an
equivalence between them, so the rules admit exactly one history.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import permutations
from typing import TYPE_CHECKING

from certigym.puzzle import cpsat
from spatio_temporal.model import Cell, Move, World

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import Domain, IntVar, LinearExpr

NOTHING = -1
"""The load of an empty-handed agent. Any other load is a package's index."""


class Encoding:
    """Steps 0 to `horizon` of a world. Agents are numbered in alphabetical order.

    A cell is the one number `x * pitch + y`. Each column has a wall cell on top, so a step over
    the top or bottom edge meets a wall and does not wrap into the next column.
    """

    def __init__(self, world: World, horizon: int) -> None:
        from ortools.sat.python.cp_model import Domain

        self.model = cpsat.new_model()
        self.world = world
        self.agents = sorted(world.agents, key=lambda agent: agent.id.casefold())
        self.pitch = world.size + 1
        self.last_cell = self.number((world.size - 1, world.size - 1))

        walls = [(x, world.size) for x in range(world.size)] + list(world.obstacles)
        around = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
        no_wall = Domain.from_values([self.number(cell) for cell in walls]).complement()
        self._floor = Domain(0, self.last_cell).intersection_with(no_wall)
        self._touching = Domain.from_values([self.number(offset) for offset in around])
        self._zero = Domain(0, 0)
        self._adjacent: dict[tuple[int, int, int], IntVar] = {}

        self.at = [[self.model.new_constant(self.number(agent.at)) for agent in self.agents]]
        """`at[t][a]` is the cell of agent a at the end of step t."""
        for step in range(horizon):
            before = self.at[-1]
            now: list[IntVar] = []
            for a, agent in enumerate(self.agents):
                others = now + before[a + 1 :]  # earlier agents have moved, later ones have not
                now.append(self._move(before[a], agent.moves[step], agent.speed, others))
            self.at.append(now)

    def number(self, cell: Cell) -> int:
        return cell[0] * self.pitch + cell[1]

    def adjacent(self, t: int, a: int, b: int) -> IntVar:
        key = (t, min(a, b), max(a, b))
        if key not in self._adjacent:
            self._adjacent[key] = self._within(self.at[t][a] - self.at[t][b], self._touching)
        return self._adjacent[key]

    def equal(self, left: IntVar, right: LinearExpr | int) -> IntVar:
        return self._within(left - right, self._zero)

    def any_of(self, conditions: list[IntVar]) -> IntVar:
        holds = self.model.new_bool_var("")
        self.model.add_bool_or(conditions).only_enforce_if(holds)
        self.model.add_bool_and([~each for each in conditions]).only_enforce_if(~holds)
        return holds

    def final_loads(self) -> list[IntVar]:
        """Add the rules on packages, which never affect a move; return each agent's last load."""
        packages = list(enumerate(self.world.packages))
        carried = {package.carrier: p for p, package in packages}
        loads = [self.model.new_constant(carried.get(agent.id, NOTHING)) for agent in self.agents]
        spots = {p: self.number(package.at) for p, package in packages if package.at}
        lying = {p: self.model.new_constant(1) for p in spots}
        for t in range(1, len(self.at)):
            was_empty = [self.equal(load, NOTHING) for load in loads]
            takes = [
                {p: self._all_of([lying[p], empty, self.equal(cell, spots[p])]) for p in spots}
                for cell, empty in zip(self.at[t], was_empty, strict=True)
            ]
            lying = {p: self._all_of([lying[p]], unless=[by[p] for by in takes]) for p in spots}
            gives = self._handoffs(t, was_empty, takes)
            loads = [self._load(a, loads, takes[a], gives) for a in range(len(loads))]
        return loads

    def _move(self, start: IntVar, move: Move, speed: int, others: list[IntVar]) -> IntVar:
        if move == "stay":
            return start
        heading = self.number((("E" in move) - ("W" in move), ("N" in move) - ("S" in move)))
        enters: list[IntVar] = []
        for k in range(1, speed + 1):
            ahead = start + k * heading
            is_floor = self._within(ahead, self._floor)
            is_occupied = [self.equal(other, ahead) for other in others]
            enters.append(self._all_of([*enters[-1:], is_floor], unless=is_occupied))
        end = self.model.new_int_var(0, self.last_cell, "")
        self.model.add(end == start + heading * sum(enters))
        return end

    def _handoffs(
        self, t: int, was_empty: list[IntVar], takes: list[dict[int, IntVar]]
    ) -> dict[tuple[int, int], IntVar]:
        """Whether each giver hands its package to each receiver in step t."""
        agents = range(len(self.agents))
        is_empty = [self._all_of([was_empty[a]], unless=takes[a].values()) for a in agents]
        gives: dict[tuple[int, int], IntVar] = {}
        for giver, receiver in permutations(agents, 2):  # by giver, then by receiver
            has_given = [gives[giver, first] for first in range(receiver) if first != giver]
            gives[giver, receiver] = gift = self._all_of(
                [is_empty[receiver], self.adjacent(t, giver, receiver)],
                unless=[was_empty[giver], self.adjacent(t - 1, giver, receiver), *has_given],
            )
            # Later handoffs see this one.
            is_empty[receiver] = self._all_of([is_empty[receiver]], unless=[gift])
            is_empty[giver] = self.any_of([is_empty[giver], gift])
        return gives

    def _load(
        self,
        a: int,
        before: list[IntVar],
        takes: dict[int, IntVar],
        gives: dict[tuple[int, int], IntVar],
    ) -> IntVar:
        model = self.model
        others = [other for other in range(len(before)) if other != a]
        gains = self.any_of([*takes.values(), *(gives[other, a] for other in others)])
        loses = self.any_of([gives[a, other] for other in others])
        load = model.new_int_var(NOTHING, len(self.world.packages) - 1, "")
        for package, taken in takes.items():
            model.add(load == package).only_enforce_if(taken)
        for other in others:
            model.add(load == before[other]).only_enforce_if(gives[other, a])
        model.add(load == NOTHING).only_enforce_if(~gains, loses)
        model.add(load == before[a]).only_enforce_if(~gains, ~loses)
        return load

    def _within(self, value: LinearExpr, domain: Domain) -> IntVar:
        holds = self.model.new_bool_var("")
        require = self.model.add_linear_expression_in_domain
        require(value, domain).only_enforce_if(holds)
        require(value, domain.complement()).only_enforce_if(~holds)
        return holds

    def _all_of(self, conditions: list[IntVar], unless: Iterable[IntVar] = ()) -> IntVar:
        """True exactly when every condition is true and nothing in `unless` is."""
        holds = self.model.new_bool_var("")
        literals = [*conditions, *(~exception for exception in unless)]
        self.model.add_bool_and(literals).only_enforce_if(holds)
        self.model.add_bool_or([holds]).only_enforce_if(literals)
        return holds
