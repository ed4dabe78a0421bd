"""Rollouts against endpoints that refuse, stall, leak or answer oddly."""

import asyncio
import base64
import json
import logging
import re
import time
from email.utils import formatdate
from urllib.parse import quote

import pytest
import verifiers.v1 as vf
from aiohttp import web

from certigym.analysis.endpoint import Completion, serving
from certigym.trainers.verifiers import secrets, transcript
from tests.shared.trainers.verifiers.scripted import (
    RIGHT,
    WRONG,
    env_from,
    in_order,
    raw,
    refusal,
    rollout,
)
from tests.support import model_context, play, player

TOO_LONG = refusal(web.HTTPBadRequest, "This model's maximum context length is 512 tokens.")
KEY = "sk-live/0123456789+abcdefghijklmnopqrstuvwxyz-0123456789-ABCDEFGHIJKLMNOPQRSTUVWXYZ"


def choice(message, finish_reason="stop", **fields):
    return raw({"choices": [{"message": message, "finish_reason": finish_reason}], **fields})


@pytest.mark.parametrize("reason", ["length", "content_filter", "abort", "error", "repetition"])
def test_a_reply_that_did_not_reach_its_own_end_is_cut_off(reason):
    trace = rollout(in_order(Completion(RIGHT, reason)))
    assert (trace.ok, trace.reward, trace.metrics["cut_off"]) == (True, 0, 1)
    assert trace.info.get("interrupted_by", "length") == reason


@pytest.mark.parametrize("reason", ["eos", "STOP", None])
def test_other_names_for_a_whole_reply_are_graded(reason):
    assert rollout(in_order(choice({"content": RIGHT}, reason))).reward == 1


@pytest.mark.parametrize(
    ("usage", "length"),
    [
        ({}, None),
        ("none", None),
        ({"prompt_tokens": 5, "completion_tokens": None}, None),
        ({"completion_tokens": 7, "prompt_tokens_details": 0}, 7),
        ({"completion_tokens": 7, "cost": {"total_cost": 0.01}}, 7),
        ({"prompt_tokens": 5, "total_tokens": 12}, 7),
        ({"prompt_tokens": 5, "completion_tokens": 2, "total_tokens": 12}, 7),
    ],
)
def test_odd_fields_beside_a_reply_give_no_second_try(usage, length):
    message = {"content": WRONG, "annotations": [{"type": "file"}]}
    trace = rollout(in_order(choice(message, usage=usage, system_fingerprint=3), RIGHT))
    [call] = trace.calls
    assert (trace.info["status"], call.usage and call.usage.completion_tokens) == ("wrong", length)


def test_content_in_parts_is_graded_without_its_reasoning():
    def parts(reasoning, *texts):
        thinking = {"type": "thinking", "thinking": [{"type": "text", "text": reasoning}]}
        return choice({"content": [thinking, *({"type": "text", "text": t} for t in texts)]})

    assert rollout(in_order(parts(WRONG, RIGHT[:9], RIGHT[9:]))).reward == 1
    trace = rollout(in_order(parts(RIGHT)))
    assert (trace.reward, trace.metrics["reasoning_only"]) == (0, 1)


@pytest.mark.parametrize(("reason", "flagged"), [("stop", 1), ("length", 0)])
def test_an_answer_in_the_reasoning_field_is_unpaid_and_flagged(reason, flagged):
    trace = rollout(in_order(choice({"content": None, "reasoning": RIGHT}, reason)))
    assert (trace.ok, trace.reward, trace.metrics["reasoning_only"]) == (True, 0, flagged)


@pytest.mark.parametrize(
    ("answer", "cause", "requests"),
    [
        (refusal(web.HTTPBadRequest), "400: out of order", 1),
        (refusal(web.HTTPBadGateway), "502: out of order", 3),
        (raw({"error": {"message": "no credit"}}), "sent no completion: .*no credit", 3),
        (choice({"content": 7}), "malformed completion: choices.0.message.content", 3),
        (choice({"content": "a \ud83d b"}), "half of a character", 1),
        (choice({"content": "a \ude00 b"}), "half of a character", 1),
        (refusal(web.HTTPTooManyRequests, **{"Retry-After": "86400"}), "again in 86400 s", 1),
    ],
)
def test_an_error_on_the_first_turn_is_no_score_and_names_its_cause(answer, cause, requests):
    respond = in_order(answer)
    trace = rollout(respond)
    assert (trace.ok, trace.rewards, trace.last_error.type) == (False, {}, "ProviderError")
    assert re.search(cause, trace.last_error.message)
    assert len(respond.requests) == requests


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_waited_for(as_date):
    asked = []

    def busy_once(request):
        asked.append(time.time())
        if len(asked) > 1:
            return RIGHT
        asked[0] = int(asked[0]) + 1 if as_date else asked[0] + 0.3
        wait = formatdate(asked[0], usegmt=True) if as_date else "0.3"
        raise web.HTTPTooManyRequests(headers={"Retry-After": wait})

    trace = rollout(player(busy_once))
    assert (trace.reward, trace.num_turns) == (1, 1)
    assert asked[1] >= asked[0] - 0.01


def hanging(times):
    async def respond(request):
        respond.asked += 1
        if respond.asked <= times:
            await asyncio.Event().wait()
        return Completion(RIGHT)

    respond.asked = 0
    return respond


def test_a_hung_request_is_tried_again_and_then_errors():
    trace = rollout(hanging(3), agent={"harness": {"request_timeout": 0.05}})
    assert (trace.ok, trace.last_error.status_code, len(trace.calls)) == (False, 504, 3)
    assert "within 0.05 s" in trace.last_error.message
    assert rollout(hanging(1), agent={"harness": {"request_timeout": 1}}).reward == 1


def test_a_rollout_that_runs_out_of_time_is_cut_off():
    trace = rollout(hanging(1), agent={"timeout": {"rollout": 0.05}})
    assert (trace.ok, trace.reward, trace.metrics["cut_off"]) == (True, 0, 1)


@pytest.mark.parametrize("before", [[], [WRONG]])
def test_a_transcript_that_is_too_long_is_cut_off(before):
    respond = in_order(*before, TOO_LONG)
    trace = rollout(respond, {"max_attempts": 3})
    assert (trace.ok, trace.reward, trace.stop_condition) == (True, 0, "too_long")
    assert (trace.metrics["cut_off"], trace.info["cut_off_replies"]) == (1, [len(before)])
    assert len(respond.requests) == len(before) + 1


@pytest.mark.parametrize(
    ("status", "message", "expected"),
    [
        (400, '{"code": "context_length_exceeded"}', True),
        (400, "The decoder prompt (length 900) is longer than the maximum model length", True),
        (400, "the request exceeds the available context size, try increasing it", True),
        (400, "Input length (900 tokens) exceeds the maximum allowed length (512 tokens)", True),
        (400, "prompt is too long: 900 tokens > 512 maximum", True),
        (400, "max_tokens must be at least 1, got -388.", True),
        (422, "`inputs` tokens + `max_new_tokens` must be <= 512", True),
        (400, "Your request exceeded model token limit: 512", True),
        (400, "Range of input length should be [1, 512]", True),
        (400, "The prompt length (900) should not exceed max_num_tokens (512)", True),
        (400, "too many tokens: total number of tokens in the prompt cannot exceed 512", True),
        (400, "Input tokens exceed the configured limit of 512 tokens", True),
        (413, "Payload Too Large", True),
        (413, "Request Entity Too Large", True),
        (413, "Request too large for model m on tokens per minute", False),
        (429, "Slow down, or reduce the length of the messages", False),
        (504, "context deadline exceeded", False),
        (400, "temperature must be at most 2", False),
    ],
)
def test_which_errors_are_about_length(status, message, expected):
    assert transcript.is_too_long(status, message) is expected


@pytest.mark.parametrize("failure", [web.HTTPBadRequest, web.HTTPBadGateway])
def test_after_an_error_on_a_later_turn_the_last_answer_is_graded(failure):
    trace = rollout(in_order(WRONG, refusal(failure)), {"max_attempts": 3})
    assert (trace.ok, trace.info["status"], trace.metrics["attempts"]) == (True, "wrong", 1)
    assert (trace.metrics["later_turn_failed"], trace.metrics["cut_off"]) == (1, 0)
    assert "out of order" in trace.info["last_error"]


def test_an_endpoint_that_refuses_max_tokens_gets_max_completion_tokens():
    def reasoning_model(request):
        if "max_tokens" in request:
            raise web.HTTPBadRequest(
                text="Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
            )
        return RIGHT

    env, respond = env_from(agent={"sampling": {"max_tokens": 99}}), player(reasoning_model)
    assert [trace.reward for _ in range(2) for trace in play(env, respond)] == [1, 1]
    assert respond.requests[-1]["max_completion_tokens"] == 99


def all_that_is_kept(respond, caplog, credentials="", **taskset):
    """An episode, and its saved form together with every log message."""

    async def run(url):
        async with env.serving():
            return await env.run_episode(next(iter(env.taskset)), model_context(url))

    env = env_from(taskset)
    with caplog.at_level(logging.DEBUG), serving(respond) as url:
        episode = asyncio.run(run(url.replace("://", f"://{credentials}")))
    return episode, episode.model_dump_json(serialize_as_any=True) + caplog.text


@pytest.mark.parametrize("ending", ["\r", " "])
def test_a_key_with_white_space_after_it_works(ending, monkeypatch, caplog):
    monkeypatch.setenv("CERTIGYM_API_KEY", KEY + ending)
    episode, kept = all_that_is_kept(in_order(RIGHT), caplog)
    assert episode.traces[0].reward == 1
    assert KEY[:18] not in kept


@pytest.mark.parametrize(
    ("key", "answers"),
    [
        (KEY, [refusal(web.HTTPUnauthorized, f"Incorrect key: {KEY}")]),
        (KEY, [WRONG, refusal(web.HTTPUnauthorized, json.dumps(KEY).replace("/", r"\/"))]),
        (KEY, [raw({"error": KEY})]),
        (KEY, [choice({"content": {"key": KEY}})]),
        (f"{KEY}\nsecond line", [RIGHT]),
    ],
    ids=["401", "later turn", "200", "malformed", "unsendable"],
)
def test_no_key_reaches_a_trace_or_a_log(key, answers, monkeypatch, caplog):
    monkeypatch.setenv("CERTIGYM_API_KEY", key)
    episode, kept = all_that_is_kept(in_order(*answers), caplog, max_attempts=2)
    assert episode.traces[0].calls[-1].error
    assert KEY[8:18] not in kept
    assert KEY[-10:] not in kept


def test_a_key_that_comes_back_as_the_reply_is_hidden(monkeypatch, caplog):
    monkeypatch.setenv("CERTIGYM_API_KEY", KEY)
    echo = choice({"content": f"Bad key {KEY}", "reasoning": KEY}, KEY)
    _, kept = all_that_is_kept(in_order(echo), caplog)
    assert "Bad key [hidden]" in kept
    assert KEY[8:18] not in kept


@pytest.mark.parametrize(
    "echo",
    [
        choice({"content": json.dumps({"error": KEY}).replace("/", r"\/")}),
        choice({"content": f"Bad request ?key={quote(KEY, safe='')}"}),
        choice({"content": WRONG}, usage={"completion_tokens": 1, "cost": KEY}),
    ],
    ids=["escaped", "URL-encoded", "beside the reply"],
)
def test_a_key_is_hidden_in_any_spelling_and_field_of_a_completion(echo, monkeypatch, caplog):
    monkeypatch.setenv("CERTIGYM_API_KEY", KEY)
    episode, kept = all_that_is_kept(in_order(echo), caplog)
    assert episode.ok
    assert KEY[-20:] not in kept


def test_no_url_password_reaches_a_trace_or_a_log(caplog):
    basic = base64.b64encode(b"me:open@sesame").decode()
    echo = refusal(web.HTTPUnauthorized, f"open@sesame is wrong, in Basic {basic}")
    episode, kept = all_that_is_kept(in_order(echo), caplog, "me:open%40sesame@")
    assert "[hidden] is wrong" in episode.traces[0].last_error.message
    assert "sesame" not in kept
    assert basic not in kept
    assert isinstance(episode.traces[0].agent.config.client, vf.EvalClientConfig)


def test_a_placeholder_key_leaves_other_words_alone():
    assert secrets.hide("key x: maximum context", ["x", ""]) == "key [hidden]: maximum context"


@pytest.mark.parametrize(
    ("url", "public"),
    [
        ("http://me:p@ss@127.0.0.1:8000/v1", "http://127.0.0.1:8000/v1"),
        ("http://me:ab/c#d@127.0.0.1/v1", "http://127.0.0.1/v1"),
        ("http://me:pass@127.0.0.1/@org/v1", "http://127.0.0.1/@org/v1"),
        ("http://127.0.0.1:8000/@org/v1", "http://127.0.0.1:8000/@org/v1"),
    ],
)
def test_a_url_loses_its_password_and_nothing_else(url, public):
    assert secrets.without_password(url) == public
