"""From the completions that TRL gives a reward function to replies."""

from collections.abc import Mapping, Sequence
from typing import Any

from certigym.errors import BadInput
from certigym.trainers.scorer import RawReply
from certigym.trainers.tokens import TokenReader, end_tokens_of

Messages = Sequence[Mapping[str, Any]]
Completion = str | Messages

REMOVED_REASONING = "<think></think>"
"""Stands for reasoning that TRL has parsed out of a message."""


class CompletionReader:
    """Reads one batch, from its token ids if there is a tokenizer."""

    def __init__(
        self, tokenizer: Any, trainer: Any, end_tokens: frozenset[int], limit: int | None
    ) -> None:
        """`end_tokens` and `limit` are the user's. `tokenizer` and `trainer` may be None."""
        self._length_decides = bool(limit) and not end_tokens
        self._renderer = trainer.processing_class if trainer else tokenizer
        self._template_options: dict[str, Any] = {}
        tokenizer = getattr(self._renderer, "tokenizer", self._renderer)  # it may be a processor
        if trainer:
            end_tokens |= frozenset(trainer.eos_token_ids)
            limit = limit or trainer.max_completion_length
            own_template = getattr(trainer, "chat_template", None)  # RLOOTrainer has none
            self._template_options = {"chat_template": own_template, **trainer.chat_template_kwargs}
        elif tokenizer is not None:
            end_tokens |= end_tokens_of(tokenizer)
        elif not end_tokens and not limit:
            raise BadInput(
                "give trl_reward the tokenizer, eos_token_ids or max_completion_length: else a "
                "cut-off reply would be paid"
            )
        self._end_tokens, self._limit = end_tokens, limit or 0
        self._tokens = None if tokenizer is None else TokenReader(tokenizer, end_tokens, limit)
        self._rendered: tuple[Completion | None, str] = (None, "")

    def reply(
        self, prompt: Completion | None, completion: Completion, token_ids: Sequence[int] | None
    ) -> RawReply:
        """All that follows the prompt, tool results included; without token ids, the last turn."""
        if token_ids is None:
            return RawReply(last_turn(completion))
        if self._tokens is None:
            ended = len(token_ids) > 0 and int(token_ids[-1]) in self._end_tokens
            reply = RawReply(last_turn(completion), not ended)
        else:
            reply = self._tokens.reply(token_ids, self._render(prompt))
        if self._length_decides and len(token_ids) < self._limit:
            return reply._replace(cut_off=False)
        return reply

    def _render(self, prompt: Completion | None) -> str:
        if prompt is None or isinstance(prompt, str):
            return prompt or ""
        if prompt != self._rendered[0]:  # the rollouts of a group come together
            text = self._renderer.apply_chat_template(
                prompt, add_generation_prompt=True, tokenize=False, **self._template_options
            )
            self._rendered = (prompt, text)
        return self._rendered[1]


def last_message(completion: Completion) -> Mapping[str, Any]:
    if isinstance(completion, str):
        return {"content": completion}
    replies = [message for message in completion if message.get("role", "assistant") == "assistant"]
    return replies[-1] if replies else {}


def last_turn(completion: Completion) -> str:
    """The text of the model's last message."""
    message = last_message(completion)
    content = message.get("content") or ""
    if not isinstance(content, str):
        content = "".join(part.get("text") or "" for part in content if part.get("type") == "text")
    parsed = any(message.get(key) is not None for key in ("reasoning_content", "thinking"))
    return REMOVED_REASONING + content if parsed else content
