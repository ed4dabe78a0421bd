"""Lost moves, by a depth-first search that sees only what the prompt shows.

Where that takes too long in a small world, the planted moves are tried, and are called a guess.
"""

from collections.abc import Generator, Iterator

from certigym import BadInput, Rng
from spatio_temporal.model import Route
from spatio_temporal.prompt import reply_for, spell
from spatio_temporal.simulator import (
    ALL_RULES,
    MOVE_OF_STRIDE,
    Timeline,
    gap,
    pack,
    route_of,
    unpack,
)
from spatio_temporal.worked.narrator import Narrator, whereabouts

MAX_SEARCHED_MOVES = 120
"""Each guess takes a line for every agent's move."""
MAX_WORK_TO_GUESS = 24
"""Agents times steps, enough for the standard range. Beyond it a lucky guess teaches nothing."""


def search_lines(narrator: Narrator, rng: Rng) -> Iterator[str]:
    world, search = narrator.world, _Search(narrator, rng)
    yield f"{search.name} must end at {search.goal.agents[search.name]}."
    route = yield from search.extend([])
    if route is None:
        if len(world.agents) * world.steps > MAX_WORK_TO_GUESS:
            raise BadInput(
                "this lost_moves task is too hard to explain: its search is too long to write "
                "out; lower max_difficulty to 1 and keep agents times steps to "
                f"{MAX_WORK_TO_GUESS}, or leave lost_moves out of question_kinds"
            )
        route = yield from search.try_planted_moves()
    yield "Everything ends where it must."
    yield reply_for(route)


class _Search:
    def __init__(self, narrator: Narrator, rng: Rng) -> None:
        self.narrator, self.board, self.rng = narrator, narrator.board, rng
        self.name = narrator.world.question.subjects[0]
        self.agent = self.board.number[self.name]
        self.script = self.board.timeline()
        self.goal = self.board.ending(self.board.walk(self.script))
        self.guesses_left = MAX_SEARCHED_MOVES // len(self.board.agents)

    def extend(self, timeline: Timeline) -> Generator[str, None, Route | None]:
        """Guess the next step after `timeline`, and the rest after that."""
        t, track = len(timeline) + 1, self.board.walk(timeline)
        next_steps = self._next_steps(t, track[-1])
        if not next_steps:
            yield f"Dead end: no move leaves {self.name} in reach of {self.goal.agents[self.name]}."
        for tried, strides in enumerate(next_steps):
            if not self.guesses_left:
                break
            self.guesses_left -= 1
            if tried:
                yield f"Back to t={t - 1}: {self.narrator.state(track)}."
            yield f"Guess {MOVE_OF_STRIDE[strides[self.agent]]} for t={t}."
            longer = [*timeline, strides]
            yield from self._last_step(longer)
            if dead_end := self._dead_end(longer):
                yield f"Dead end: {dead_end}."
            elif t == len(self.script):
                return route_of(step[self.agent] for step in longer)
            elif route := (yield from self.extend(longer)):
                return route
        return None

    def try_planted_moves(self) -> Generator[str, None, Route]:
        route = self.board.agents[self.agent].moves
        yield f"Back to t=0: {self.narrator.state([self.board.start])}."
        yield f"Guess a whole route instead: {spell(route)}."
        for t in range(1, len(self.script) + 1):
            yield from self._last_step(self.script[:t])
        return route

    def _last_step(self, timeline: Timeline) -> Iterator[str]:
        track = self.board.walk(timeline)
        return self.narrator.step(len(timeline), timeline[-1], track, self.board.carry(track))

    def _next_steps(self, t: int, cells: list[int]) -> list[list[int]]:
        """One for each cell that the agent can go to and still get home from, the nearest first."""
        goal, speed = pack(self.goal.agents[self.name]), self.board.agents[self.agent].speed
        by_cell: dict[int, list[int]] = {}
        for stride in sorted(self.rng.shuffled(MOVE_OF_STRIDE), key=bool):  # to wait, it stays
            strides = list(self.script[t - 1])
            strides[self.agent] = stride
            by_cell.setdefault(self.board.advance(cells, strides, ALL_RULES)[self.agent], strides)
        in_reach = [cell for cell in by_cell if gap(goal - cell) <= speed * (len(self.script) - t)]
        return [by_cell[cell] for cell in sorted(in_reach, key=lambda cell: gap(goal - cell))]

    def _dead_end(self, timeline: Timeline) -> str | None:
        t, now = len(timeline), self.board.ending(self.board.walk(timeline))
        for name, agent in self.board.number.items():
            cell, goal = now.agents[name], self.goal.agents[name]
            if name != self.name and not self._may_cover(agent, t, pack(goal) - pack(cell)):
                return f"{name} is at {cell}, and has no moves left that reach {goal}"
        for name, place in now.packages.items() if t == len(self.script) else ():
            if place != self.goal.packages[name]:
                return (
                    f"{name} ends {whereabouts(place)}, not {whereabouts(self.goal.packages[name])}"
                )
        return None

    def _may_cover(self, agent: int, t: int, offset: int) -> bool:
        """Whether the agent's moves after step t go far enough each way, however it is blocked."""
        speed = self.board.agents[agent].speed
        moves = [unpack(step[agent]) for step in self.script[t:]]
        return all(
            abs(needed) <= speed * sum(move[axis] * needed > 0 for move in moves)
            for axis, needed in enumerate(unpack(offset))
        )
