"""Scripted models for the smallest shoot, and endpoints that fail as real ones do."""

import json

import verifiers.v1 as vf
from aiohttp import web

from certigym.trainers.verifiers import transcript
from tests.support import first_prompt, make_tasks, play, player, solutions_by_prompt

SHOOT = "shoot-scheduling"
SOLUTIONS = solutions_by_prompt(make_tasks(SHOOT, 1))
[RIGHT] = SOLUTIONS.values()
WRONG = json.dumps(dict.fromkeys(json.loads(RIGHT[RIGHT.index("{") : RIGHT.rindex("}") + 1]), "D1"))


def optimal(request):
    return SOLUTIONS[first_prompt(request)]


def in_order(*answers):
    """One answer for each request, the last for ever. An HTTP response is made by a function."""

    def answer(request):
        chosen = answers[min(len(respond.requests), len(answers)) - 1]
        if callable(chosen):
            raise chosen()
        return chosen

    respond = player(answer)
    return respond


def refusal(kind, text="out of order", **headers):
    return lambda: kind(text=text, headers=headers)


def raw(body):
    return lambda: web.HTTPOk(text=json.dumps(body), content_type="application/json")


def env_from(taskset=None, **config):
    taskset = {"id": SHOOT, "num_examples": 1, **(taskset or {})}
    return vf.load_environment(vf.resolve_env_config({"taskset": taskset, **config}))


def rollout(respond, taskset=None, **config):
    """One trace. If it was scored, a reader of the saved JSON must find the same episode."""
    [trace] = play(env_from(taskset, **config), respond)
    if trace.ok:
        saved = json.loads(trace.model_dump_json(exclude_none=True, serialize_as_any=True))
        episode = transcript.replay(saved["task"]["data"], transcript.replies(saved))
        assert (episode.grade.status, episode.replies) == (
            trace.info["status"],
            trace.info["replies"],
        )
    return trace
