"""What the model reads, and the form of its answer."""

from collections.abc import Iterable, Sequence
from itertools import count

from certigym.text import fold
from spatio_temporal import rulebook
from spatio_temporal.model import (
    MOVES,
    NEVER,
    NO,
    NO_ONE,
    YES,
    Agent,
    Answer,
    Cell,
    Kind,
    Route,
    World,
)
from spatio_temporal.simulator import ending, in_order

QUESTIONS: dict[Kind, str] = {
    "position": "Where is agent {agent} {when}?",
    "carrier": "Who holds {package} {when}?",
    "item_location": "Where is {package} {when}, carried or not?",
    "meeting": "Are agents {one} and {other} adjacent at the end of any step from t=1 on?",
    "meeting_time": (
        "What is the first step, from t=1 on, at the end of which agents {one} and {other} are "
        "adjacent?"
    ),
    "distance": (
        "What is the Manhattan distance, |x1 - x2| + |y1 - y2|, between agents {one} and {other} "
        "{when}?"
    ),
    "lost_moves": (
        "Agent {agent}'s moves are lost. Which moves lead to exactly that end? "
        "Any that do are right."
    ),
}
ANSWER_FORMS: dict[Kind, str] = {
    "position": "the cell",
    "carrier": 'the agent\'s name, or "No one" if the package is on the ground',
    "item_location": "the cell",
    "meeting": '"Yes" or "No"',
    "meeting_time": 'the number of that step, or "Never" if there is none',
    "distance": "the number",
    "lost_moves": f"one move for each step, in order, each one of {', '.join(MOVES)}",
}


def render(world: World) -> str:
    agents, lost_agent = in_order(world.agents), world.question.lost_agent
    rules = rulebook.rules_in_play(world)
    parts = [rulebook.text(world.size, rules)]
    if world.obstacles:
        parts.append(f"Obstacles: {', '.join([f'({x}, {y})' for x, y in world.obstacles])}")
    order = ", in alphabetical order" if rules.collisions else ""
    starts = [
        f"{agent.id} at {agent.at}, speed {agent.speed}"
        if rules.speeds
        else f"{agent.id} at {agent.at}"
        for agent in agents
    ]
    parts.append(_section(f"Agents at t=0{order}", starts))
    if world.packages:
        places = [_package(each.id, each.carrier or each.at) for each in world.packages]
        parts.append(_section("Packages at t=0", places))
    parts.append(_section("Attempted moves", _timeline(agents, lost_agent) or ["none"]))
    if lost_agent:
        end = ending(world)
        lines = [f"{name} at {cell}" for name, cell in end.agents.items()]
        lines += [_package(each.id, end.packages[each.id]) for each in world.packages]
        parts.append(_section(f"At the end of step t={world.steps}", lines))
    parts += [f"Question: {question_text(world)}", _closing(world)]
    return "\n\n".join(parts)


def question_text(world: World) -> str:
    question = world.question
    one, other = question.agents or (None, None)
    when = f"at the end of step t={question.t}" if question.t else "at t=0"
    return QUESTIONS[question.kind].format(
        agent=question.agent, package=question.package, one=one, other=other, when=when
    )


def spell(answer: Answer | Route) -> str:
    if isinstance(answer, tuple) and isinstance(answer[0], str):
        return ", ".join(map(str, answer))
    return str(answer).capitalize() if answer in (YES, NO, NO_ONE, NEVER) else str(answer)


def reply_for(answer: Answer | Route) -> str:
    return f"\\boxed{{{spell(answer)}}}"


def _closing(world: World) -> str:
    form, example = ANSWER_FORMS[world.question.kind], _example(world)
    if example is None:
        return f"End your reply with {form} inside \\boxed{{}}."
    return f"End your reply with {form}, in a box like {reply_for(example)}."


def _example(world: World) -> Answer | Route | None:
    """An answer of the right form that cannot be right. Yes and no have none."""
    match world.question.kind:
        case "position" | "item_location":
            return world.size + 2, world.size + 5
        case "carrier":
            names = {fold(agent.id) for agent in world.agents}
            return next(name for n in count(1) if fold(name := "Z" * n) not in names)
        case "meeting":
            return None
        case "meeting_time" | "distance":
            return 0
        case "lost_moves":
            return ("N", "stay") if world.steps == 3 else ("N", "NE", "stay")


def _package(name: str, place: str | Cell | None) -> str:
    return (
        f"{name} held by {place}" if isinstance(place, str) else f"{name} on the ground at {place}"
    )


def _timeline(agents: Sequence[Agent], lost_agent: str | None) -> list[str]:
    columns = [
        [f"{agent.id} {'?' if agent.id == lost_agent else move}" for move in agent.moves]
        for agent in agents
    ]
    return [f"t={t}: {', '.join(moves)}" for t, moves in enumerate(zip(*columns, strict=True), 1)]


def _section(title: str, lines: Iterable[str]) -> str:
    return "\n- ".join([f"{title}:", *lines])
