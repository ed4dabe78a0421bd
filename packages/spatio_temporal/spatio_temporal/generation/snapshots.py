"""Moves for a question about one moment: a position, a distance, a package's carrier or cell.

A shortcut that is always wrong gives away as much as one that is always right. So each is planned
to be right about as often as a blind guess, before any move is drawn.
"""

from collections.abc import Callable
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from certigym import Draw, Rng
from spatio_temporal.generation.steering import candidates_allowed, jostle, mingle
from spatio_temporal.model import Answer, Kind, Question
from spatio_temporal.simulator import (
    NO_BLOCKING,
    NO_COLLISIONS,
    NO_HANDOFFS,
    NO_OBSTACLES,
    Board,
    RulesInForce,
    Timeline,
    Track,
)

BLIND_GUESS: dict[Kind, float] = {"position": 0.0, "item_location": 0.0, "distance": 0.1}
# With fewer, a search for worlds in which each kind of blocking matters by itself rarely ends.
CROWD_AGENTS = 4
CROWD_OBSTACLES = 8
ASKED_PACKAGE_WEIGHT = 8
SHORT_WALK = 4
"""In so few steps, a position is asked at the last: before, too little can have been blocked."""


Slip = Callable[[list[int]], list[int]]
"""From an agent's path if nothing blocks it, the cells on which a guess at the blocking ends."""


def _stopping_early(path: list[int]) -> list[int]:
    return path[:-1]


def _losing_one_move(path: list[int]) -> list[int]:
    return [path[-1] - after + before for before, after in pairwise(path)]


SLIPS: dict[Slip, float] = {_stopping_early: 0.6, _losing_one_move: 0.3}
"""The share of positions that rule each out. If all did, too few answers would be left."""


class Wishes(NamedTuple):
    unchanged: bool
    """Whether the answer is the one at t=0."""
    right_under: dict[RulesInForce, bool]
    """Whether a simulation that leaves some rule out still gives the right answer."""
    slips: tuple[Slip, ...] = ()
    """Those that must not give the answer."""


class Candidate(NamedTuple):
    misses: int
    """How many of the wishes, counted from the last, are given up."""
    timeline: Timeline
    answers: dict[int, Answer]
    """The steps that meet all the other conditions, with their answers."""


def search(
    draw: Draw, board: Board, opening: Timeline, steps: int, question: Question
) -> tuple[Timeline, Question, Answer]:
    """The first candidate that fits the wishes, or the closest: a bare world may allow no fit."""
    rng = draw.rng
    wishes = _draw_wishes(rng, board, steps, question)
    focus, lying = _lures(board, question)
    alone = board if question.package else board.moving_only(focus)

    def candidate() -> Candidate:
        if question.agent and 1 < len(board.agents) < CROWD_AGENTS:
            moves = jostle(rng, board, opening, steps, board.number[question.agent])
        else:
            moves = mingle(rng, board, opening, steps, focus, lying)
        return _assess(board, alone, question, wishes, *moves)

    best = candidate()
    allowed = candidates_allowed(board, steps)
    for tried in range(1, allowed):
        if not best.misses:
            break
        if tried == allowed // 2 and best.misses > len(wishes.right_under):
            # Steering against the shortcuts is costing the balance of answers, which matters more.
            wishes = wishes._replace(right_under={})
        draw.rejected += 1
        best = min(best, candidate(), key=attrgetter("misses"))
    t = rng.choice(list(best.answers))
    asked = Question(question.kind, question.agent, question.package, question.agents, t)
    return best.timeline, asked, best.answers[t]


def _draw_wishes(rng: Rng, board: Board, steps: int, question: Question) -> Wishes:
    agents = len(board.agents)
    lying = question.package in board.ground.values()
    holders = agents + lying  # the ground is one more
    chance = BLIND_GUESS.get(question.kind, 1 / holders)
    unchanged = rng.random() < (1 / holders if lying else chance)

    right_under: dict[RulesInForce, bool] = {}
    if agents == 1 or steps == 1:  # too short for a rule to bite on demand
        return Wishes(unchanged, right_under)
    # For a held package's carrier, `unchanged` already says what ignoring handoffs gives.
    if not unchanged and (lying or question.kind == "item_location"):
        right_under[NO_HANDOFFS] = lying and rng.random() < 1 / agents
    # One draw serves them all, so that a vote among the shortcuts does no better than one.
    lucky = right_under[NO_BLOCKING] = rng.random() < chance
    if agents >= CROWD_AGENTS:
        right_under[NO_COLLISIONS] = lucky
    if board.obstacle_count >= CROWD_OBSTACLES:
        right_under[NO_OBSTACLES] = lucky
    slips = [slip for slip, share in SLIPS.items() if question.agent and rng.random() < share]
    return Wishes(unchanged, right_under, tuple(slips))


def _lures(board: Board, question: Question) -> tuple[list[int], list[int]]:
    """The agents and the cells that the others head for most."""
    if not question.package:
        return [board.number[name] for name in question.subjects], list(board.ground)
    holder = [agent for agent, held in enumerate(board.hands) if held == question.package]
    lying = [cell for cell, name in board.ground.items() if name == question.package]
    return holder, [*board.ground, *lying * ASKED_PACKAGE_WEIGHT]


def _assess(
    board: Board, alone: Board, question: Question, wishes: Wishes, timeline: Timeline, track: Track
) -> Candidate:
    """`alone` moves only the agents that matter to the answer if none blocks another."""
    steps = len(timeline)
    is_short = question.agent and steps <= SHORT_WALK
    askable = range(steps if is_short else steps // 2 + 1, steps + 1)
    at_start, *truths = board.answers(question, track, [0, *askable])
    answers = dict(zip(askable, truths, strict=True))
    fitting = {t: truth for t, truth in answers.items() if (truth == at_start) == wishes.unchanged}
    misses = 1 + len(wishes.right_under)
    for rules, right in wishes.right_under.items():
        if not fitting:
            break
        answers, misses = fitting, misses - 1
        walkers = board if rules.agents_block else alone
        shortcut = track if rules is NO_HANDOFFS else walkers.walk(timeline[: max(answers)], rules)
        guesses = board.answers(question, shortcut, list(answers), rules)
        fitting = {
            t: truth
            for (t, truth), guess in zip(answers.items(), guesses, strict=True)
            if (guess == truth) == right
        }
        if wishes.slips and rules is NO_BLOCKING:
            agent = board.number[question.subjects[0]]
            path = [cells[agent] for cells in shortcut]
            for slip in wishes.slips:
                fitting = {
                    t: truth
                    for t, truth in fitting.items()
                    if track[t][agent] not in slip(path[: t + 1])
                }
    return Candidate(0, timeline, fitting) if fitting else Candidate(misses, timeline, answers)
