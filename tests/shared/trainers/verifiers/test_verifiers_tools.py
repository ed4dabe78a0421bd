"""verifiers' own env server, training client and commands."""

import asyncio
import json
import subprocess
import sys
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from statistics import fmean

import pytest
from aiohttp import web
from verifiers.v1.serve import EnvClient
from verifiers.v1.utils.trace_store import write_episode

import certigym_mix
from certigym.analysis.endpoint import Completion, serving
from certigym.tasks import registry
from certigym.tasks.adaptive.outcomes import OutcomeReader, entry_folder, entry_of
from tests.shared.trainers.verifiers import training_client
from tests.support import first_prompt, make_tasks, model_context, player, solutions_by_prompt

SERVER = """
import asyncio, certigym_mix
from verifiers.v1.serve import EnvServer

# A server with other options shows that each task carries its own rules.
server = EnvServer(certigym_mix.load_environment(1).config, "tcp://127.0.0.1:0")
print(server.address, flush=True)
asyncio.run(server.run())
"""
ENTRIES = [
    {"env": "shoot-scheduling", "name": "repairs", "max_attempts": 2},
    {"env": "shoot-scheduling", "name": "moves", "max_turns": 5},
]


def run_tool(name, *words):
    tool = Path(sys.executable).with_name(name)
    done = subprocess.run([tool, *map(str, words), "--no-rich"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def saved_traces(folder):
    lines = (folder / "traces.jsonl").read_text().splitlines()
    return {trace["id"]: trace for line in lines for trace in json.loads(line)["traces"]}


def reward_of(trace):
    return sum(reward["score"] * reward["weight"] for reward in trace["rewards"].values())


@contextmanager
def env_server():
    with subprocess.Popen([sys.executable, "-c", SERVER], stdout=subprocess.PIPE) as server:
        try:
            yield server.stdout.readline().decode().strip()
        finally:
            server.terminate()


def through(address, tasks, respond):
    async def run(context):
        client, asked = EnvClient(address), (context.client, context.model, context.sampling)
        try:
            wire = [task.data.model_dump(mode="json") for task in tasks]
            return await asyncio.gather(*(client.run(*asked, task_data=data) for data in wire))
        finally:
            await client.close()

    with serving(respond) as base_url:
        return asyncio.run(run(model_context(base_url)))


def right_after_a_blank(tasks):
    """An unreadable reply, and then the solution: whole, or in two moves."""
    scripts = {}
    for task in tasks:
        puzzle = registry.puzzle(task.data.env)
        answer = puzzle.solve(task.data.instance).reply
        in_moves = "max_turns" in task.data.play_options
        rest = (
            puzzle.moves.split(puzzle.parse(task.data.instance), answer, 2)
            if in_moves
            else [answer]
        )
        scripts[task.data.prompt] = ["hmm", *rest]
    return player(lambda request: scripts[first_prompt(request)][len(request["messages"]) // 2])


def test_an_env_server_in_another_process_feeds_adaptive_and_vf_replay_agrees(tmp_path):
    def recorded():
        readers = [OutcomeReader(entry_folder(levels, entry["name"]), {}) for entry in ENTRIES]
        return [[outcome.solved for outcome in reader.read_new()] for reader in readers]

    def fail(request):
        raise web.HTTPBadRequest

    levels, run = tmp_path / "levels", tmp_path / "run"
    options = {"envs": ENTRIES, "adaptive": levels, "min_difficulty": 0, "max_difficulty": 1}
    env = certigym_mix.load_environment(reward="binary", workers=1, **options)
    assert type(env.taskset).INFINITE
    stream = iter(env.taskset)
    tasks = list(islice(stream, 16))
    with env_server() as address:
        solved = through(address, tasks, right_after_a_blank(tasks))
        harder = list(islice(stream, 4))
        cut_off = through(address, harder, player(lambda _: Completion("{", "length")))
        errored = through(address, harder, player(fail))

    for task, episode in zip(tasks, solved, strict=True):
        [trace], entry = episode.traces, entry_of(task.key)
        assert (episode.task.key, episode.task.hash) == (task.key, task.hash)
        paid = (trace.reward, trace.metrics["attempts"], trace.metrics["turns"])
        assert paid == {"repairs": (0.9, 2, 2), "moves": (1, 1, 3)}[entry]
        assert trace.rewards["binary"].value == trace.metrics["shoot-scheduling/reward"] == paid[0]
        assert trace.metrics["level"] == trace.metrics[f"{entry}/level"] == task.data.difficulty
    assert fmean(t.data.difficulty for t in harder) > fmean(t.data.difficulty for t in tasks) + 0.2
    assert not any(episode.ok for episode in errored)
    assert recorded() == [[True] * 8 + [False] * 2] * 2

    (run / "configs/resolved").mkdir(parents=True)
    (run / "configs/resolved/eval.json").write_text(f'{{"env": {env.config.model_dump_json()}}}')
    for episode in (*solved, *cut_off):
        write_episode(run, episode)
    run_tool("vf-replay", run, "-o", tmp_path / "replay")
    before, after = (
        {name: (t["rewards"], t["metrics"], t["info"]) for name, t in saved_traces(folder).items()}
        for folder in (run, tmp_path / "replay")
    )
    assert after == before
    assert recorded() == [[True] * 8 + [False] * 2] * 2


def test_vf_eval_takes_our_options_and_resumes(tmp_path):
    solutions = solutions_by_prompt(make_tasks("shoot-scheduling", 3, split="eval"))
    respond = player(lambda r: solutions[first_prompt(r)] if len(r["messages"]) > 2 else "hmm")
    traces = tmp_path / "run" / "traces.jsonl"
    with serving(respond) as base_url:
        run_tool(
            *("vf-eval", "shoot-scheduling", "-m", "scripted", "-n", 3, "--no-push"),
            *("--client.base-url", base_url, "-o", tmp_path, "--run.name", "run"),
            *("--env.taskset.split", "eval", "--env.taskset.max-attempts", 2),
            *("--env.taskset.system-prompt", "Be brief, {please}."),
            *("--env.taskset.task.rewards.binary.weight", 1),
            *("--env.agent.harness.request-timeout", 500),
        )
        traces.write_text("".join(traces.read_text().splitlines(keepends=True)[:2]))
        config = tmp_path / "run/configs/resolved/eval.json"
        run_tool("vf-eval", "@", config, "--resume", "--no-push", "--client.base-url", base_url)
    assert len(respond.requests) == 2 * (3 + 1)
    assert {request["messages"][0]["content"] for request in respond.requests} == {
        "Be brief, {please}."
    }
    saved = saved_traces(tmp_path / "run").values()
    assert [reward_of(trace) for trace in saved] == [pytest.approx(2 * 0.9)] * 3
    assert {trace["agent"]["config"]["harness"]["request_timeout"] for trace in saved} == {500}


def test_the_training_client(monkeypatch, tmp_path):
    for name, value in training_client.VARIABLES.items():
        monkeypatch.setenv(name, value)
    asyncio.run(training_client.check(str(tmp_path)))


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
