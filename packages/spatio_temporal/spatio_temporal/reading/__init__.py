"""From a reply to what its last box says."""

from certigym import Unreadable
from certigym.answers.boxes import last_box
from certigym.text import brief
from spatio_temporal.model import Route, World
from spatio_temporal.prompt import ANSWER_FORMS
from spatio_temporal.reading.claims import Claims, read_claims
from spatio_temporal.reading.route import read_route

__all__ = ["Claims", "read"]


def read(world: World, text: str) -> Claims | Route:
    box = last_box(text)
    if box is None:
        raise Unreadable(r"The reply has no \boxed{...} answer.")
    lost_agent = world.question.lost_agent
    said = read_route(lost_agent, box.content) if lost_agent else read_claims(world, box.content)
    if not said:
        content, form = brief(" ".join(box.content.split())), ANSWER_FORMS[world.question.kind]
        raise Unreadable(f'The box holds "{content}", but must hold only {form}.')
    return said
