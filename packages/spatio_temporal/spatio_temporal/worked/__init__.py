"""Worked solutions: the state step by step, and for lost moves a search."""

from collections.abc import Iterator

from certigym import Rng
from spatio_temporal.model import MEETING_KINDS, World
from spatio_temporal.prompt import reply_for
from spatio_temporal.simulator import Track, gap, unpack
from spatio_temporal.worked.narrator import Narrator
from spatio_temporal.worked.search import search_lines


def lines(world: World, rng: Rng) -> Iterator[str]:
    narrator = Narrator(world, rng)
    yield from narrator.start()
    if world.question.lost_agent:
        yield from search_lines(narrator, rng)
    else:
        yield from _simulation_lines(narrator)


def _simulation_lines(narrator: Narrator) -> Iterator[str]:
    """Up to the step that settles the question."""
    board, question = narrator.board, narrator.world.question
    timeline = board.timeline(question.t)
    track = board.walk(timeline)
    history = board.carry(track)
    t = 0
    for t, strides in enumerate(timeline, 1):
        yield from narrator.step(t, strides, track, history)
        if question.kind in MEETING_KINDS:
            one, other = question.subjects
            offset = track[t][board.number[one]] - track[t][board.number[other]]
            across, up = map(abs, unpack(offset))
            verdict = "adjacent" if gap(offset) == 1 else "not adjacent"
            yield f"{one} and {other} are {across} apart in x and {up} in y: {verdict}."
            if gap(offset) == 1:
                yield f"So they first meet at t={t}."
                break
    else:
        yield _conclusion(narrator, track)
    yield reply_for(board.answers(question, track, [t])[0])


def _conclusion(narrator: Narrator, track: Track) -> str:
    question, end = narrator.world.question, narrator.board.ending(track)
    if question.kind in MEETING_KINDS:
        return "So they never meet."
    when = f"So at t={question.t},"
    if question.agent:
        return f"{when} {question.agent} is at {end.agents[question.agent]}."
    if question.package:
        place = end.packages[question.package]
        if isinstance(place, str):
            return f"{when} {question.package} is with {place} at {end.agents[place]}."
        return f"{when} {question.package} is on the ground at {place}."
    one, other = question.subjects
    (x1, y1), (x2, y2) = end.agents[one], end.agents[other]
    across, up = abs(x1 - x2), abs(y1 - y2)
    return (
        f"{when} {one} is at {x1, y1} and {other} is at {x2, y2}: "
        f"|{x1} - {x2}| + |{y1} - {y2}| = {across} + {up} = {across + up}."
    )
