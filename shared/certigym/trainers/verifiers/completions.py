"""Chat completions as real servers send them, put in the one form that verifiers accepts."""

import json
from collections.abc import Sequence
from typing import Any

import verifiers.v1 as vf
from openai.types import CompletionUsage
from openai.types.chat import ChatCompletion
from pydantic import ValidationError
from verifiers.v1.dialects import ChatDialect

from certigym.trainers.verifiers.secrets import hide_in_reply

_FINISHES = {
    **dict.fromkeys(["", "stop", "stop_sequence", "eos", "eos_token", "end_turn"], "stop"),
    **dict.fromkeys(["length", "max_tokens", "model_length"], "length"),
    **dict.fromkeys(["tool_calls", "function_call"], "tool_calls"),
}
_INTERRUPTED = "content_filter"
"""Stands for any other reason: verifiers accepts it, and records it as no finish."""
_UNUSED_FIELDS = {"id": "", "object": "chat.completion", "created": 0, "model": ""}


class LenientChat(ChatDialect):
    """Reads the completions of one rollout, and notes on its trace why one was interrupted.

    A completion that is refused is sampled again, which would give the model a second try. So no
    field that grading does without can be a reason to refuse one.
    """

    def __init__(self, trace: vf.Trace[Any, Any, Any], secrets: Sequence[str]) -> None:
        self._trace, self._secrets = trace, secrets

    def validate_response(self, raw: Any) -> ChatCompletion:
        if isinstance(raw, dict):  # changed in place, since verifiers hands `raw` to the harness
            raw.update(hide_in_reply(raw, self._secrets))
        match raw:
            case {"choices": [{"message": dict()} | {"finish_reason": str()} as choice, *_]}:
                self._mend(choice)
            case _:
                raise vf.ProviderError(f"the endpoint sent no completion: {json.dumps(raw)}")
        read = choice | {"message": choice["message"] | {"annotations": None}}
        try:
            return super().validate_response(
                _UNUSED_FIELDS | {"choices": [read], "usage": _usage(raw.get("usage"))}
            )
        except ValidationError as error:
            # pydantic's own message quotes the input in part, and half a key cannot be hidden.
            causes = (
                f"{'.'.join(map(str, cause['loc']))}: {cause['msg']}" for cause in error.errors()
            )
            raise vf.ProviderError(f"malformed completion: {'; '.join(causes)}") from None

    def _mend(self, choice: dict[str, Any]) -> None:
        reason = str(choice.get("finish_reason") or "").lower()
        if reason not in _FINISHES:
            self._trace.info["interrupted_by"] = reason
        given = choice.get("message")
        message = (given if isinstance(given, dict) else {}) | {"role": "assistant"}
        if isinstance(parts := message.get("content"), list):
            message["content"] = _text(parts)
            if reasoning := _reasoning(parts):
                message["reasoning_content"] = reasoning
        choice.update(index=0, message=message, finish_reason=_FINISHES.get(reason, _INTERRUPTED))


def _usage(given: object) -> CompletionUsage | None:
    """None if the length of the reply is not known."""
    if not isinstance(given, dict):
        return None
    counts = {name: count for name, count in given.items() if isinstance(count, int)}
    prompt, written = counts.get("prompt_tokens"), counts.get("completion_tokens")
    if prompt is not None and "total_tokens" in counts:
        # Some servers count reasoning only in the total.
        written = max(written or 0, counts["total_tokens"] - prompt)
    if written is None:
        return None
    prompt = prompt or 0
    sums = {"prompt_tokens": prompt, "completion_tokens": written, "total_tokens": prompt + written}
    try:
        usage = CompletionUsage.model_validate(given | sums)
        vf.Usage.from_openai(usage)  # it reads more fields, such as `cost`
    except ValidationError:
        return CompletionUsage.model_validate(sums)
    return usage


def _text(content: object) -> str:
    match content:
        case str():
            return content
        case list():
            return "".join(map(_text, content))
        case {"type": "text" | "output_text", "text": str(text)}:
            return text
    return ""


def _reasoning(parts: list[Any]) -> str:
    return "".join(
        _text(part.get(part["type"]) or part.get("text"))
        for part in parts
        if isinstance(part, dict) and part.get("type") in ("thinking", "reasoning")
    )
