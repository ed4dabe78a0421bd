"""The reward function for TRL's trainers."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from certigym.errors import BadInput
from certigym.tasks.adaptive import outcomes
from certigym.trainers.scorer import RawReply, Scorer, require_reward_options
from certigym.trainers.trl.completions import (
    REMOVED_REASONING,
    Completion,
    CompletionReader,
    last_message,
    last_turn,
)
from certigym.trainers.trl.environment import TrlEnvironment

LogMetric = Callable[[str, float], None]

READ_COLUMNS = ("id", "scoring", "adaptive", "environments")


@dataclass(frozen=True)
class TrlReward:
    """A class, not a closure, so that it can be pickled to a trainer's other processes."""

    tokenizer: Any
    eos_token_ids: frozenset[int]
    max_completion_length: int | None
    thinking: bool
    reward_options: Mapping[str, Any]
    __name__ = "certigym"

    def __call__(
        self,
        prompts: Sequence[Completion] | None = None,
        completions: Sequence[Completion] = (),
        *,
        instance: Sequence[str],
        completion_ids: Sequence[Sequence[int]] | None = None,
        log_metric: LogMetric | None = None,
        **columns: Any,
    ) -> list[float | None]:
        reader = CompletionReader(
            self.tokenizer, _trainer_of(log_metric), self.eos_token_ids, self.max_completion_length
        )
        rewards = []
        for index, (task, completion) in enumerate(zip(instance, completions, strict=True)):
            row = {name: columns[name][index] for name in READ_COLUMNS if name in columns}
            scorer = Scorer(task, row, self.reward_options, self.thinking)
            token_ids = None if completion_ids is None else completion_ids[index]
            whole = reader.reply(prompts[index] if prompts else None, completion, token_ids)
            for reply in _replies(scorer, whole, completion, row.get("environments")):
                scorer.step(reply)
            grade = scorer.finish()
            rewards.append(scorer.episode.reward if grade else None)
            if grade and log_metric:
                env = scorer.episode.puzzle.name
                log_metric(f"{env}/reward", scorer.episode.reward)
                log_metric(f"{env}/solved", float(grade.solved))
                if row.get("adaptive"):
                    named = outcomes.parse_id(row["id"])
                    log_metric(f"{named.entry}/level", named.difficulty)
        return rewards


def trl_reward(
    tokenizer: Any = None,
    *,
    eos_token_ids: int | Collection[int] | None = None,
    max_completion_length: int | None = None,
    thinking: bool = False,
    **reward_options: Any,
) -> TrlReward:
    """A reward function for `GRPOTrainer` and `RLOOTrainer`.

    The trainer, or else `tokenizer`, tells it which tokens end a reply and whether the chat
    template opens the reasoning. `eos_token_ids` adds end tokens. With `max_completion_length`
    alone, no shorter completion is cut off. With `thinking`, a reply must close its reasoning.
    """
    if tokenizer is not None and not hasattr(tokenizer, "decode"):
        raise BadInput(f"trl_reward takes a loaded tokenizer, not a {type(tokenizer).__name__}")
    require_reward_options(reward_options)
    ends = frozenset([eos_token_ids] if isinstance(eos_token_ids, int) else eos_token_ids or ())
    return TrlReward(tokenizer, ends, max_completion_length, thinking, reward_options)


def _trainer_of(log_metric: LogMetric | None) -> Any:
    """TRL does not pass a reward function its trainer, but it passes one of its methods."""
    owner = getattr(log_metric, "__self__", None)
    return owner if hasattr(owner, "eos_token_ids") else None


def _replies(
    scorer: Scorer, whole: RawReply, completion: Completion, environment: object
) -> list[RawReply]:
    """What the model submitted through the tool, then its last message."""
    last = whole
    used_tools = not isinstance(completion, str) and len(completion) > 1
    if used_tools and not scorer.leaves_reasoning_open(whole):
        last = RawReply(REMOVED_REASONING + last_turn(completion), whole.cut_off)
    if not isinstance(environment, TrlEnvironment):
        scorer.require_one_reply("pass environment_factory=TrlEnvironment to the trainer")
        return [last]
    submitted = [RawReply(REMOVED_REASONING + text) for text in environment.submitted]
    if last_message(completion).get("tool_calls"):
        # TRL also runs the calls in a message that was cut off.
        return [last] if last.cut_off else submitted
    return [*submitted, last]
