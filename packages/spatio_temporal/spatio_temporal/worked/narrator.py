"""A simulation in words. A cell is named before anything is said of it: no line looks ahead."""

from collections.abc import Iterator, Sequence

from certigym import Rng
from spatio_temporal.model import Cell, World
from spatio_temporal.simulator import MOVE_OF_STRIDE, Board, Hands, Track, unpack

MAX_WORK_WITH_OFFSETS = 48
"""A small world also spells each direction out, as in `NE (x+1, y+1)`. A large one has no room."""


class Narrator:
    """Its wording is drawn once, and kept for the whole task."""

    def __init__(self, world: World, rng: Rng) -> None:
        self.world, self.board = world, Board(world)
        self._ids = list(self.board.number)
        self._obstacles = set(world.obstacles)
        self._opening = rng.choice(("Start", "At t=0", "At first"))
        self._step_heading = rng.choice(("t={}:", "Step {}:"))
        self._goes = rng.choice(("goes", "moves", "heads"))
        self._stops = rng.choice(("stops", "halts", "ends"))
        self._listed = rng.shuffled(self._ids) if rng.random() < 0.5 else self._ids
        self._with_offsets = len(self._ids) * world.steps <= MAX_WORK_WITH_OFFSETS

    def start(self) -> Iterator[str]:
        yield f"{self._opening}: {self.state([self.board.start])}."

    def state(self, track: Track) -> str:
        """Where everything is at the end of the track."""
        end = self.board.ending(track)
        things = [f"{name} at {end.agents[name]}" for name in self._listed]
        things += [
            f"{each.id} {whereabouts(end.packages[each.id])}" for each in self.world.packages
        ]
        return "; ".join(things)

    def step(
        self, t: int, strides: Sequence[int], track: Track, history: list[Hands]
    ) -> Iterator[str]:
        yield self._step_heading.format(t)
        for agent, stride in enumerate(strides):
            # Earlier agents have moved, and later ones have not.
            cells = track[t][:agent] + track[t - 1][agent:]
            yield self._move(agent, stride, cells, track[t][agent])
        yield from self._pickups(track[t], history[t - 1], history[t])
        yield from self._handoffs(history[t - 1], history[t])

    def _move(self, agent: int, stride: int, cells: list[int], end: int) -> str:
        name, start = self._ids[agent], cells[agent]
        if not stride:
            return f"{name} stays at {unpack(start)}."
        direction: str = MOVE_OF_STRIDE[stride]
        if self._with_offsets:
            changes = zip("xy", unpack(stride), strict=True)
            direction += f" ({', '.join(f'{axis}{by:+}' for axis, by in changes if by)})"
        blocked = end != start + stride * self.board.agents[agent].speed
        last = end + stride if blocked else end
        way = ", ".join(
            [str(unpack(cell)) for cell in range(start + stride, last + stride, stride)]
        )
        line = f"{name} at {unpack(start)} {self._goes} {direction}: {way}"
        if not blocked:
            return f"{line}."
        if last in cells:
            cause = f"is taken by {self._ids[cells.index(last)]}"
        else:
            cause = "is an obstacle" if unpack(last) in self._obstacles else "is off the grid"
        return f"{line} {cause}, so {name} {self._stops} at {unpack(end)}."

    def _pickups(self, cells: list[int], before: Hands, after: Hands) -> Iterator[str]:
        for name, cell, package in zip(self._ids, cells, after, strict=True):
            if package and package not in before:
                yield f"{name} is empty-handed at {unpack(cell)}, so it picks up {package}."
        asked = self.world.question.package
        if asked and asked not in after:
            yield f"{asked} stays on the ground."

    def _handoffs(self, before: Hands, after: Hands) -> Iterator[str]:
        for giver, package in zip(self._ids, before, strict=True):
            if not package:
                continue
            taker = self._ids[after.index(package)]
            if taker != giver:
                yield f"{giver} is newly adjacent to empty-handed {taker}, and hands it {package}."
            elif package == self.world.question.package:
                yield f"{giver} is newly adjacent to no one empty-handed, and keeps {package}."


def whereabouts(place: str | Cell) -> str:
    return f"with {place}" if isinstance(place, str) else f"on the ground at {place}"
