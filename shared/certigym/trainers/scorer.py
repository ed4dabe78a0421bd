"""One row of a dataset, played and scored for a trainer."""

import logging
from collections.abc import Mapping
from typing import Any, NamedTuple

from certigym.answers.reasoning import reasoning
from certigym.errors import BadInput, WrongInstance
from certigym.puzzle.episode import MoveEpisode
from certigym.puzzle.turns import TurnOptions
from certigym.puzzle.verdict import Grade
from certigym.tasks import dispatch
from certigym.tasks.adaptive import outcomes
from certigym.tasks.scoring import agreed, read_scoring

logger = logging.getLogger(__name__)


class RawReply(NamedTuple):
    text: str
    cut_off: bool = False
    prompt_end: str = ""
    """How the rendered prompt ends, since a chat template may open the reasoning itself."""


class Scorer:
    def __init__(
        self,
        instance: str,
        columns: Mapping[str, Any],
        reward_options: Mapping[str, Any],
        thinking: bool = False,
    ) -> None:
        """Of the row's other `columns`, `scoring`, `adaptive` and `id` are read if present."""
        options = agreed(read_scoring(columns.get("scoring")), reward_options)
        self.episode = dispatch.play(instance, **options)
        self._reasoning = reasoning(self.episode.reward_options.own_markers)
        self._columns = columns
        self._thinking = thinking
        self._proved_wrong = False

    @property
    def in_moves(self) -> bool:
        return isinstance(self.episode, MoveEpisode)

    def require_one_reply(self, remedy: str) -> None:
        if (replies := self.episode.max_replies) > 1:
            option = "max_turns" if self.in_moves else "max_attempts"
            raise BadInput(
                f"option {option}: the task was made with {replies}, but a reward function alone "
                f"sees one reply; {remedy}"
            )

    def leaves_reasoning_open(self, reply: RawReply) -> bool:
        return self._reasoning.is_left_open_in(self._whole(reply))

    def step(self, reply: RawReply) -> str | None:
        """The feedback on a reply. None once the episode is over; later replies are ignored."""
        if self._proved_wrong or self.episode.done:
            return None
        text = self._whole(reply)
        still_thinking = self._thinking and not self._reasoning.is_closed_in(text)
        try:
            return self.episode.step(text, reply.cut_off or still_thinking).feedback
        except WrongInstance as error:
            self._leave_unpaid(error)
            return None

    def finish(self) -> Grade | None:
        """End the episode and record its outcome. None if the instance proved wrong."""
        if self._proved_wrong:
            return None
        try:
            grade = self.episode.finish()
        except WrongInstance as error:
            self._leave_unpaid(error)
            return None
        if folder := self._columns.get("adaptive"):
            outcomes.record(folder, self._columns.get("id", ""), grade.solved)
        return grade

    def _whole(self, reply: RawReply) -> str:
        if not reply.prompt_end:
            return reply.text
        return self._reasoning.opened_by(reply.prompt_end) + reply.text

    def _leave_unpaid(self, error: WrongInstance) -> None:
        logger.error("left unpaid: %s", error)
        self._proved_wrong = True


def require_reward_options(options: Mapping[str, Any]) -> None:
    """Refuse, before training starts, an option that a hook cannot take."""
    for name in TurnOptions.model_fields:
        if name in options:
            raise BadInput(f"option {name}: give it where the tasks are made; rows carry it here")
    dispatch.require_known(options)
