import pytest
from aiohttp import web

import spatio_temporal
from certigym.analysis.endpoint import serving
from tests.support import first_prompt, make_tasks, play, player, solutions_by_prompt

SOLUTIONS = solutions_by_prompt(make_tasks("spatio-temporal", 1))


def judged(judge):
    with serving(judge) as base_url:
        env = spatio_temporal.load_environment(1, judge_model="mock", judge_base_url=base_url)
        [trace] = play(env, player(lambda request: SOLUTIONS[first_prompt(request)]))
    return trace


@pytest.mark.parametrize(("verdict", "score"), [("yes", 1), ("no", 0)])
def test_the_judge_is_a_second_opinion_of_weight_zero(verdict, score):
    judge = player(lambda _: verdict)
    trace = judged(judge)
    assert (trace.reward, trace.rewards["judge"].score) == (1, score)
    assert trace.metrics["judge_failed"] == 0
    assert judge.requests[0]["model"] == "mock"


def test_the_judge_is_told_that_other_lost_moves_may_be_right():
    judge = player(lambda _: "yes")
    with serving(judge) as base_url:
        options = {"judge_model": "mock", "judge_base_url": base_url}
        env = spatio_temporal.load_environment(1, question_kinds=["lost_moves"], **options)
        play(env, player(lambda _: r"\boxed{N}"))
    assert "Any moves that lead to exactly the end shown" in str(judge.requests[0])


def refuse(request):
    raise web.HTTPInternalServerError


@pytest.mark.parametrize("reply", [refuse, lambda _: "perhaps"])
def test_a_judge_that_fails_never_costs_the_rollout(reply):
    trace = judged(player(reply))
    assert (trace.ok, trace.reward, trace.metrics["judge_failed"]) == (True, 1, 1)


def test_a_key_in_the_reply_of_the_judge_is_hidden(monkeypatch):
    monkeypatch.setenv("CERTIGYM_API_KEY", key := "sk-0123456789abcdef")
    kept = judged(player(lambda _: f"Bad key {key}")).model_dump_json()
    assert "Bad key [hidden]" in kept
    assert key not in kept


def test_no_secret_of_the_judge_reaches_a_trace(monkeypatch):
    def echo(request):
        raise web.HTTPUnauthorized(text="wrong key sk-0123456789")

    monkeypatch.setenv("CERTIGYM_API_KEY", "sk-0123456789")
    assert "wrong key [hidden]" in judged(player(echo)).info["judge_error"]
    with pytest.raises(ValueError, match="judge_base_url: a password"):
        spatio_temporal.load_environment(1, judge_base_url="http://me:secret@127.0.0.1/v1")
