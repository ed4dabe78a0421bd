"""Replies from token ids. A trainer's own text has lost its special tokens, markers included."""

from collections.abc import Collection, Sequence
from typing import Any

from certigym.trainers.scorer import RawReply

PROMPT_END_TOKENS = 32
"""More than any opening marker takes."""


class TokenReader:
    def __init__(self, tokenizer: Any, end_tokens: Collection[int], limit: int | None) -> None:
        """`limit` is the most tokens that a reply may have, if known."""
        self._tokenizer = tokenizer
        self._end_tokens = end_tokens
        self._limit = limit

    def reply(self, token_ids: Sequence[int], prompt_end: str) -> RawReply:
        if self._ended(token_ids):
            return RawReply(self._decode(token_ids[:-1]), False, prompt_end)
        return RawReply(self._decode(token_ids), True, prompt_end)

    def prompt_end(self, prompt_ids: Sequence[int]) -> str:
        return self._decode(prompt_ids[-PROMPT_END_TOKENS:])

    def _ended(self, token_ids: Sequence[int]) -> bool:
        if len(token_ids) == 0:
            return False
        if int(token_ids[-1]) in self._end_tokens:
            return True
        # A server also stops at tokens that only the model's generation config names.
        stopped_early = self._limit is not None and len(token_ids) < self._limit
        return stopped_early and self._is_special(token_ids[-1])

    def _is_special(self, token_id: int) -> bool:
        without_special = self._tokenizer.decode([token_id], skip_special_tokens=True)
        return not without_special and bool(self._decode([token_id]))

    def _decode(self, token_ids: Sequence[int]) -> str:
        text: str = self._tokenizer.decode(token_ids, skip_special_tokens=False)
        return text


def end_tokens_of(tokenizer: Any) -> frozenset[int]:
    """The end-of-sequence token, and the one that the chat template ends a reply with."""
    ends = {tokenizer.eos_token_id}
    if tokenizer.chat_template:
        reply = "The reply."
        chat = [{"role": "user", "content": "A task."}, {"role": "assistant", "content": reply}]
        after = tokenizer.apply_chat_template(chat, tokenize=False).rpartition(reply)[2]
        first = tokenizer.encode(after.strip(), add_special_tokens=False)[:1]
        ends |= set(first) & set(tokenizer.get_added_vocab().values())
    return frozenset(ends - {None})
