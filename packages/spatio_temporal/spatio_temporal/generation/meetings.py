"""Moves for a question about a meeting.

Each world is drawn together with a twin, in which the pair make the very same moves and the other
agents make different ones, so that the answer differs. Either is as likely to be the one asked
about. So nothing in the pair's starts and moves, or in the obstacles, can tell the answers apart.
"""

from collections.abc import Sequence
from itertools import product

from certigym import Draw, Rng
from spatio_temporal.generation.snapshots import CROWD_OBSTACLES
from spatio_temporal.generation.steering import ANY_STRIDE, candidates_allowed, chase, mingle
from spatio_temporal.model import Answer, Kind, Question
from spatio_temporal.simulator import (
    ADJACENT,
    ALL_RULES,
    NO_BLOCKING,
    NO_COLLISIONS,
    NO_OBSTACLES,
    Board,
    Rules,
    Timeline,
    gap,
)

NEVER_SHARE = 0.32
"""Of the answers to `meeting_time`."""
STEPS_TO_DIVERGE = 8
"""Twins share their history until this long before the first meeting."""
MAX_REDRAWS = 30
CLOSE_REDRAWS = 8
"""The first redraws of a step also try to keep the pair within reach of each other."""
STRIDE_PAIRS = tuple(product(ANY_STRIDE, repeat=2))


def meet_in(board: Board, opening: Timeline, question: Question) -> bool:
    one, other = (board.number[name] for name in question.subjects)
    return any(cells[one] - cells[other] in ADJACENT for cells in board.walk(opening)[1:])


def search(
    draw: Draw, board: Board, opening: Timeline, steps: int, question: Question
) -> tuple[Timeline, Question, Answer]:
    rendezvous = _Rendezvous(draw, board, opening, steps, question)
    dues = _draw_dues(draw.rng, question.kind, steps)
    timeline = (
        (len(board.agents) > 2 and rendezvous.with_twin(dues))
        or rendezvous.without_twin(dues[0])
        or mingle(draw.rng, board, opening, steps, [])[0]  # the pair are walled in or apart
    )
    return timeline, question, rendezvous.answer(timeline, ALL_RULES)


def _draw_dues(rng: Rng, kind: Kind, steps: int) -> list[int]:
    """When the pair first meet, in the world and in its twin. Past the last step is never."""
    later_half = range(steps // 2 + 1, steps + 1)
    if kind == "meeting_time" and len(later_half) > 1 and rng.random() > 2 * NEVER_SHARE:
        return rng.sample(later_half, 2)
    return rng.shuffled([rng.choice(later_half), steps + 1])


class _Rendezvous:
    """Each search gives its first candidate that fits, or else its last that meets when due."""

    def __init__(
        self, draw: Draw, board: Board, opening: Timeline, steps: int, question: Question
    ) -> None:
        self.draw, self.board, self.opening = draw, board, opening
        self.steps, self.question = steps, question
        self.pair = one, other = [board.number[name] for name in question.subjects]
        self.reach = 1 + board.agents[one].speed + board.agents[other].speed
        self.after_opening = board.walk(opening)[-1]

    def answer(self, timeline: Timeline, rules: Rules) -> Answer:
        return self.board.answers(self.question, self.board.walk(timeline, rules), [self.steps])[0]

    def with_twin(self, dues: Sequence[int]) -> Timeline | None:
        found = None
        for _ in range(candidates_allowed(self.board, self.steps)):
            if twins := self._timelines(dues):
                found = twins[0]
                if self.board.obstacles < CROWD_OBSTACLES or self._foil_shortcuts(twins):
                    break
            self.draw.rejected += 1
        return found

    def without_twin(self, due: int) -> Timeline | None:
        """With no third agent, only obstacles can set the real meeting apart from the plain one."""
        found, lucky = None, self.draw.rng.random() < 0.5
        for _ in range(candidates_allowed(self.board, self.steps)):
            if timelines := self._timelines([due]):
                [found] = timelines
                if not self.board.obstacles or lucky == (
                    self.answer(found, NO_BLOCKING) == self.answer(found, ALL_RULES)
                ):
                    break
            self.draw.rejected += 1
        return found

    def _foil_shortcuts(self, twins: list[Timeline]) -> bool:
        # Ignoring obstacles is the one shortcut that sees the other agents, and so both twins.
        if self.answer(twins[0], NO_OBSTACLES) == self.answer(twins[1], NO_OBSTACLES):
            return True
        # Left alone, the pair often meet when one of the twins does. Keep the cases where not.
        return self.question.kind == "meeting_time" and self.answer(
            twins[0], NO_COLLISIONS
        ) not in [self.answer(twin, ALL_RULES) for twin in twins]

    def _timelines(self, dues: Sequence[int]) -> list[Timeline] | None:
        """One for each of `dues`, all with the same moves for the pair. None at a dead end."""
        rng, (one, other) = self.draw.rng, self.pair
        history: list[list[list[int]]] = []
        states: list[list[int]] | None = [self.after_opening] * len(dues)
        fork = min(dues) - STEPS_TO_DIVERGE
        for t in range(len(self.opening) + 1, self.steps + 1):
            if states is None:
                break
            apart = states if t > fork else states[:1]
            step = [chase(rng, cells, [cells[one], cells[other]]) for cells in apart]
            history.append(step if t > fork else step * len(dues))
            states = self._move_pair(states, history[-1], [due - t for due in dues])
        if states is None:
            return None
        return [[*self.opening, *steps] for steps in zip(*history, strict=True)]

    def _move_pair(
        self, states: list[list[int]], step: list[list[int]], waits: list[int]
    ) -> list[list[int]] | None:
        """Write into `step` strides for the pair, drawn evenly, that meet only where no wait is left.

        Returns each twin's cells after it.
        """
        random, advance, (one, other) = self.draw.rng.random, self.board.advance, self.pair
        twins = list(zip(states, step, waits, strict=True))
        for redraw in range(MAX_REDRAWS):
            pair_strides = STRIDE_PAIRS[int(random() * len(STRIDE_PAIRS))]
            after = []
            for cells, strides, wait in twins:
                strides[one], strides[other] = pair_strides
                moved = advance(cells, strides, ALL_RULES)
                apart = gap(moved[one] - moved[other])
                if wait >= 0 and (apart == 1) != (wait == 0):
                    break
                out_of_reach = wait > 0 and apart > self.reach and redraw < CLOSE_REDRAWS
                if out_of_reach and apart >= gap(cells[one] - cells[other]):
                    break
                after.append(moved)
            else:
                return after
        return None
