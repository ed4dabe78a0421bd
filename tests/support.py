"""Helpers that several test modules share."""

import asyncio
import json
import re
from pathlib import Path

from certigym.analysis.endpoint import Completion, serving
from certigym.tasks import dispatch
from certigym.testing.samples import make_tasks as make_tasks

ROOT = Path(__file__).parent.parent


def prompt_of(task):
    return task.prompt[-1]["content"]


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(path)


def player(reply):
    """An endpoint's player from a function of the request; `.requests` records what it was sent."""

    async def respond(request):
        respond.requests.append(request)
        answer = reply(request)
        return answer if isinstance(answer, Completion) else Completion(answer)

    respond.requests = []
    return respond


def solutions_by_prompt(tasks):
    return {prompt_of(task): dispatch.solve(task.instance).reply for task in tasks}


def first_prompt(request):
    return next(m["content"] for m in request["messages"] if m["role"] == "user")


def model_context(base_url):
    import verifiers.v1 as vf

    client = vf.EvalClientConfig(base_url=base_url, api_key_var="CERTIGYM_API_KEY")
    return vf.ModelContext(client=client, model="scripted", sampling=vf.SamplingConfig())


def play(env, respond, tasks=None):
    """The trace of one real rollout of each task."""

    async def run(base_url):
        context = model_context(base_url)
        async with env.serving():
            chosen = env.taskset if tasks is None else tasks
            return await asyncio.gather(*(env.run_episode(task, context) for task in chosen))

    with serving(respond) as base_url:
        return [episode.traces[-1] for episode in asyncio.run(run(base_url))]


def code_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
