"""Moves for a question about a meeting.

Each world is drawn together with a twin, in which the pair make the very same moves and the other
agents make different ones, so that the answer differs. Either is as likely to be the one asked
about. So nothing in the pair's starts and moves, or in the obstacles, can tell the answers apart.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from operator import attrgetter

from certigym import Draw, Rng
from spatio_temporal.generation.snapshots import CROWD_OBSTACLES
from spatio_temporal.generation.steering import ANY_STRIDE, candidates_allowed, chase, mingle
from spatio_temporal.model import MAX_SIZE, Answer, Kind, Question
from spatio_temporal.simulator import (
    ADJACENT,
    ALL_RULES,
    NO_BLOCKING,
    NO_COLLISIONS,
    NO_OBSTACLES,
    Board,
    RulesInForce,
    Timeline,
    gap,
)

NEVER_SHARE = 0.2
"""Of the answers to `meeting_time`."""
SHORT_TIMELINE, SHORT_NEVER_SHARE = 12, 0.32
"""With few steps to choose from, the pair's lone tracks hint at the step, but not at never."""
STEPS_TO_DIVERGE = 8
"""Twins share their history until this long before the first meeting."""
MAX_REDRAWS = 30
CLOSE_REDRAWS = 16
"""The first redraws of a step also try to keep the pair within reach of each other."""
STRIDE_PAIRS = [
    pair for n in range(20) for pair in Rng(f"pairs {n}").shuffled(product(ANY_STRIDE, repeat=2))
]
"""Every pair of strides, shuffled again and again: any slice of it is a series of even draws."""


@dataclass(slots=True)
class _Twin:
    due: int
    """The step of the pair's first meeting."""
    cells: list[int]
    steps: list[list[int]]
    """Everyone's strides since the opening."""
    # The gap that the step in hand may leave between the pair.
    least_gap: int = 2
    preferred_gap: int = MAX_SIZE
    greatest_gap: int = MAX_SIZE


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
        or mingle(draw.rng, board, opening, steps, [], [])[0]  # the pair are walled in or apart
    )
    return timeline, question, rendezvous.answer(timeline, ALL_RULES)


def _draw_dues(rng: Rng, kind: Kind, steps: int) -> list[int]:
    """When the pair first meet, in the world and in its twin. Past the last step is never."""
    later_half = range(steps // 2 + 1, steps + 1)
    never_share = SHORT_NEVER_SHARE if steps <= SHORT_TIMELINE else NEVER_SHARE
    if kind == "meeting_time" and len(later_half) > 1 and rng.random() > 2 * never_share:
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

    def answer(self, timeline: Timeline, rules: RulesInForce) -> Answer:
        return self.board.answers(self.question, self.board.walk(timeline, rules), [self.steps])[0]

    def with_twin(self, dues: Sequence[int]) -> Timeline | None:
        found = None
        for _ in range(candidates_allowed(self.board, self.steps)):
            if twins := self._timelines(dues):
                found = twins[0]
                if self.board.obstacle_count < CROWD_OBSTACLES or self._foil_shortcuts(twins):
                    break
            self.draw.rejected += 1
        return found

    def without_twin(self, due: int) -> Timeline | None:
        """With no third agent, only obstacles can set the real meeting apart from the plain one."""
        found, lucky = None, self.draw.rng.random() < 0.5
        for _ in range(candidates_allowed(self.board, self.steps)):
            if timelines := self._timelines([due]):
                [found] = timelines
                if not self.board.obstacle_count or lucky == (
                    self.answer(found, NO_BLOCKING) == self.answer(found, ALL_RULES)
                ):
                    break
            self.draw.rejected += 1
        return found

    def _foil_shortcuts(self, twins: list[Timeline]) -> bool:
        # Ignoring obstacles is the one shortcut that sees the other agents, and so both twins.
        if self.answer(twins[0], NO_OBSTACLES) == self.answer(twins[1], NO_OBSTACLES):
            return True
        if self.question.kind == "meeting":
            return False
        # Left alone, the pair often meet when one of the twins does. Keep every case where not.
        alone = self.answer(twins[0], NO_COLLISIONS)
        return all(alone != self.answer(twin, ALL_RULES) for twin in twins)

    def _timelines(self, dues: Sequence[int]) -> list[Timeline] | None:
        """One for each of `dues`, all with the same moves for the pair. None at a dead end."""
        rng, (one, other) = self.draw.rng, self.pair
        twins = [_Twin(due, self.after_opening, []) for due in dues]
        soonest_first = sorted(twins, key=attrgetter("due"))
        fork = min(dues) - STEPS_TO_DIVERGE
        for t in range(len(self.opening) + 1, self.steps + 1):
            for twin in twins:
                if t > fork or twin is twins[0]:
                    strides = chase(rng, twin.cells, [twin.cells[one], twin.cells[other]])
                twin.steps.append(strides)
                self._set_gaps(twin, t)
            # The twin that refuses the most strides goes first.
            if not self._move_pair(soonest_first[::-1] if t > min(dues) else soonest_first):
                return None
        return [[*self.opening, *twin.steps] for twin in twins]

    def _set_gaps(self, twin: _Twin, t: int) -> None:
        if t > twin.due:
            twin.preferred_gap = twin.greatest_gap = MAX_SIZE
        elif t == twin.due:
            twin.least_gap = twin.preferred_gap = twin.greatest_gap = 1
        elif t + 1 == twin.due:
            twin.preferred_gap = twin.least_gap
        else:
            one, other = self.pair
            twin.preferred_gap = max(self.reach, gap(twin.cells[one] - twin.cells[other]) - 1)

    def _move_pair(self, twins: list[_Twin]) -> bool:
        """Finish the last step with strides for the pair that suit every twin, if any are found."""
        advance, (one, other) = self.board.advance, self.pair
        first = self.draw.rng.below(len(STRIDE_PAIRS) - MAX_REDRAWS)
        for redraw, pair_strides in enumerate(STRIDE_PAIRS[first : first + MAX_REDRAWS]):
            after = []
            for twin in twins:
                strides = twin.steps[-1]
                strides[one], strides[other] = pair_strides
                moved = advance(twin.cells, strides, ALL_RULES)
                most = twin.preferred_gap if redraw < CLOSE_REDRAWS else twin.greatest_gap
                if not twin.least_gap <= gap(moved[one] - moved[other]) <= most:
                    break
                after.append(moved)
            else:
                for twin, moved in zip(twins, after, strict=True):
                    twin.cells = moved
                return True
        return False
