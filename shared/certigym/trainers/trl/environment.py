"""Repair turns and moves for `environment_factory`, where a model acts by calling tools."""

import json
from typing import Any

from certigym.trainers.scorer import RawReply, Scorer

EPISODE_OVER = "The episode is over. Stop here, and call no more tools."


class TrlEnvironment:
    """Gives the feedback. `trl_reward` then scores what was submitted.

    TRL offers every public method but `reset` to the model as a tool.
    """

    submitted: list[str]

    def reset(self, *, instance: str, **columns: Any) -> str | None:
        """Start a row's episode, and return what TRL adds to its prompt."""
        self._scorer = Scorer(instance, columns, {})
        self.submitted = []
        if self._scorer.episode.max_replies == 1:
            return None
        if self._scorer.in_moves:
            return "\n\nMake each move by calling the tool `submit`, which gives the feedback."
        return "\n\nGive your answer by calling the tool `submit`, which says what to repair."

    def submit(self, text: str) -> str:
        """Submit a move or an answer, and get the feedback on it.

        Args:
            text: The move or answer, in the format that the task asks for.
        """
        # Where the format is JSON, a model may pass the object itself.
        self.submitted.append(text if isinstance(text, str) else json.dumps(text))
        return self._scorer.step(RawReply(self.submitted[-1])) or EPISODE_OVER
