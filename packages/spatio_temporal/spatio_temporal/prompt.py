"""What the model reads, and the form of its answer."""

from spatio_temporal.model import NEVER, NO, NO_ONE, YES, Agent, Answer, Kind, Package, World
from spatio_temporal.simulator import in_order

RULES = """\
Rules. Nothing happens at t=0. Each later step has three phases, in this order:
1. Moves. Agents move one at a time, in alphabetical order, each seeing the earlier ones where \
they now stand and the later ones where they still stand. An agent of speed k advances up to k \
cells in its direction, one cell at a time, and stops before the first cell that is off the grid, \
an obstacle or occupied by another agent. A diagonal step looks only at the cell it enters. "stay" \
leaves the agent where it is. Packages block no one.
2. Pickups. An empty-handed agent that now stands on a package lying on the ground takes it; \
passing over one does not. An agent holds at most one package. A held package is wherever its \
carrier is, and is never put down.
3. Handoffs. In alphabetical order, each agent that held a package when the step began gives it to \
the alphabetically first agent that is empty-handed at that moment, is adjacent to it now, and was \
not adjacent to it when the step began. If there is no such agent, it keeps the package. A package \
picked up or received in this step is not passed on in this step."""

_CELL = "the cell, written as (x, y)"
QUESTIONS: dict[Kind, tuple[str, str]] = {
    "position": ("Where is agent {agent} {when}?", _CELL),
    "carrier": (
        "Who holds {package} {when}?",
        'the agent\'s name, or "No one" if the package is on the ground',
    ),
    "item_location": ("Where is {package} {when}, carried or not?", _CELL),
    "meeting": (
        "Are agents {one} and {other} adjacent at the end of any step from t=1 on?",
        '"Yes" or "No"',
    ),
    "meeting_time": (
        "What is the first step, from t=1 on, at the end of which agents {one} and {other} are "
        "adjacent?",
        'the number of that step, or "Never" if there is none',
    ),
    "distance": (
        "What is the Manhattan distance, |x1 - x2| + |y1 - y2|, between agents {one} and {other} "
        "{when}?",
        "the number",
    ),
}


def render(world: World) -> str:
    agents = in_order(world.agents)
    starts = [f"- {agent.id} at {agent.at}, speed {agent.speed}" for agent in agents]
    obstacles = ", ".join([f"({x}, {y})" for x, y in world.obstacles])
    form = QUESTIONS[world.question.kind][1]
    return f"""\
Agents move on a grid of {world.size} by {world.size} cells. A cell is (x, y), with x and y from 0 \
to {world.size - 1}. East (E) adds 1 to x and west (W) subtracts 1; north (N) adds 1 to y and \
south (S) subtracts 1; NE, SE, SW and NW change both at once. Two agents are adjacent when their \
cells touch by a side or a corner.

{RULES}

Obstacles: {obstacles or "none"}

Agents at t=0, in alphabetical order:
{_lines(starts)}

Packages at t=0:
{_lines([_package(package) for package in world.packages])}

Attempted moves:
{_lines(_timeline(agents))}

Question: {question_text(world)}

End your reply with \\boxed{{...}} holding only {form}."""


def question_text(world: World) -> str:
    question = world.question
    one, other = question.agents or (None, None)
    when = f"at the end of step t={question.t}" if question.t else "at t=0"
    return QUESTIONS[question.kind][0].format(
        agent=question.agent, package=question.package, one=one, other=other, when=when
    )


def spell(answer: Answer) -> str:
    return str(answer).capitalize() if answer in (YES, NO, NO_ONE, NEVER) else str(answer)


def reply_for(answer: Answer) -> str:
    return f"\\boxed{{{spell(answer)}}}"


def _package(package: Package) -> str:
    if package.carrier:
        return f"- {package.id} held by {package.carrier}"
    return f"- {package.id} on the ground at {package.at}"


def _timeline(agents: list[Agent]) -> list[str]:
    steps = zip(*[[f"{agent.id} {move}" for move in agent.moves] for agent in agents], strict=True)
    return [f"- t={t}: {', '.join(moves)}" for t, moves in enumerate(steps, 1)]


def _lines(lines: list[str]) -> str:
    return "\n".join(lines) or "- none"
