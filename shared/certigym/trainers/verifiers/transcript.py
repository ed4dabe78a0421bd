"""The episode in a trace, read from plain JSON, so that a run, a replay and a report agree."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from certigym.errors import located
from certigym.puzzle.episode import Episode, Message
from certigym.tasks import dispatch

Json = Mapping[str, Any]

CONTINUED_NODES = "continued_nodes"
"""In a trace's info: the node of each reply that got feedback. A harness with tools samples many
messages in one turn, so the nodes alone do not show where a turn ends."""
FIELDS_READ: dict[str, Any] = {
    "nodes": {"__all__": {"sampled": True, "message": {"content", "reasoning_content"}}},
    "calls": {"__all__": {"node", "finish_reason", "error"}},
    "info": {CONTINUED_NODES},
    "root_reply": True,
    "stop_condition": True,
}
"""All that this module reads of a trace, as pydantic's `include`."""

# verifiers turns every reason that it does not know, such as vLLM's `abort`, into None.
_WHOLE_FINISHES = ("stop", "tool_calls")
_OUT_OF_TIME = ("setup_timeout", "agent_timeout")
_NOT_ABOUT_LENGTH = (401, 403, 404, 408, 429)
_TOO_LONG = re.compile(
    r"context[ _](length|window|size|limit)"
    r"|(maximum|max)[ _](allowed |input |model |prompt |sequence )+(length|len\b)"
    r"|(prompt|input|conversation|messages?) (is |are |was )?too long"
    r"|reduce the length of the messages"
    r"|exceeds the maximum number of tokens|exceeded model token limit|exceed max_num_tokens"
    r"|range of input length|input tokens exceed|too many tokens.{0,40} in the prompt"
    r"|(request[ _](entity[ _])?|payload )too[ _]large(?! for)"  # with "for", a rate limit
    r"|`inputs` (tokens \+ `max_new_tokens` must be|must have less than)"
    r"|max_tokens must be at least 1, got (-|0)",
    re.IGNORECASE,
)


class Reply(NamedTuple):
    text: str
    cut_off: bool


def replies(trace: Json) -> list[Reply]:
    """What the model said in each turn. A turn that ran out of context or time is cut off."""
    finishes = {call.get("node"): call.get("finish_reason") for call in trace["calls"]}
    nodes = reply_nodes(trace)
    found = [
        Reply(
            trace["nodes"][node]["message"].get("content") or "",
            cut_off=finishes.get(node, "stop") not in _WHOLE_FINISHES,
        )
        for node in nodes
    ]
    continued = len(trace["info"].get(CONTINUED_NODES, ()))
    if _ran_out(trace):
        return [*found[:continued], Reply("", cut_off=True)]
    if len(found) > continued and trace.get("root_reply") is not None:
        found[-1] = found[-1]._replace(text=trace["root_reply"])  # not a sub-agent's last word
    return found


def reply_nodes(trace: Json) -> list[int]:
    """The node that ends each of the model's turns."""
    continued: list[int] = trace["info"].get(CONTINUED_NODES, [])
    sampled = [number for number, node in enumerate(trace["nodes"]) if node.get("sampled")]
    return continued if sampled[-1:] == continued[-1:] else [*continued, sampled[-1]]


def has_reasoning_only_reply(trace: Json) -> bool:
    """Whether a reply came to its own end with all its text in the reasoning field."""
    return any(
        not reply.cut_off
        and not reply.text.strip()
        and bool(trace["nodes"][node]["message"].get("reasoning_content"))
        for node, reply in zip(reply_nodes(trace), replies(trace), strict=False)
    )


def is_too_long(status: int | None, message: str) -> bool:
    """Whether an endpoint's error says that the transcript does not fit the model."""
    return status not in _NOT_ABOUT_LENGTH and bool(_TOO_LONG.search(message))


def start(data: Json) -> Episode:
    """A fresh episode of a trace's task."""
    with located(f"task {data['id']}"):
        return dispatch.play(data["instance"], **data["play_options"])


def replay(data: Json, taken: Iterable[Reply]) -> Episode:
    """The episode after those replies, ended where it stands."""
    episode = start(data)
    with located(f"task {data['id']}"):
        for reply in taken:
            if not episode.done:
                episode.step(*reply)
        episode.finish()
    return episode


def prompt_messages(data: Json) -> list[Message]:
    """The prompt of a trace's task, as it was sent."""
    system, prompt = data.get("system_prompt"), data["prompt"]
    opening: list[Message] = [{"role": "system", "content": system}] if system else []
    if isinstance(prompt, str):
        return [*opening, {"role": "user", "content": prompt}]
    return [*opening, *prompt]


def _ran_out(trace: Json) -> bool:
    if trace.get("stop_condition") in _OUT_OF_TIME:
        return True
    error = trace["calls"][-1].get("error") if trace["calls"] else None
    return error is not None and is_too_long(error.get("status_code"), error["message"])
