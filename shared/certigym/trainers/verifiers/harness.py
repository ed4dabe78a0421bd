"""A tool-less harness that calls the interception endpoint from inside the process."""

import asyncio
import random
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import aiohttp
import verifiers.v1 as vf
from verifiers.v1.dialects.chat import message_to_wire
from verifiers.v1.errors import MODEL_TRANSPORT_ERROR_EXIT_CODE
from verifiers.v1.interception.server import RETRY_COUNT_HEADER

# The same policy as the OpenAI SDK behind verifiers' own harnesses.
RETRIES = 2
FIRST_RETRY_SECONDS = 0.5
TRANSIENT_STATUSES = frozenset({408, 409, 429, *range(500, 600)})

INTERRUPTED = "interrupted"
"""In a trace's info: the server ended the last reply for a reason that verifiers does not keep."""
_INTERRUPTION = re.compile(rb'"finish_reason": ?"(?:content_filter|abort|error)"')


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


class ChatHarness(vf.Harness[vf.HarnessConfig]):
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
        async with shared_session() as session:
            for retry in range(RETRIES + 1):
                if retry:
                    await asyncio.sleep(FIRST_RETRY_SECONDS * 2**retry * random.uniform(0.3, 0.5))
                # The count lets the server replay a finished turn instead of sampling it again.
                headers = {"Authorization": f"Bearer {secret}", RETRY_COUNT_HEADER: str(retry)}
                try:
                    async with session.post(
                        f"{endpoint}/chat/completions", json=body, headers=headers
                    ) as response:
                        reply = await response.read()
                except aiohttp.ClientError as error:
                    result = vf.ProgramResult(MODEL_TRANSPORT_ERROR_EXIT_CODE, "", repr(error))
                    continue
                if response.ok:
                    trace.info[INTERRUPTED] = bool(_INTERRUPTION.search(reply))
                    return vf.ProgramResult(0, "", "")
                # On a failed exit, verifiers records the provider's own error on the trace.
                result = vf.ProgramResult(1, "", reply.decode(errors="replace"))
                if response.status not in TRANSIENT_STATUSES:
                    break
        return result

    def _messages(self, data: vf.TaskData) -> list[dict[str, Any]]:
        system, prompt = self.resolve_prompt(data)
        opening = [{"role": "system", "content": system}] if system else []
        if isinstance(prompt, str):
            return [*opening, {"role": "user", "content": prompt}]
        return [*opening, *map(message_to_wire, prompt or [])]
