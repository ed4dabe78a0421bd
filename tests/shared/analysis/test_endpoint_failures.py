"""`certigym eval` against endpoints that fail as real ones do."""

import asyncio
import socket
import time
from base64 import b64encode

import pytest
from aiohttp import web

from certigym.analysis.endpoint import Completion, serving
from tests.shared.analysis.endpoints import (
    SHOOT,
    TOO_LONG,
    WRONG_PLAN,
    Quiz,
    completion,
    model,
    only_result,
    refusal,
    turn,
)

KEY = "sk-loopback-0123456789abcdef"


@pytest.mark.parametrize(
    ("failure", "outcome"),
    [((web.HTTPBadRequest, TOO_LONG), "cut_off"), ((web.HTTPInternalServerError,), "wrong")],
)
def test_an_error_on_a_repair_turn_does_not_drop_the_failures(certigym, failure, outcome):
    first_try = Quiz(4).solving({0})

    def reply(request):
        if turn(request) > 1:
            raise refusal(*failure)
        return first_try(request)

    with model(reply) as named:
        result = certigym("eval", SHOOT, "-n", 4, "--max-attempts", 3, *named, "--json")
    row = only_result(result)
    assert (result.code, row["solve_rate"], row["counts"][outcome]) == (0, 0.25, 3)
    assert "3 of 4 rollouts" in result.err


def test_a_prompt_that_is_too_long_is_unsolved(certigym):
    quiz = Quiz(4)

    def reply(request):
        if quiz.number(request):
            raise refusal(web.HTTPBadRequest, TOO_LONG)
        raise completion(quiz.solution(request), tokens=5)

    with model(reply) as named:
        result = certigym("eval", SHOOT, "-n", 4, *named, "--json", "--html", "r.html")
    row = only_result(result)
    assert (result.code, row["solve_rate"], row["violations"]) == (0, 0.25, {"cut_off": 3})
    assert row["solve_rate_by_budget"]["8"] == 0.25


@pytest.mark.parametrize(("errors", "code"), [(1, 0), (2, 1)])
def test_errors_leave_a_range_and_above_two_percent_fail(certigym, errors, code):
    quiz, asked = Quiz(2), []

    def reply(request):
        asked.append(request)
        if len(asked) <= errors:
            raise refusal(web.HTTPBadRequest, "flagged by a content filter")
        return quiz.solving({0})(request)

    with model(reply) as named:
        result = certigym("eval", SHOOT, "-n", 2, "-r", 25, *named, "--json")
    row = only_result(result)
    solved = row["counts"]["solved"]
    assert row["solve_bounds"] == [solved / 50, (solved + errors) / 50]
    assert result.code == code
    assert "flagged by a content filter" in result.err


def test_the_table_shows_the_range(certigym):
    quiz = Quiz(4)

    def reply(request):
        if quiz.number(request) > 1:
            raise refusal(web.HTTPBadRequest)
        return quiz.solving({0})(request)

    with model(reply) as named:
        out = certigym("eval", SHOOT, "-n", 4, *named).out
    assert "true rate lies in" in out
    assert "25%-75%" in out


def test_an_endpoint_that_is_down_is_no_score_and_is_not_tried_for_long(certigym, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        result = certigym("eval", SHOOT, "-n", 60, "-c", 2, "--model", "m", "--base-url", url)
    assert (result.code, result.out) == (1, "")
    assert f"being served at {url}?" in result.err
    [traces] = tmp_path.rglob("traces.jsonl")
    assert len(traces.read_text().splitlines()) < 20


def test_a_reply_that_is_no_completion_is_named_as_such(certigym):
    def reply(request):
        raise web.HTTPOk(text='{"detail": "warming up"}', content_type="application/json")

    with model(reply) as named:
        result = certigym("eval", SHOOT, "-n", 1, *named)
    assert result.code == 1
    assert "warming up" in result.err
    assert "being served" not in result.err


def test_odd_completions_are_graded(certigym):
    quiz = Quiz(6)

    def reply(request):
        right = quiz.solution(request)
        raise [
            completion(right, "eos"),
            completion(right, None),
            completion([{"type": "text", "text": right}]),
            completion(right, "abort"),
            completion(right, "error"),
            completion(None, reasoning_content=right),
        ][quiz.number(request)]

    with model(reply) as named:
        result = certigym("eval", SHOOT, "-n", 6, *named, "--json")
    counts = only_result(result)["counts"]
    assert [counts[name] for name in ("solved", "cut_off", "unreadable")] == [3, 2, 1]
    assert "1 of 6 rollouts had all their text in a reasoning field" in result.err


def test_a_hung_request_is_retried_and_then_errored(certigym):
    quiz, asked = Quiz(2), []

    async def respond(request):
        asked.append(quiz.number(request))
        if asked[-1] == 1 or asked.count(0) == 1:
            await asyncio.Event().wait()
        return Completion(quiz.solution(request))

    with serving(respond) as url:
        words = ["-m", "m", "--base-url", url, "--timeout", 0.7, "--json"]
        result = certigym("eval", SHOOT, "-n", 2, *words)
    counts = only_result(result)["counts"]
    assert (result.code, counts["solved"], counts["errored"]) == (1, 1, 1)
    assert "timed out" in result.err
    assert "--timeout" in result.err


def test_retry_after_is_waited_out(certigym):
    quiz, asked = Quiz(1), []

    def reply(request):
        asked.append(time.monotonic())
        if asked[-1] < asked[0] + 0.9:
            raise refusal(web.HTTPTooManyRequests, **{"Retry-After": "1"})
        return quiz.solution(request)

    with model(reply) as named:
        row = only_result(certigym("eval", SHOOT, "-n", 1, *named, "--json"))
    assert (row["solve_rate"], len(asked)) == (1, 2)


@pytest.mark.parametrize("known", ["max_tokens", "max_completion_tokens"])
def test_max_tokens_reaches_a_server_under_the_name_that_it_knows(certigym, known):
    limits = []

    def reply(request):
        if known != "max_tokens" and "max_tokens" in request:
            raise refusal(
                web.HTTPBadRequest,
                "Unsupported parameter: 'max_tokens' is not supported with this model. "
                "Use 'max_completion_tokens' instead.",
            )
        limits.append(request.get(known))
        return WRONG_PLAN

    with model(reply) as named:
        result = certigym("eval", SHOOT, "-n", 2, "--max-tokens", 9, *named)
    assert (result.code, limits) == (0, [9, 9])


@pytest.fixture
def authorisations(monkeypatch):
    """The Authorization header of each request that reaches the loopback model."""
    seen, read = [], web.Request.json

    async def recording(request, **options):
        if request.host in recording.hosts:
            seen.append(request.headers["Authorization"])
        return await read(request, **options)

    recording.hosts = set()
    monkeypatch.setattr(web.Request, "json", recording)
    return seen, recording.hosts


def everything_written(result, folder):
    files = [file.read_text() for file in folder.rglob("*") if file.is_file()]
    return "\n".join([result.out, result.err, *files])


@pytest.mark.parametrize("command", [["eval"], ["calibrate", "--max-difficulty", 0.25, "-r", 1]])
@pytest.mark.parametrize("secret", ["key", "key with CR", "key with space", "password"])
def test_no_secret_reaches_a_message_or_a_file(
    certigym, tmp_path, monkeypatch, caplog, authorisations, command, secret
):
    seen, hosts = authorisations
    endings = {"key": "", "key with CR": "\r", "key with space": " "}
    if secret in endings:
        monkeypatch.setenv("CERTIGYM_API_KEY", KEY + endings[secret])

    def reply(request):
        if len(seen) > 1:
            raise refusal(web.HTTPUnauthorized, f"Incorrect key: {seen[-1]}, that is, {KEY}")
        return f"The key {KEY} has no credit left."

    with model(reply) as (*named, url):
        hosts.add(url.split("/")[2])
        url = url.replace("://", f"://me:{KEY}@") if secret == "password" else url
        result = certigym(*command, SHOOT, "-n", 2, "-c", 1, *named, url, "--html", "r.html")
    basic = b64encode(f"me:{KEY}".encode()).decode()
    assert set(seen) == {f"Basic {basic}" if secret == "password" else f"Bearer {KEY}"}
    written = everything_written(result, tmp_path) + caplog.text
    assert "Incorrect key" in result.err
    assert KEY not in written
    assert basic not in written


@pytest.mark.parametrize(
    ("url", "key"),
    [
        (f"me:{KEY}@127.0.0.1:1/v1", ""),
        (f"http://me:{KEY}@127.0.0.1:port/v1", ""),
        (f"http://localhost:1/{KEY}@127.0.0.1:1/v1", ""),
        (f"http://127.0.0.1:1/v1?key={KEY}", ""),
        ("http://127.0.0.1:1/v1", f"{KEY}\n{KEY}"),
    ],
)
def test_a_refusal_does_not_quote_the_secret(certigym, tmp_path, monkeypatch, url, key):
    monkeypatch.setenv("CERTIGYM_API_KEY", key)
    result = certigym("eval", SHOOT, "-m", "m", "--base-url", url)
    assert result.code == 2
    assert KEY[:12] not in everything_written(result, tmp_path)
