"""verifiers' own env server and commands."""

import asyncio
import json
import subprocess
import sys
from pathlib import Path

import pytest
from verifiers.v1.serve import EnvClient, EnvServer

import certigym_mix
from certigym.analysis.endpoint import serving
from certigym.analysis.results import read_rollouts
from tests.support import first_prompt, make_tasks, model_context, player, solutions_by_prompt


def run_tool(name, *words):
    tool = Path(sys.executable).with_name(name)
    subprocess.run([tool, *map(str, words), "--no-rich"], check=True, capture_output=True)


def right_on_the_second_try(tasks):
    solutions = solutions_by_prompt(tasks)
    return player(lambda r: solutions[first_prompt(r)] if len(r["messages"]) > 1 else "hmm")


def test_the_env_server_grades_from_task_data_alone():
    options = {"reward": "binary", "max_attempts": 2}
    env = certigym_mix.load_environment(4, **options)
    tasks = list(env.taskset)

    async def through_the_server(base_url):
        # A server with other options shows that the task itself carries its rules.
        server = EnvServer(certigym_mix.load_environment(1).config, "tcp://127.0.0.1:0")
        running, client = asyncio.create_task(server.run()), EnvClient(server.address)
        context = model_context(base_url)
        try:
            return [
                await client.run(
                    context.client, context.model, context.sampling, task.data.model_dump()
                )
                for task in tasks
            ]
        finally:
            await client.close()
            running.cancel()
            await running

    with serving(right_on_the_second_try(make_tasks("certigym-mix", 4, **options))) as base_url:
        episodes = asyncio.run(through_the_server(base_url))
    for task, episode in zip(tasks, episodes, strict=True):
        [trace] = episode.traces
        assert (episode.task.key, episode.task.hash) == (task.key, task.hash)
        expected = 0 if task.data.env == "spatio-temporal" else 0.9
        assert trace.rewards["binary"].value == trace.reward == pytest.approx(expected)
        assert trace.metrics[f"{task.data.env}/reward"] == pytest.approx(expected)


def test_vf_eval_resumes_and_vf_replay_agrees(tmp_path):
    respond = right_on_the_second_try(make_tasks("shoot-scheduling", 3, split="eval"))
    traces = tmp_path / "run" / "traces.jsonl"
    with serving(respond) as base_url:
        run_tool(
            *("vf-eval", "shoot-scheduling", "-m", "scripted", "-n", 3, "--no-push"),
            *("--client.base-url", base_url, "-o", tmp_path, "--run.name", "run"),
            *("--env.taskset.split", "eval", "--env.taskset.max-attempts", 2),
        )
        traces.write_text("".join(traces.read_text().splitlines(keepends=True)[:2]))
        config = tmp_path / "run/configs/resolved/eval.json"
        run_tool("vf-eval", "@", config, "--resume", "--no-push", "--client.base-url", base_url)
    assert len(respond.requests) == 2 * (3 + 1)
    run_tool("vf-replay", tmp_path / "run", "-o", tmp_path / "replay")
    for file in (traces, tmp_path / "replay" / "traces.jsonl"):
        assert [rollout.reward for rollout in read_rollouts(file)] == [0.9] * 3


def test_vf_validate_runs_the_cross_check(tmp_path):
    rows = [json.loads(task.instance) for task in make_tasks("shoot-scheduling", 3)]
    rows[1]["solution"] = dict.fromkeys(rows[1]["solution"], 1)
    (tmp_path / "tasks.jsonl").write_text("\n".join(map(json.dumps, rows)))
    run_tool(
        *("vf-validate", "shoot-scheduling", "--runtime.type", "subprocess", "-o", tmp_path),
        *("--run.name", "run", "--taskset.source", tmp_path / "tasks.jsonl"),
    )
    outcomes = json.loads((tmp_path / "run" / "summary.json").read_text())["outcomes"]
    assert (outcomes["valid"], outcomes["invalid"]) == (2, 1)
