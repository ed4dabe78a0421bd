"""Draw the start, the question and a plan, then search for moves that fit the plan.

Only the moves and the step asked about are searched. The start, the kind and whom the question
names are never redrawn, so they say nothing of how the plan came out.
"""

from typing import NamedTuple

from certigym.puzzle.seeding import Draw, Rng
from spatio_temporal.layout import draw_layout
from spatio_temporal.model import QUESTION_FIELDS, Agent, Answer, Kind, Package, Question, World
from spatio_temporal.options import WorldOptions
from spatio_temporal.plan import Plan, draw_plan, meeting_steps
from spatio_temporal.simulator import ALL_RULES, NO_HANDOFFS, STRIDES, Board, Timeline
from spatio_temporal.steering import mingle, rendezvous

MOVES = {stride: move for move, stride in STRIDES.items()}
MAX_RETRIES = 50
MAX_RETRIED_MOVES = 50_000


class Candidate(NamedTuple):
    misses: int
    """How many of the plan's conditions, counted from the last, are given up."""
    timeline: Timeline
    answers: dict[int, Answer]
    """The steps that meet all the other conditions, with their answers."""


def generate(draw: Draw, options: WorldOptions) -> World:
    rng, shape = draw.rng, options.shape(draw.difficulty)
    agents, packages, obstacles = draw_layout(draw, shape)
    question = _question(rng, rng.choice(options.question_kinds), agents, packages)
    world = World.model_construct(
        size=shape.size, obstacles=obstacles, agents=agents, packages=packages, question=question
    )
    best = _search(draw, world, shape.steps)

    t = rng.choice(list(best.answers))
    if "t" in QUESTION_FIELDS[question.kind]:
        question.t = t
    for agent, strides in zip(agents, zip(*best.timeline, strict=True), strict=True):
        agent.moves = tuple(map(MOVES.__getitem__, strides))
    return world.model_copy(update={"answer": best.answers[t]})


def _question(rng: Rng, kind: Kind, agents: list[Agent], packages: list[Package]) -> Question:
    if "agent" in QUESTION_FIELDS[kind]:
        return Question(kind, agent=rng.choice(agents).id)
    if "package" in QUESTION_FIELDS[kind]:
        return Question(kind, package=rng.choice(packages).id)
    one, other = rng.sample(agents, 2)
    return Question(kind, agents=(one.id, other.id))


def _search(draw: Draw, world: World, steps: int) -> Candidate:
    """The first candidate that fits a plan, or the closest: a bare world may allow no fit."""
    rng, board = draw.rng, Board(world)
    plan = draw_plan(rng, world)
    best = _candidate(rng, board, world.question, plan, steps)
    retries = min(MAX_RETRIES, MAX_RETRIED_MOVES // (steps * len(world.agents)))
    for retry in range(retries):
        if not best.misses:
            break
        if retry == retries // 2 and best.misses > len(plan.right_under):
            # Steering against the shortcuts is costing the balance of answers, which matters more.
            plan = plan._replace(right_under={})
        draw.rejected += 1
        candidate = _candidate(rng, board, world.question, plan, steps)
        if candidate.misses < best.misses:
            best = candidate
    return best


def _candidate(rng: Rng, board: Board, question: Question, plan: Plan, steps: int) -> Candidate:
    focus = [] if question.package else [board.number[name] for name in question.subjects]
    if "t" in QUESTION_FIELDS[question.kind]:
        timeline, track = mingle(rng, board, steps, focus)
        tracks = {ALL_RULES: track, NO_HANDOFFS: track}
        asked = range(steps // 2 + 1, steps + 1)
    else:
        due = meeting_steps(rng, plan, question.kind, steps)
        timeline, tracks = rendezvous(rng, board, steps, focus, due)
        asked = range(steps, steps + 1)

    at_start, *truths = board.answers(question, tracks[ALL_RULES], [0, *asked])
    answers = dict(zip(asked, truths, strict=True))
    fitting = {t: truth for t, truth in answers.items() if (truth == at_start) == plan.unchanged}
    misses = 1 + len(plan.right_under)
    for rules, right in plan.right_under.items():
        if not fitting:
            break
        answers, misses = fitting, misses - 1
        track = tracks.get(rules) or board.walk(timeline, rules)
        guesses = board.answers(question, track, list(answers), rules)
        fitting = {
            t: truth
            for (t, truth), guess in zip(answers.items(), guesses, strict=True)
            if (guess == truth) == right
        }
    return Candidate(0, timeline, fitting) if fitting else Candidate(misses, timeline, answers)
