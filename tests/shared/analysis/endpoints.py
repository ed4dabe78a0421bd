"""Replies and failures as real endpoints give them, and a model that the CLI can be pointed at."""

import json
from contextlib import contextmanager
from pathlib import Path

from aiohttp import web

from certigym.analysis.endpoint import serving
from tests.support import first_prompt, make_tasks, player, prompt_of, solutions_by_prompt

SHOOT = "shoot-scheduling"
OWN_SHOOT = {
    "env": SHOOT,
    "days": 3,
    "scenes": [{"id": name, "set": "loft"} for name in "ABC"],
    "precedence": [["A", "B"]],
}
WRONG_PLAN = '{"S1": "D1"}'
TOO_LONG = "This model's maximum context length is 4096 tokens. However, you requested 5000 tokens."


class Quiz:
    """The first eval tasks of an environment, so that an endpoint can know what it is asked."""

    def __init__(self, count, env=SHOOT, **options):
        self.tasks = make_tasks(env, count, split="eval", **options)
        self._prompts = [prompt_of(task) for task in self.tasks]
        self._solutions = solutions_by_prompt(self.tasks)

    def number(self, request):
        return self._prompts.index(first_prompt(request))

    def solution(self, request):
        return self._solutions[first_prompt(request)]

    def solving(self, numbers):
        return lambda asked: self.solution(asked) if self.number(asked) in numbers else WRONG_PLAN


@contextmanager
def model(reply):
    """The flags that name a model whose replies are `reply(request)`."""
    with serving(player(reply)) as url:
        yield "-m", "m", "--base-url", url


def refusal(kind, message="failed", **headers):
    body = json.dumps({"error": {"message": message}})
    return kind(text=body, content_type="application/json", headers=headers)


def completion(content, finish_reason="stop", tokens=None, **message):
    """To raise from a reply: a body that `Completion` cannot express."""
    message = {"role": "assistant", "content": content, **message}
    body = {"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}]}
    if tokens:
        body["usage"] = {"prompt_tokens": 1, "completion_tokens": tokens, "total_tokens": 1}
    return web.HTTPOk(text=json.dumps(body), content_type="application/json")


def turn(request):
    return 1 + sum(message["role"] == "assistant" for message in request["messages"])


def only_result(result):
    [row] = json.loads(result.out)["results"]
    return row


def folder_of(result):
    return Path(json.loads(result.out)["traces"])
