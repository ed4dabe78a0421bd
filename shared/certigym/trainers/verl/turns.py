"""Repair turns and moves as a verl agent loop. Feedback comes as user messages."""

from time import perf_counter
from typing import Any, NamedTuple
from uuid import uuid4

from verl.experimental.agent_loop.agent_loop import AgentLoopBase, AgentLoopOutput

from certigym.errors import BadInput
from certigym.trainers.scorer import Scorer
from certigym.trainers.verl.config import reward_kwargs, token_reader
from certigym.trainers.verl.score import final_scores

Messages = list[dict[str, str]]


class Transcript(NamedTuple):
    messages: Messages
    token_ids: list[int]
    mask: list[int]
    """For each token after the prompt, 1 if the model wrote it."""
    logprobs: list[float] | None


class EpisodeLoop(AgentLoopBase):  # type: ignore[misc]
    """Plays a row to its end, or until `data.max_response_length` is used up, and scores it."""

    merges_context_messages = True

    async def run(self, sampling_params: dict[str, Any], **row: Any) -> Any:
        if self.rollout_config.enable_rollout_routing_replay:
            raise BadInput("enable_rollout_routing_replay cannot go with certigym's EpisodeLoop")
        reader = token_reader(self.config, self.tokenizer)
        options, thinking = reward_kwargs(self.config)
        scorer = Scorer(row["reward_model"]["ground_truth"], row["extra_info"], options, thinking)
        budget = self.rollout_config.response_length
        prompt = list(row["raw_prompt"])
        asked = Transcript(prompt, await self.ct_build_initial_tokens(prompt), [], None)
        request_id, started, outputs = uuid4().hex, perf_counter(), []
        while len(asked.mask) < budget:
            output = await self.server_manager.generate(
                request_id=request_id,
                prompt_ids=asked.token_ids,
                sampling_params=dict(sampling_params),
            )
            outputs.append(output)
            reply_ids = output.token_ids[: budget - len(asked.mask)]
            replied = await self._with_reply(asked, reply_ids, output.log_probs)
            feedback = scorer.step(reader.reply(reply_ids, reader.prompt_end(asked.token_ids)))
            if feedback is None:
                break
            asked = await self._with_feedback(replied, feedback)

        scores = final_scores(scorer, row["extra_info"])
        prompt_length = len(replied.token_ids) - len(replied.mask)
        newest_weights = outputs[-1].extra_fields.get("max_global_steps")
        return AgentLoopOutput(
            prompt_ids=replied.token_ids[:prompt_length],
            response_ids=replied.token_ids[prompt_length:],
            response_mask=replied.mask,
            response_logprobs=replied.logprobs,
            multi_modal_data={},
            reward_score=scores["score"],
            num_turns=2 * len(outputs),
            metrics={"generate_sequences": perf_counter() - started},
            extra_fields=outputs[0].extra_fields
            | {"max_global_steps": newest_weights, "reward_extra_info": scores},
        )

    async def _with_reply(
        self, before: Transcript, reply_ids: list[int], logprobs: list[float] | None
    ) -> Transcript:
        merged, mask, all_logprobs = await self.ct_merge_assistant_token(
            before.token_ids,
            reply_ids,
            before.mask,
            (before.logprobs or []) if logprobs else before.logprobs,
            logprobs[: len(reply_ids)] if logprobs else None,
        )
        text = self.tokenizer.decode(reply_ids, skip_special_tokens=True)
        messages = [*before.messages, {"role": "assistant", "content": text}]
        return Transcript(messages, merged.token_ids, mask, all_logprobs)

    async def _with_feedback(self, before: Transcript, feedback: str) -> Transcript:
        messages = [*before.messages, {"role": "user", "content": feedback}]
        merged, mask, logprobs = await self.ct_merge_context_msg(
            before.messages, messages, before.token_ids, before.mask, before.logprobs
        )
        return Transcript(messages, merged.token_ids, mask, logprobs)
