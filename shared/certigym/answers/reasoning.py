"""The part of a reply that may hold its answer."""

import re
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from certigym.answers.markers import BARE_ANALYSIS, BOX_TOKENS, CONTROL_TOKENS, REASONING, Pair
from certigym.errors import Unreadable

MAX_REPLY_BYTES = 4_000_000

_FULL_WIDTH = re.compile("[\uff01-\uff5e\u3000]")
_TO_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3000: ord(" ")}


class Reasoning:
    """Finds reasoning by the known pairs of markers, and a user's own."""

    def __init__(self, own: Pair | None) -> None:
        self._pairs = [*REASONING.values(), *([own] if own else [])]
        # In reverse order, a marker comes before any that it starts with.
        markers = sorted({marker for pair in self._pairs for marker in pair}, reverse=True)
        # A search is quickest when every match starts with one character.
        self._searches = [
            (initial, re.compile("|".join(map(re.escape, group))))
            for initial, group in groupby(markers, itemgetter(0))
        ]

    def after(self, reply: str) -> str:
        """What follows the last closing marker. Raises `Unreadable` if reasoning is left open."""
        if BARE_ANALYSIS.match(reply):
            reply = f"assistant{reply.lstrip()}"
        pairs = self._pairs_in(reply)
        if not pairs:
            return reply
        closed = [closing for _, closing in pairs if closing in reply]
        start = max((reply.rfind(closing) + len(closing) for closing in closed), default=0)
        opened = [pair for pair in pairs if pair.opening in reply]
        if opened:
            # Another model's closing marker is only text to the model that is reasoning.
            first = min(opened, key=lambda pair: reply.find(pair.opening)).opening
            ends = (reply.rfind(closing) for opening, closing in opened if opening == first)
            reopened = any(reply.find(opening, start) >= 0 for opening, _ in opened)
            if reopened or max(ends) < reply.rfind(first):
                raise Unreadable("The reasoning was never closed, so there is no answer.")
        return reply[start:]

    def is_left_open_in(self, reply: str) -> bool:
        try:
            self.after(reply)
        except Unreadable:
            return True
        return False

    def is_closed_in(self, reply: str) -> bool:
        return any(closing in reply for _, closing in self._pairs_in(reply))

    def markers_in(self, text: str) -> list[str]:
        return [marker for pair in self._pairs_in(text) for marker in pair if marker in text]

    def opened_by(self, prompt: str) -> str:
        """The opening marker that a rendered prompt ends in, or nothing."""
        end = prompt.rstrip()
        return next((opening for opening, _ in self._pairs if end.endswith(opening)), "")

    def _pairs_in(self, reply: str) -> list[Pair]:
        found: set[str] = set()
        for initial, search in self._searches:
            if initial in reply:
                found.update(search.findall(reply))
        return [pair for pair in self._pairs if not found.isdisjoint(pair)] if found else []


@lru_cache(maxsize=16)
def reasoning(own: Pair | None = None) -> Reasoning:
    return Reasoning(own)


def final_text(reply: str | None, *, cut_off: bool = False, markers: Pair | None = None) -> str:
    """What follows the reasoning. Raises `Unreadable` if the reply never got that far."""
    if cut_off:
        raise Unreadable("The reply was cut off before it ended.")
    if not reply:  # None too: a reply that was all reasoning has no content
        raise Unreadable("The reply is empty.")
    if _too_long(reply):
        raise Unreadable("The reply is longer than 4 MB.")
    return _plain(reasoning(markers).after(reply))


def _plain(text: str) -> str:
    """Without control tokens, and with full-width characters in their usual width."""
    if not text.isascii() and _FULL_WIDTH.search(text):
        text = text.translate(_TO_ASCII)
    if "<" in text:
        text = text.replace(BOX_TOKENS.opening, r"\boxed{").replace(BOX_TOKENS.closing, "}")
    for initial, tokens in CONTROL_TOKENS.items():
        if initial in text:
            text = tokens.sub("\n", text)
    return text


def _too_long(reply: str) -> bool:
    if len(reply) * 4 <= MAX_REPLY_BYTES:
        return False
    return len(reply) > MAX_REPLY_BYTES or len(reply.encode(errors="replace")) > MAX_REPLY_BYTES
