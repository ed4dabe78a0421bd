"""Draw the start and the question, then search for moves that leave no shortcut.

The start, the kind and whom the question names are drawn before any answer is planned, and are not
redrawn to fit it, so they say nothing of the answer. Each family of questions has its own search.
"""

from certigym import Draw, Rng
from spatio_temporal.generation import lost_moves, meetings, snapshots
from spatio_temporal.generation.layout import draw_layout
from spatio_temporal.model import MEETING_KINDS, QUESTION_FIELDS, Agent, Kind, Question, World
from spatio_temporal.options import WorldOptions
from spatio_temporal.shape import AGENT_IDS, Shape
from spatio_temporal.simulator import Board, route_of

MAX_OPENINGS = 20


def generate(draw: Draw, options: WorldOptions) -> World:
    kind = draw.rng.choice(options.kinds(draw.difficulty))
    shape = options.shape(draw.difficulty, kind)
    question = _draw_question(draw.rng, kind, shape)
    # A first step that the split has fixed must not bring a meeting forward to t=1.
    for _ in range(MAX_OPENINGS):
        layout, opening = draw_layout(draw, shape, question)
        board = Board(layout)
        if kind not in MEETING_KINDS or not meetings.meet_in(board, opening, question):
            break

    family = lost_moves if question.lost_agent else meetings if kind in MEETING_KINDS else snapshots
    timeline, question, answer = family.search(draw, board, opening, shape.steps, question)
    agents = [
        Agent(agent.id, agent.at, agent.speed, route_of(strides))
        for agent, strides in zip(layout.agents, zip(*timeline, strict=True), strict=True)
    ]
    return World.unchecked(
        size=layout.size,
        obstacles=layout.obstacles,
        agents=tuple(agents),
        packages=layout.packages,
        question=question,
        answer=answer,
    )


def _draw_question(rng: Rng, kind: Kind, shape: Shape) -> Question:
    """Without the step that it asks about, which the search picks."""
    names = AGENT_IDS[: shape.agents]
    if "agent" in QUESTION_FIELDS[kind]:
        return Question(kind, agent=rng.choice(names))
    if "package" in QUESTION_FIELDS[kind]:
        return Question(kind, package=f"package_{rng.between(1, shape.packages)}")
    one, other = rng.sample(names, 2)
    return Question(kind, agents=(one, other))
