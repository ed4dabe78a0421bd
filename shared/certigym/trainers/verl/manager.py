"""A reward manager that reads token ids: verl's own hides cut-offs and reasoning markers."""

import asyncio
import inspect
from functools import partial
from typing import Any

from verl.experimental.reward_loop.reward_manager.base import RewardManagerBase

from certigym.trainers.verl.config import reward_kwargs, token_reader
from certigym.trainers.verl.score import compute_score as own_score

OWN_MODULE = "pkg://certigym.trainers"


class RewardManager(RewardManagerBase):  # type: ignore[misc]
    def __init__(self, config: Any, tokenizer: Any, compute_score: Any, **_: Any) -> None:
        if config.reward.custom_reward_function.path in (None, OWN_MODULE):
            # Checked now, since verl only logs an error in scoring and carries on.
            options, thinking = reward_kwargs(config)
            compute_score = partial(own_score, thinking=thinking, **options)
        super().__init__(config, tokenizer, compute_score)
        self._reader = token_reader(config, tokenizer)

    async def run_single(self, data: Any) -> dict[str, Any]:
        rollout = data[-1:][0]
        tensors, columns = rollout.batch, rollout.non_tensor_batch
        prompt, response = tensors["prompts"], tensors["responses"]
        attended = tensors["attention_mask"].bool()
        prompt_end = self._reader.prompt_end(prompt[attended[: len(prompt)]].tolist())
        reply = self._reader.reply(response[attended[-len(response) :]].tolist(), prompt_end)
        seen = {"cut_off": reply.cut_off, "prompt_end": prompt_end}
        # A user's own function may be slow, or a coroutine.
        result = await asyncio.to_thread(
            self.compute_score,
            data_source=columns["data_source"],
            solution_str=reply.text,
            ground_truth=columns["reward_model"]["ground_truth"],
            extra_info={**columns.get("extra_info", {}), **seen},
        )
        if inspect.isawaitable(result):
            result = await result
        scores = result if isinstance(result, dict) else {"score": result}
        return {"reward_score": scores["score"], "reward_extra_info": scores}
