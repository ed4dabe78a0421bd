"""Keeping keys and URL passwords out of messages."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import quote, unquote

HIDDEN = "[hidden]"
SHORTEST_REAL_SECRET = 8
UNMISTAKABLE_SECRET_CHARS = 16
"""A shorter one may be a placeholder such as `anything`, which replies hold too."""
# The second form is a password with an unescaped `/`, `?` or `#`: no port follows its colon.
_CREDENTIALS = re.compile(r"(?<=://)([^/?#\s]*|[^/?#\s:\[]*:(?!\d+[/?#])\S*)@")


def without_password(text: str) -> str:
    """A URL, or text that holds URLs, without any `user:password@`."""
    return _CREDENTIALS.sub("", text)


def secrets_in(url: str) -> list[str]:
    """A URL's password, as written and as basic authentication sends it."""
    found = _CREDENTIALS.search(url)
    if found is None:
        return []
    user, _, password = found[1].partition(":")
    secret = password or user  # a token may stand alone
    basic = b64encode(f"{unquote(user)}:{unquote(password)}".encode()).decode()
    taken_for_a_port = re.split("[/?#]", secret)[0]
    return [secret, unquote(secret), basic, taken_for_a_port]


def hide(text: str, secrets: Iterable[str]) -> str:
    """The text without the secrets, whether it has them plain, escaped or URL-encoded."""
    for spelling in _longest_spellings_first(secrets):
        pattern = re.escape(spelling)
        if len(spelling) < SHORTEST_REAL_SECRET:  # a placeholder such as `x` is in many words
            pattern = rf"(?<!\w){pattern}(?!\w)"
        text = re.sub(pattern, HIDDEN, text)
    return without_password(text)


def hide_in_reply(reply: Any, secrets: Sequence[str]) -> Any:
    """JSON without the unmistakable secrets. Some gateways report a bad key as a reply."""
    unmistakable = (
        secret for secret in secrets if len(secret.strip()) >= UNMISTAKABLE_SECRET_CHARS
    )
    return _hide_in_json(reply, _longest_spellings_first(unmistakable))


def _hide_in_json(value: Any, spellings: Sequence[str]) -> Any:
    match value:
        case str():
            for spelling in spellings:
                value = value.replace(spelling, HIDDEN)
        case list():
            return [_hide_in_json(part, spellings) for part in value]
        case dict():
            return {name: _hide_in_json(part, spellings) for name, part in value.items()}
    return value


def _longest_spellings_first(secrets: Iterable[str]) -> list[str]:
    spellings = {spelling for secret in secrets for spelling in _spellings(secret.strip())}
    return sorted(filter(None, spellings), key=len, reverse=True)


def _spellings(secret: str) -> tuple[str, ...]:
    in_json = json.dumps(secret)[1:-1]
    as_bytes = repr(secret.encode(errors="replace"))[2:-1]
    in_url = quote(secret, safe="", errors="replace")
    return secret, in_json, in_json.replace("/", r"\/"), as_bytes, in_url
