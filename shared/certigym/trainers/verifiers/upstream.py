"""What stands between verifiers and the model's endpoint, under any harness.

verifiers logs and records a failed call before a harness hears of it, and drops the endpoint's
headers. So secrets, time limits and `Retry-After` are dealt with here, around its client.
"""

import asyncio
import logging
import os
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

import verifiers.v1 as vf
from verifiers.v1.configs.client import resolve_api_key
from verifiers.v1.dialects import ChatDialect
from verifiers.v1.interception import Interception, Slot
from verifiers.v1.session import RolloutSession

from certigym.trainers.verifiers.completions import LenientChat
from certigym.trainers.verifiers.secrets import hide, secrets_in, without_password

T = TypeVar("T")

MAX_RETRY_AFTER = 600
"""Seconds. A longer wait means a spent quota, which a rollout does not sit out."""
MAX_ERROR_CHARS = 4000

_HALF_A_CHARACTER = re.compile("malformed upstream response: .*(hex escape|invalid unicode code)")


class Upstream:
    """One per environment: it remembers what the rollouts have learnt of their endpoints."""

    def __init__(self, request_timeout: float) -> None:
        self.request_timeout = request_timeout
        self.refuse_max_tokens: set[tuple[str, str]] = set()
        """URL and model."""
        for library in ("httpx", "openai._base_client"):  # these log each request's URL
            logging.getLogger(library).addFilter(_drop_passwords)

    def guard(self, agent: vf.Agent) -> None:
        """Put the agent's model calls behind a `GuardedClient`."""
        client = agent.ctx.client
        _trim_key(client.api_key_var)
        if (public_url := without_password(client.base_url)) != client.base_url:
            # Each trace gets a copy of `config`, while calls go by `ctx`.
            public = client.model_copy(update={"base_url": public_url})
            agent.config = agent.config.model_copy(update={"client": public})
        if agent.interception is not None:
            agent.interception = _GuardedInterception(agent.interception, self)


class _GuardedInterception(Interception):
    def __init__(self, inner: Interception, upstream: Upstream) -> None:
        super().__init__()
        self._inner, self._upstream = inner, upstream

    async def start(self) -> None:
        """The environment runs the inner one."""

    @asynccontextmanager
    async def acquire(self, session: RolloutSession) -> AsyncIterator[Slot]:
        async with self._inner.acquire(session) as slot:
            assert session.client is not None
            session.client = GuardedClient(session.client, session, self._upstream)
            yield slot


class GuardedClient(vf.Client):
    """The model calls of one rollout."""

    def __init__(self, inner: vf.Client, session: RolloutSession, upstream: Upstream) -> None:
        self._inner, self._upstream = inner, upstream
        self._config, self._trace = session.ctx.client, session.trace
        self._model = (self._config.base_url, session.ctx.model)
        self._not_before = 0.0
        self._lasting_failure = _unsendable_key(self._config)
        """One that another try would not mend."""

    async def get_response(
        self, dialect: Any, body: dict[str, Any], *rest: Any, **named: Any
    ) -> vf.Response:
        if isinstance(dialect, ChatDialect):
            dialect = LenientChat(self._trace, secrets_of(self._config))
        return await self._call(
            lambda sent: self._inner.get_response(dialect, sent, *rest, **named), body
        )

    async def relay(self, dialect: Any, body: dict[str, Any], *rest: Any, **named: Any) -> Any:
        return await self._call(lambda sent: self._inner.relay(dialect, sent, *rest, **named), body)

    async def relay_aux(
        self, dialect: Any, route: str, body: dict[str, Any], *rest: Any, **named: Any
    ) -> Any:
        return await self._call(
            lambda sent: self._inner.relay_aux(dialect, route, sent, *rest, **named), body
        )

    async def _call(
        self, send: Callable[[dict[str, Any]], Awaitable[T]], body: dict[str, Any]
    ) -> T:
        if self._lasting_failure:
            raise self._lasting_failure
        if (wait := self._not_before - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        seconds = self._upstream.request_timeout
        try:
            async with asyncio.timeout(seconds):
                return await self._with_token_limit(send, body)
        except TimeoutError:
            message = f"the request timed out: no reply within {seconds:g} s"
            failure = vf.ProviderError(message, status_code=504)
        except Exception as error:
            failure = self._failure(error)
        raise failure  # out here, so that it does not chain an error that holds a secret

    async def _with_token_limit(
        self, send: Callable[[dict[str, Any]], Awaitable[T]], body: dict[str, Any]
    ) -> T:
        """OpenAI's reasoning models know the limit only as `max_completion_tokens`."""
        if "max_tokens" not in body:
            return await send(body)
        if self._model not in self._upstream.refuse_max_tokens:
            try:
                return await send(body)
            except vf.ProviderError as error:
                if not _asks_for_max_completion_tokens(error):
                    raise
            self._upstream.refuse_max_tokens.add(self._model)
        renamed = dict(body)
        renamed["max_completion_tokens"] = renamed.pop("max_tokens")
        return await send(renamed)

    def _failure(self, error: Exception) -> vf.ProviderError:
        message = safe_message(error, self._config)
        status = getattr(error, "status_code", 502)
        wait = _retry_after(error)
        if wait > MAX_RETRY_AFTER:
            message += f" (it asks to be tried again in {wait:.0f} s, too long to wait)"
            self._lasting_failure = vf.ProviderError(message, status_code=status)
        elif _HALF_A_CHARACTER.match(message):
            # The model wrote this, so sampling again would give it a second try.
            message += " (the reply holds half of a character, which verifiers cannot read)"
            self._lasting_failure = vf.ProviderError(message, status_code=status)
        self._not_before = time.monotonic() + wait
        return vf.ProviderError(message, status_code=status)


def safe_message(error: Exception, client: vf.BaseClientConfig) -> str:
    """What went wrong in a call to the client's endpoint, without the client's secrets."""
    named = "" if isinstance(error, vf.ProviderError) else f"{type(error).__name__}: "
    return hide(f"{named}{error}", secrets_of(client))[:MAX_ERROR_CHARS]


def secrets_of(client: vf.BaseClientConfig) -> list[str]:
    headers = [os.environ.get(variable, "") for variable in client.headers_from_env.values()]
    return [resolve_api_key(client), *secrets_in(client.base_url), *headers]


def _trim_key(variable: str) -> None:
    """A key copied from a file often ends in a CR or a space, which no HTTP header may."""
    key = os.environ.get(variable, "")
    if key != key.strip():
        os.environ[variable] = key.strip()


def _unsendable_key(config: vf.BaseClientConfig) -> vf.ProviderError | None:
    """The HTTP libraries would log such a key as they refused it."""
    key = os.environ.get(config.api_key_var, "")
    if key.isascii() and key.isprintable():
        return None
    message = f"the key in {config.api_key_var} has a line break or another unusual character in it"
    return vf.ProviderError(message, status_code=401)


def _asks_for_max_completion_tokens(error: vf.ProviderError) -> bool:
    message = str(error).lower()
    unsupported = "unsupported" in message or "not supported" in message
    return error.status_code == 400 and unsupported and "max_completion_tokens" in message


def _retry_after(error: Exception) -> float:
    """Seconds, from the HTTP error behind verifiers' own."""
    response = getattr(error.__cause__, "response", None)
    asked = response.headers.get("Retry-After", "") if response is not None else ""
    if asked.replace(".", "", 1).isdecimal():
        return float(asked)
    try:
        return parsedate_to_datetime(asked).timestamp() - time.time()
    except (ValueError, OverflowError):
        return 0.0


def _drop_passwords(record: logging.LogRecord) -> bool:
    record.msg, record.args = without_password(record.getMessage()), None
    return True
