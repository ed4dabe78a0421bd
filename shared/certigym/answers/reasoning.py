"""The part of a reply that may hold its answer."""

from certigym.errors import Unreadable

MAX_REPLY_BYTES = 4_000_000
THINK_OPEN, THINK_CLOSE = "<think>", "</think>"


def final_text(reply: str | None, *, cut_off: bool = False) -> str:
    """What follows the reasoning. Raises `Unreadable` if the reply never got that far."""
    if cut_off:
        raise Unreadable("The reply was cut off before it ended.")
    if not reply:  # None too: a reply that was all reasoning has no content
        raise Unreadable("The reply is empty.")
    if _too_long(reply):
        raise Unreadable("The reply is longer than 4 MB.")
    text = reply.rpartition(THINK_CLOSE)[2]
    if THINK_OPEN in text:
        raise Unreadable("The reasoning was never closed, so there is no answer.")
    return text


def _too_long(reply: str) -> bool:
    if len(reply) * 4 <= MAX_REPLY_BYTES:
        return False
    return len(reply) > MAX_REPLY_BYTES or len(reply.encode(errors="replace")) > MAX_REPLY_BYTES
