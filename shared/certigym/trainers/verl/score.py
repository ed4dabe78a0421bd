"""verl's reward function."""

from collections.abc import Mapping
from typing import Any

from certigym.trainers.scorer import RawReply, Scorer

ADDED_BY_VERL = ("reward_router_address", "reward_model_tokenizer")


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
    """Score one reply. `kwargs` holds the reward options.

    `extra_info` has the row's columns and, from `RewardManager`, what the token ids show.
    """
    info = extra_info or {}
    options = {name: value for name, value in kwargs.items() if name not in ADDED_BY_VERL}
    scorer = Scorer(ground_truth, info, options, thinking)
    scorer.require_one_reply("roll it out with certigym.trainers.verl.turns.EpisodeLoop")
    cut_off = cut_off or info.get("cut_off", False)
    scorer.step(RawReply(solution_str, cut_off, info.get("prompt_end", "")))
    return final_scores(scorer, info)


def final_scores(scorer: Scorer, extra_info: Mapping[str, Any]) -> dict[str, float]:
    grade = scorer.finish()
    # The same keys for every task, or verl cannot stack the results of a mix.
    return {
        "score": scorer.episode.reward if grade else 0.0,
        "acc": float(grade is not None and grade.solved),
        "unreadable": float(grade is not None and grade.status == "unreadable"),
        "instance_error": float(grade is None),
        **extra_info.get("levels", {}),
    }
