"""Moves for a lost-moves question. They are planted, so no solver runs.

The others' moves are drawn first, around a decoy route that is then thrown away. So they do not
follow the lost moves, and give none of them away.
"""

from certigym import Draw, Rng
from spatio_temporal.generation.steering import candidates_allowed, chase, mingle
from spatio_temporal.model import Question
from spatio_temporal.routes import LAZY_ROUTES
from spatio_temporal.shape import STANDARD_WORK
from spatio_temporal.simulator import ALL_RULES, COLUMN, Board, Timeline, Track, rerouted

OFF_THE_GRID = -10 * COLUMN


def search(
    draw: Draw, board: Board, opening: Timeline, steps: int, question: Question
) -> tuple[Timeline, Question, None]:
    """The first candidate without a flaw, or the best: a bare world may have none."""
    agent = board.number[question.subjects[0]]
    candidates = []
    for _ in range(candidates_allowed(board, steps)):
        script, _ = mingle(draw.rng, board, opening, steps, [], list(board.ground))
        timeline, track = _plant(draw.rng, board, script, agent)
        flaws = _flaws(board, timeline, track, agent)
        if not any(flaws):
            return timeline, question, None
        candidates.append((flaws, timeline))
        draw.rejected += 1
    return min(candidates, key=lambda candidate: candidate[0])[1], question, None


def _plant(rng: Rng, board: Board, script: Timeline, agent: int) -> tuple[Timeline, Track]:
    """The script with a new route for the agent, which keeps getting in the others' way."""
    timeline, track = [list(strides) for strides in script], [board.start]
    for strides in timeline:
        cells = track[-1]
        [strides[agent]] = chase(rng, [cells[agent]], cells)
        track.append(board.advance(cells, strides, ALL_RULES))
    return timeline, track


def _flaws(board: Board, timeline: Timeline, track: Track, agent: int) -> list[bool]:
    """What would make the task too easy, the worst first."""
    end = track[-1]
    lazy = {
        name: board.walk(rerouted(timeline, agent, route(board, timeline, agent, end[agent])))[-1]
        for name, route in LAZY_ROUTES.items()
    }
    if len(end) * len(timeline) < STANDARD_WORK:  # on the on-ramp, finding the way is the task
        return [end[agent] in (board.start[agent], lazy["stand_still"][agent])]

    def leaves_most_in_place(cells: list[int]) -> bool:
        others = [n for n in range(len(end)) if n != agent]
        return 2 * sum(cells[n] == end[n] for n in others) >= len(others)

    return [
        lazy["stand_still"] == end,
        end in lazy.values(),
        leaves_most_in_place(lazy["stand_still"]),
        leaves_most_in_place(_end_without(board, timeline, agent)),
    ]


def _end_without(board: Board, timeline: Timeline, agent: int) -> list[int]:
    cells = board.start.copy()
    cells[agent] = OFF_THE_GRID
    for strides in rerouted(timeline, agent, [0] * len(timeline)):
        cells = board.advance(cells, strides, ALL_RULES)
    return cells
