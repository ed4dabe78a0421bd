"""What certigym reads in verl's config."""

from typing import Any

from omegaconf import OmegaConf

from certigym.trainers.scorer import require_reward_options
from certigym.trainers.tokens import TokenReader, end_tokens_of


def plain(options: Any) -> dict[str, Any]:
    """Options from the config, as Python's own lists and dicts."""
    values: dict[str, Any] = OmegaConf.to_container(OmegaConf.create(dict(options)), resolve=True)
    return values


def reward_kwargs(config: Any) -> tuple[dict[str, Any], bool]:
    """The reward options and `thinking`. Raises `BadInput` for an unknown option."""
    options = plain(config.reward.custom_reward_function.get("reward_kwargs", {}))
    thinking = options.pop("thinking", False)
    require_reward_options(options)
    return options, thinking


def token_reader(config: Any, tokenizer: Any) -> TokenReader:
    limit = config.actor_rollout_ref.rollout.response_length
    return TokenReader(tokenizer, end_tokens_of(tokenizer), limit)
