"""Real verifiers rollouts against scripted endpoints on loopback."""

import asyncio
import resource
from itertools import islice
from pathlib import Path

import pytest
import verifiers.v1 as vf
from aiohttp import web

import shoot_scheduling
from certigym.analysis.endpoint import Completion, serving
from certigym.trainers.verifiers import harness
from tests.support import (
    first_prompt,
    make_tasks,
    model_context,
    play,
    player,
    solutions_by_prompt,
)

SHOOT = "shoot-scheduling"
SOLUTIONS = solutions_by_prompt(make_tasks(SHOOT, 2))
WRONG = '{"S1": "D1", "S2": "D1", "S3": "D1"}'


def optimal(request):
    return SOLUTIONS[first_prompt(request)]


def in_turn(*replies):
    """One reply for each turn; None stands for the right answer."""
    return player(lambda request: replies[len(request["messages"]) // 2] or optimal(request))


def env_from(taskset=None, **config):
    taskset = {"id": SHOOT, "num_examples": 1, **(taskset or {})}
    return vf.load_environment(vf.resolve_env_config({"taskset": taskset, **config}))


def test_parts_and_metrics_appear_on_the_trace_by_name(environment, puzzle):
    tasks = make_tasks(puzzle.name, 2)
    solutions = solutions_by_prompt(tasks)
    respond = player(lambda request: solutions[first_prompt(request)])
    traces = play(environment.load_environment(2), respond)
    for task, trace in zip(tasks, traces, strict=True):
        assert (trace.ok, trace.reward, trace.metrics["solved"]) == (True, 1.0, 1.0)
        assert trace.rewards.keys() == puzzle.grade(task.instance, "").parts.keys()
        assert {trace.metrics[f"violations_{kind}"] for kind in puzzle.violation_kinds} == {0}
        assert trace.task.key == task.id
    assert all("tools" not in request for request in respond.requests)


def test_violations_are_counted_by_kind():
    [trace] = play(shoot_scheduling.load_environment(1), player(lambda _: '{"S1": "D99"}'))
    assert (trace.reward, trace.metrics["wrong"], trace.info["status"]) == (0, 1, "wrong")
    assert trace.metrics["violations_no_such_day"] == trace.metrics["violations_missing_scene"] == 1


@pytest.mark.parametrize("reason", ["length", "content_filter"])
def test_a_cut_off_reply_is_unpaid(reason):
    respond = player(lambda request: Completion(optimal(request), reason))
    [trace] = play(shoot_scheduling.load_environment(1), respond)
    assert (trace.ok, trace.reward, trace.metrics["cut_off"]) == (True, 0, 1)


def test_system_prompts_and_message_lists_reach_the_model():
    env = env_from({"system_prompt": "Be brief.", "max_attempts": 2})
    [task] = env.taskset
    turns = [vf.UserMessage(content="Hello"), vf.AssistantMessage(content="Hi")]
    task = task.with_data(prompt=[*turns, vf.UserMessage(content=task.data.prompt)])
    respond = player(lambda request: SOLUTIONS[request["messages"][-1]["content"]])
    [trace] = play(env, respond, [task])
    roles = [message["role"] for message in respond.requests[0]["messages"]]
    assert roles == ["system", "user", "assistant", "user"]
    assert trace.reward == 1


@pytest.mark.parametrize(("failure", "calls"), [(web.HTTPBadRequest, 1), (web.HTTPBadGateway, 3)])
def test_a_provider_error_is_an_error_and_not_a_score(failure, calls, monkeypatch):
    monkeypatch.setattr(harness, "FIRST_RETRY_SECONDS", 0)

    def fail(request):
        raise failure(text="out of order")

    respond = player(fail)
    [trace] = play(shoot_scheduling.load_environment(1), respond)
    assert (trace.ok, trace.rewards, trace.last_error.type) == (False, {}, "ProviderError")
    assert "out of order" in trace.last_error.message
    assert len(respond.requests) == calls


def test_a_passing_provider_error_is_retried(monkeypatch):
    monkeypatch.setattr(harness, "FIRST_RETRY_SECONDS", 0)

    def busy_once(request):
        if len(respond.requests) == 1:
            raise web.HTTPTooManyRequests
        return optimal(request)

    respond = player(busy_once)
    [trace] = play(shoot_scheduling.load_environment(1), respond)
    assert (trace.ok, trace.reward, trace.num_turns) == (True, 1, 1)


def test_no_connection_cap_holds_rollouts_back():
    together = asyncio.Barrier(150)

    async def when_all_have_asked(request):
        await asyncio.wait_for(together.wait(), 120)
        return Completion(optimal(request))

    env = shoot_scheduling.load_environment(1)
    traces = play(env, when_all_have_asked, list(env.taskset) * together.parties)
    assert [trace.reward for trace in traces] == [1] * together.parties
    assert not harness._by_loop


def test_a_cancelled_rollout_frees_its_connection():
    async def never(request):
        asked.append(request)
        await asyncio.Event().wait()

    async def cancel(base_url):
        async with env.serving():
            rollout = asyncio.create_task(env.run_episode(task, model_context(base_url)))
            while not asked:
                await asyncio.sleep(0.01)
            rollout.cancel()
            with pytest.raises(asyncio.CancelledError):
                await rollout

    asked, env = [], shoot_scheduling.load_environment(1)
    [task] = env.taskset
    with serving(never) as base_url:
        asyncio.run(cancel(base_url))
    assert not harness._by_loop


@pytest.mark.parametrize("reward", ["shaped", "binary"])
def test_repair_turns_give_the_violations_and_cost_a_tenth_each(reward):
    env = shoot_scheduling.load_environment(1, max_attempts=4, reward=reward)
    respond = in_turn(WRONG, "no idea", None)
    [trace] = play(env, respond)
    assert (trace.reward, trace.metrics["attempts"]) == (pytest.approx(0.81), 3)
    feedback = [m["content"] for m in respond.requests[-1]["messages"] if m["role"] == "user"][1:]
    assert "on D1" in feedback[0]
    assert "could not be read" in feedback[1]

    trace.rewards = {}
    [task] = env.taskset
    asyncio.run(task.score(trace))
    assert trace.reward == pytest.approx(0.81)


def test_repair_stops_at_a_right_answer_or_at_the_limit():
    env = shoot_scheduling.load_environment(1, max_attempts=2)
    assert [(t.reward, t.num_turns) for t in play(env, in_turn(None))] == [(1, 1)]
    assert [(t.reward, t.num_turns) for t in play(env, in_turn(WRONG, WRONG, None))] == [(0, 2)]


def test_a_turn_limit_does_not_make_a_whole_reply_cut_off():
    [trace] = play(env_from({"max_attempts": 3}, agent={"max_turns": 1}), in_turn(WRONG, None))
    assert (trace.info["status"], trace.metrics["attempts"]) == ("wrong", 1)


@pytest.mark.parametrize("runtime", [{}, {"runtime": {"type": "subprocess"}}])
def test_a_shell_on_the_host_is_refused(runtime):
    with pytest.raises(ValueError, match="allow_host_shell"):
        env_from(agent={"harness": {"id": "bash"}, **runtime})


def test_a_shell_is_allowed_in_a_container_or_on_request():
    bash = {"harness": {"id": "bash"}}
    for env in (
        env_from(agent={**bash, "runtime": {"type": "docker"}}),
        env_from({"allow_host_shell": True}, agent=bash),
        env_from(agent=bash, allow_host_shell=True),
    ):
        assert env.config.agent.harness.id == "bash"


def test_an_endless_taskset_says_so_on_its_class():
    endless = shoot_scheduling.load_environment(-1).taskset
    assert type(endless).INFINITE
    assert not type(shoot_scheduling.load_environment(num_tasks=2).taskset).INFINITE
    assert len({task.key for task in islice(endless, 300)}) == 300
    assert len(list(endless.take(3))) == 3


def test_the_default_options_survive_a_saved_config(environment):
    config = environment.load_environment().config
    assert vf.resolve_env_config(config.model_dump(mode="json")).taskset == config.taskset


def test_verifiers_own_retries_still_work():
    def fail_once(request):
        if len(respond.requests) == 1:
            raise web.HTTPBadRequest
        return optimal(request)

    respond = player(fail_once)
    [trace] = play(env_from(agent={"retries": {"max_retries": 1}}), respond)
    assert (trace.ok, trace.reward, len(trace.errors)) == (True, 1, 1)


def test_a_run_leaves_no_folder_and_outgrows_a_low_limit_on_open_files():
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    env = shoot_scheduling.load_environment(1)
    resource.setrlimit(resource.RLIMIT_NOFILE, (128, limits[1]))
    try:
        traces = play(env, player(optimal), list(env.taskset) * 64)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert [trace.reward for trace in traces] == [1] * 64
    assert not any(Path(trace.agent.runtime.id).exists() for trace in traces)
