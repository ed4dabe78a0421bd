"""A tool-less harness that calls the interception endpoint from inside the process."""

import asyncio
import random
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import aiohttp
import verifiers.v1 as vf
from pydantic import Field
from verifiers.v1.dialects.chat import message_to_wire
from verifiers.v1.errors import MODEL_TRANSPORT_ERROR_EXIT_CODE
from verifiers.v1.interception.server import RETRY_COUNT_HEADER

from certigym.trainers.verifiers import REQUEST_TIMEOUT
from certigym.trainers.verifiers.transcript import is_too_long

# The same policy as the OpenAI SDK behind verifiers' own harnesses.
RETRIES = 2
FIRST_RETRY_SECONDS = 0.5
TRANSIENT_STATUSES = frozenset({408, 409, 429, *range(500, 600)})

# A trace's stop conditions.
TOO_LONG = "too_long"
LATER_TURN_FAILED = "later_turn_failed"


@dataclass
class _Connections:
    session: aiohttp.ClientSession
    users: int = 0


_by_loop: dict[asyncio.AbstractEventLoop, _Connections] = {}


@asynccontextmanager
async def shared_session() -> AsyncIterator[aiohttp.ClientSession]:
    """This event loop's connections, closed when their last user leaves.

    verifiers builds a harness for every episode, so the harness itself cannot hold them.
    """
    loop = asyncio.get_running_loop()
    if loop not in _by_loop:
        # The run limits concurrency and time; aiohttp's defaults are 100 requests and 5 minutes.
        _by_loop[loop] = _Connections(
            aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0),
                timeout=aiohttp.ClientTimeout(total=None),
                cookie_jar=aiohttp.DummyCookieJar(),
            )
        )
    connections = _by_loop[loop]
    connections.users += 1
    try:
        yield connections.session
    finally:
        connections.users -= 1
        if not connections.users:
            del _by_loop[loop]
            await connections.session.close()


class ChatHarnessConfig(vf.HarnessConfig):
    request_timeout: float = Field(default=REQUEST_TIMEOUT, gt=0, allow_inf_nan=False)
    """Seconds that one request to the model may take. It is tried three times, and then errors."""


class ChatHarness(vf.Harness[ChatHarnessConfig]):
    APPENDS_SYSTEM_PROMPT = True
    SUPPORTS_RESUME = True
    EXECUTES_CODE = False
    NEEDS_CONTAINER = False

    async def launch(
        self,
        ctx: vf.ModelContext,
        trace: vf.Trace[Any, Any, Any],
        runtime: vf.Runtime,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: vf.TaskData,
    ) -> vf.ProgramResult:
        body = {"model": ctx.model, "messages": self._messages(data)}
        failure = await _complete(f"{endpoint}/chat/completions", secret, body)
        if failure is None or trace.stop_condition:
            return vf.ProgramResult(0, "", "")
        # As errors, these would drop only the rollouts that were going badly, and inflate scores.
        if failure.is_too_long or trace.num_turns:
            trace.stop(TOO_LONG if failure.is_too_long else LATER_TURN_FAILED)
            trace.info["last_error"] = failure.message
            return vf.ProgramResult(0, "", "")
        # On a failed exit, verifiers records the provider's own error on the trace.
        exit_code = MODEL_TRANSPORT_ERROR_EXIT_CODE if failure.status is None else 1
        return vf.ProgramResult(exit_code, "", failure.message)

    def _messages(self, data: vf.TaskData) -> list[dict[str, Any]]:
        system, prompt = self.resolve_prompt(data)
        opening = [{"role": "system", "content": system}] if system else []
        if isinstance(prompt, str):
            return [*opening, {"role": "user", "content": prompt}]
        return [*opening, *map(message_to_wire, prompt or [])]


class _Failure(NamedTuple):
    status: int | None
    """None if the interception server could not be reached."""
    message: str

    @property
    def is_too_long(self) -> bool:
        return is_too_long(self.status, self.message)

    @property
    def may_pass(self) -> bool:
        return self.status is None or (self.status in TRANSIENT_STATUSES and not self.is_too_long)


async def _complete(url: str, secret: str, body: dict[str, Any]) -> _Failure | None:
    """Have one turn sampled. verifiers puts the reply on the trace."""
    failure = await _post(url, secret, body, retry=0)
    for retry in range(1, RETRIES + 1):
        if failure is None or not failure.may_pass:
            break
        await asyncio.sleep(FIRST_RETRY_SECONDS * 2**retry * random.uniform(0.3, 0.5))
        failure = await _post(url, secret, body, retry)
    return failure


async def _post(url: str, secret: str, body: dict[str, Any], retry: int) -> _Failure | None:
    # The count lets the server replay a finished turn instead of sampling it again.
    headers = {"Authorization": f"Bearer {secret}", RETRY_COUNT_HEADER: str(retry)}
    try:
        async with (
            shared_session() as session,
            session.post(url, json=body, headers=headers) as got,
        ):
            if got.ok:
                await got.read()  # or the connection could not be used again
                return None
            return _Failure(got.status, (await got.json())["error"]["message"])
    except aiohttp.ClientError as error:
        return _Failure(None, f"{type(error).__name__}: {error}")
