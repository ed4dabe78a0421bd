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
from spatio_temporal.simulator import ALL_RULES, NO_OBSTACLES, Board, Rules, Timeline, gap

NEVER_SHARE = 0.3
"""Of the answers to `meeting_time`."""
STEPS_TO_DIVERGE = 8
"""Twins share their history until this long before the first meeting."""
MAX_REDRAWS = 30
CLOSE_REDRAWS = 8
"""The first redraws of a step also try to keep the pair within reach of each other."""
STRIDE_PAIRS = tuple(product(ANY_STRIDE, repeat=2))


def meet_in(board: Board, opening: Timeline, question: Question) -> bool:
    one, other = (board.number[name] for name in question.subjects)
    return any(gap(cells[one] - cells[other]) == 1 for cells in board.walk(opening)[1:])


def search(
    draw: Draw, board: Board, opening: Timeline, steps: int, question: Question
) -> tuple[Timeline, Question, Answer]:
    def answer(timeline: Timeline, rules: Rules = ALL_RULES) -> Answer:
        return board.answers(question, board.walk(timeline, rules), [steps])[0]

    rng, allowed = draw.rng, candidates_allowed(board, steps)
    pair = [board.number[name] for name in question.subjects]
    dues = _draw_dues(rng, question.kind, steps)
    found = None
    for _ in range(allowed if len(board.agents) > 2 else 0):
        if twins := _rendezvous(rng, board, opening, steps, pair, dues):
            found = twins
            # Of the shortcuts, only this one sees the other agents, and so could tell twins apart.
            if board.obstacles < CROWD_OBSTACLES or (
                answer(twins[0], NO_OBSTACLES) == answer(twins[1], NO_OBSTACLES)
            ):
                break
        draw.rejected += 1
    for _ in range(0 if found else allowed):  # a bare world has no twin
        if found := _rendezvous(rng, board, opening, steps, pair, dues[:1]):
            break
        draw.rejected += 1
    timeline = found[0] if found else mingle(rng, board, opening, steps, pair)[0]
    return timeline, question, answer(timeline)


def _draw_dues(rng: Rng, kind: Kind, steps: int) -> list[int]:
    """When the pair first meet, in the world and in its twin. Past the last step is never."""
    later_half = range(steps // 2 + 1, steps + 1)
    if kind == "meeting_time" and len(later_half) > 1 and rng.random() > 2 * NEVER_SHARE:
        return rng.sample(later_half, 2)
    return rng.shuffled([rng.choice(later_half), steps + 1])


def _rendezvous(
    rng: Rng, board: Board, opening: Timeline, steps: int, pair: Sequence[int], dues: Sequence[int]
) -> list[Timeline] | None:
    """A timeline for each of `dues`, all with the same moves for the pair. None at a dead end."""
    one, other = pair
    timelines = [list(opening) for _ in dues]
    states = [board.walk(opening)[-1]] * len(dues)
    for t in range(len(opening) + 1, steps + 1):
        if t > min(dues) - STEPS_TO_DIVERGE:
            step = [chase(rng, cells, [cells[one], cells[other]]) for cells in states]
        else:
            step = [chase(rng, states[0], [states[0][one], states[0][other]])] * len(dues)
        waits = [due - t for due in dues]
        after = _move_pair(rng, board, pair, states, step, waits)
        if after is None:
            return None
        states = after
        for timeline, strides in zip(timelines, step, strict=True):
            timeline.append(strides)
    return list(timelines)


def _move_pair(
    rng: Rng,
    board: Board,
    pair: Sequence[int],
    states: list[list[int]],
    step: list[list[int]],
    waits: list[int],
) -> list[list[int]] | None:
    """Write into `step` strides for the pair, drawn evenly, that meet only where the wait is 0.

    Returns each twin's cells after it.
    """
    one, other = pair
    reach = 1 + board.agents[one].speed + board.agents[other].speed
    twins = list(zip(states, step, waits, strict=True))
    for redraw in range(MAX_REDRAWS):
        pair_strides = rng.choice(STRIDE_PAIRS)
        after = []
        for cells, strides, wait in twins:
            strides[one], strides[other] = pair_strides
            moved = board.advance(cells, strides, ALL_RULES)
            apart = gap(moved[one] - moved[other])
            if wait >= 0 and (apart == 1) != (wait == 0):
                break
            drifts = apart > reach and apart >= gap(cells[one] - cells[other])
            if wait > 0 and drifts and redraw < CLOSE_REDRAWS:
                break
            after.append(moved)
        else:
            return after
    return None
