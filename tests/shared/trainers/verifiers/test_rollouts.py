"""Real verifiers rollouts against scripted endpoints on loopback."""

import asyncio
import resource
from pathlib import Path

import pytest
import verifiers.v1 as vf
from aiohttp import web
from pydantic import ValidationError

import shoot_scheduling
import spatio_temporal
from certigym.analysis.endpoint import Completion, serving
from certigym.tasks import dispatch, registry
from certigym.trainers.verifiers import harness, transcript
from tests.shared.trainers.verifiers.scripted import (
    RIGHT,
    SOLUTIONS,
    WRONG,
    env_from,
    in_order,
    optimal,
    refusal,
    rollout,
)
from tests.support import make_tasks, model_context, play, player, prompt_of


@pytest.mark.parametrize("reward", ["shaped", "binary"])
def test_repair_turns_give_the_violations_and_cost_a_tenth_each(reward):
    respond = in_order(WRONG, "no idea", RIGHT)
    trace = rollout(respond, {"max_attempts": 4, "reward": reward})
    assert (trace.reward, trace.metrics["attempts"]) == (pytest.approx(0.81), 3)
    feedback = [m["content"] for m in respond.requests[-1]["messages"] if m["role"] == "user"][1:]
    assert "on D1" in feedback[0]
    assert "could not be read" in feedback[1]


def test_repair_stops_at_a_right_answer_or_at_the_limit():
    for replies, expected in [([RIGHT], (1, 1, 1)), ([WRONG, WRONG, RIGHT], (0, 2, 0))]:
        trace = rollout(in_order(*replies), {"max_attempts": 2})
        assert (trace.reward, trace.num_turns, trace.metrics["first_try_solved"]) == expected


def test_a_right_answer_that_was_cut_off_stays_cut_off_when_the_episode_is_replayed():
    trace = rollout(in_order(Completion(RIGHT, "length"), RIGHT), {"max_attempts": 2})
    assert (trace.reward, trace.metrics["cut_off"], trace.info["cut_off_replies"]) == (0.9, 0, [0])


def test_a_turn_limit_does_not_make_a_whole_reply_cut_off():
    trace = rollout(in_order(WRONG, RIGHT), {"max_attempts": 3}, agent={"max_turns": 1})
    assert (trace.info["status"], trace.metrics["attempts"]) == ("wrong", 1)


@pytest.mark.parametrize("name", [puzzle.name for puzzle in registry.puzzles() if puzzle.moves])
def test_each_move_gets_the_feedback_of_the_episode(name):
    [task] = make_tasks(name, 1, max_turns=6)
    episode = dispatch.play(task.instance, **task.scoring)
    moves = episode.moves.split(episode.instance, dispatch.solve(task.instance).reply, 3)
    respond = in_order(*moves)
    trace = rollout(respond, {"id": name, "max_turns": 6})
    told = [request["messages"][-1]["content"] for request in respond.requests]
    assert [*told, None] == [prompt_of(task), *(episode.step(move).feedback for move in moves)]
    assert (trace.reward, trace.metrics["turns"], trace.metrics["attempts"]) == (1, len(moves), 1)


@pytest.mark.parametrize(("message", "cut_off"), [("over the context length", 1), ("no", 0)])
def test_moves_that_end_early_are_graded_as_they_stand(message, cut_off):
    respond = in_order('{"S1": "D1"}', refusal(web.HTTPBadRequest, message))
    trace = rollout(respond, {"max_turns": 6})
    assert (trace.ok, trace.reward, trace.metrics["cut_off"]) == (True, 0, cut_off)
    assert trace.info["violations"]["unfinished"] == 1


def test_verifiers_own_retries_still_work():
    respond = in_order(refusal(web.HTTPBadRequest), RIGHT)
    trace = rollout(respond, agent={"retries": {"max_retries": 1}})
    assert (trace.ok, trace.reward, len(trace.errors)) == (True, 1, 1)


def test_tool_calls_are_not_replies():
    def sampled(text):
        return {"sampled": True, "message": {"content": text}}

    given = {"message": {"content": "a prompt, a tool's result or feedback"}}
    nodes = [given, sampled("ls"), given, sampled("one"), given, sampled("ls"), given, sampled("2")]
    trace = {"nodes": nodes, "calls": [], "info": {transcript.CONTINUED_NODES: [3]}}
    assert transcript.replies(trace) == [("one", False), ("2", False)]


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
    sent = transcript.prompt_messages(task.data.model_dump(exclude_none=True))
    assert sent == respond.requests[0]["messages"]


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


def test_an_option_that_the_puzzle_refuses_is_an_error_of_the_config():
    with pytest.raises(ValidationError, match="max_turns: must be 1"):
        spatio_temporal.TasksetConfig(id="spatio-temporal", max_turns=2)
