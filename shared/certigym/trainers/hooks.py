"""Reward hooks for TRL and verl. One of each serves every environment and any mix."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from certigym.answers.reasoning import reasoning
from certigym.errors import BadInput, WrongInstance
from certigym.puzzle.verdict import Grade
from certigym.tasks import dispatch, registry

Completion = str | Sequence[Mapping[str, Any]]

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class TrlReward:
    """A class, not a closure, so that it can be pickled to a trainer's other processes."""

    eos_token_ids: frozenset[int]
    max_completion_length: int | None
    thinking: bool
    reward_options: Mapping[str, Any]
    __name__ = "certigym"

    def __call__(
        self,
        prompts: object = None,
        completions: Sequence[Completion] = (),
        *,
        instance: Sequence[str],
        completion_ids: Sequence[Sequence[int]] | None = None,
        **columns: Any,
    ) -> list[float | None]:
        rewards = []
        for row, (task, completion) in enumerate(zip(instance, completions, strict=True)):
            reply, reasoned = _reply(completion)
            cut_off = completion_ids is not None and self._ran_out(completion_ids[row])
            unfinished = cut_off or (self.thinking and not reasoned)
            grade = _grade_or_log(task, reply, unfinished, self.reward_options)
            rewards.append(grade.reward if grade else None)
        return rewards

    def _ran_out(self, token_ids: Sequence[int]) -> bool:
        if self.eos_token_ids:
            return len(token_ids) == 0 or int(token_ids[-1]) not in self.eos_token_ids
        return len(token_ids) >= (self.max_completion_length or 0)


def trl_reward(
    *,
    eos_token_ids: int | Collection[int] | None = None,
    max_completion_length: int | None = None,
    thinking: bool = False,
    **reward_options: Any,
) -> TrlReward:
    """A reward function for `GRPOTrainer`.

    A completion is cut off when it does not end in one of `eos_token_ids` or, without those, when
    it has `max_completion_length` tokens. With `thinking`, one without `</think>` has no answer.
    """
    ends = frozenset([eos_token_ids] if isinstance(eos_token_ids, int) else eos_token_ids or ())
    if not ends and not max_completion_length:
        raise BadInput(
            "give eos_token_ids or max_completion_length: else a cut-off reply would be paid"
        )
    dispatch.require_known(reward_options)
    return TrlReward(ends, max_completion_length, thinking, reward_options)


def compute_score(
    data_source: str,
    solution_str: str,
    ground_truth: str,
    extra_info: Mapping[str, Any] | None = None,
    *,
    thinking: bool = False,
    cut_off: bool = False,
    **kwargs: Any,
) -> dict[str, float]:
    """verl's reward function. `kwargs` holds reward options, and whatever else verl adds."""
    options = dispatch.reward_options_of(registry.puzzle_of(ground_truth), kwargs)
    unfinished = cut_off or (thinking and not reasoning().is_closed_in(solution_str))
    grade = _grade_or_log(ground_truth, solution_str, unfinished, options)
    # The same keys for every task, or verl cannot stack the results of a mix.
    return {
        "score": grade.reward if grade else 0.0,
        "acc": float(grade is not None and grade.solved),
        "unreadable": float(grade is not None and grade.status == "unreadable"),
        "instance_error": float(grade is None),
    }


def _reply(completion: Completion) -> tuple[str, bool]:
    """The last reply's text, and whether its reasoning came to an end."""
    if isinstance(completion, str):
        return completion, reasoning().is_closed_in(completion)
    replies = [message for message in completion if message.get("role", "assistant") == "assistant"]
    message = replies[-1] if replies else {}
    content = message.get("content") or ""
    if not isinstance(content, str):
        content = "".join(part.get("text") or "" for part in content if part.get("type") == "text")
    # Where TRL can parse a model's replies, it moves the reasoning and its tags out of `content`.
    parsed = any(message.get(key) is not None for key in ("reasoning_content", "thinking"))
    return content, parsed or reasoning().is_closed_in(content)


def _grade_or_log(
    instance: str, reply: str, cut_off: bool, reward_options: Mapping[str, Any]
) -> Grade | None:
    try:
        return dispatch.grade(instance, reply, cut_off=cut_off, **reward_options)
    except WrongInstance as error:
        logger.error("left unpaid: %s", error)
        return None
