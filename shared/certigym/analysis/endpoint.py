"""An OpenAI-compatible endpoint on loopback, so that scripted players take a model's path."""

import asyncio
import json
import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from aiohttp import web

MAX_REQUEST_BYTES = 2**28
BACKLOG = 4096


class Completion(NamedTuple):
    text: str
    finish_reason: str = "stop"


Responder = Callable[[dict[str, Any]], Awaitable[Completion]]
"""Answers the body of a chat request."""


@contextmanager
def serving(respond: Responder) -> Iterator[str]:
    """Serve `respond` from a thread; yields the base URL."""

    async def complete(request: web.Request) -> web.Response:
        body = await request.json()
        return _response(body, await respond(body))

    async def start() -> None:
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0, backlog=BACKLOG).start()

    app = web.Application(client_max_size=MAX_REQUEST_BYTES)
    app.router.add_post("/v1/chat/completions", complete)
    runner = web.AppRunner(app, access_log=None, handler_cancellation=True)
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        asyncio.run_coroutine_threadsafe(start(), loop).result()
        yield f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
    finally:
        asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


def _response(request: dict[str, Any], completion: Completion) -> web.Response:
    streamed = request.get("stream")
    choice = {
        "index": 0,
        "delta" if streamed else "message": {"role": "assistant", "content": completion.text},
        "finish_reason": completion.finish_reason,
    }
    body = {
        "id": "scripted",
        "object": "chat.completion.chunk" if streamed else "chat.completion",
        "created": 0,
        "model": request["model"],
        "choices": [choice],
    }
    if streamed:
        events = f"data: {json.dumps(body)}\n\ndata: [DONE]\n\n"
        return web.Response(text=events, content_type="text/event-stream")
    return web.json_response(body)
