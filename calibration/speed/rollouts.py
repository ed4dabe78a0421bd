"""Rollouts through `vf-eval`, the env server and verifiers' runner under load."""

import asyncio
import cProfile
import pstats
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import verifiers.v1 as vf
from verifiers.v1.serve import EnvClient, EnvServer
from verifiers.v1.utils.paths import CACHE_DIR

from calibration.speed.timing import DIFFICULTIES, SEED, at, command, figure
from certigym.analysis.endpoint import Completion, serving
from certigym.analysis.runs.model import Model
from certigym.analysis.runs.runner import RunOptions, Selection, play_run
from certigym.analysis.runs.traces import Rollout, read_rollouts
from certigym.analysis.tables import Table
from certigym.environment import installed
from certigym.tasks import registry

SHOOT = "shoot-scheduling"
TASKS = 4
OUR_ENTRY_POINTS = {("harness.py", "launch"), ("task.py", "score"), ("classes.py", "load")}


class Endpoint:
    def __init__(self, seconds: float = 0) -> None:
        self.seconds, self.in_flight, self.most_in_flight = seconds, 0, 0

    async def __call__(self, request: dict[str, Any]) -> Completion:
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        await asyncio.sleep(self.seconds)
        self.in_flight -= 1
        return Completion('Perhaps {"S1": "D1"} or \\boxed{1}')


def tables() -> Iterator[Table]:
    with tempfile.TemporaryDirectory() as name, serving(Endpoint()) as url:
        folder = Path(name)
        null = ["--env.agent.harness.id", "null", "-c", "4"]
        _vf_eval(url, folder, SHOOT, 1, *null)  # installs the harness's script
        theirs, ours = _marginal(url, folder, SHOOT, 10, *null), _marginal(url, folder, SHOOT, 500)
        yield Table(
            "CPU for a rollout through `vf-eval`",
            ["what", "measured", "target"],
            [
                ["verifiers' `null` harness, ms", figure(theirs), ""],
                ["our harness, ms", figure(ours), ""],
                ["ratio", f"{theirs / ours:.0f}x", "100x"],
                ["certigym's share of ours", f"{_our_share(url, folder):.0%}", "under 20%"],
            ],
            "A long run less a short one, child processes included and the endpoint not. The share "
            "is generation, the harness and scoring, under cProfile.",
        )
        yield Table(
            "CPU for a rollout by environment, ms",
            ["environment", "difficulty", "`vf-eval`", "env server"],
            [_row(url, folder, env, level) for env in registry.names() for level in DIFFICULTIES],
            "The env server's figure includes its client.",
            label_columns=2,
        )
        yield _under_load(folder)


def _row(url: str, folder: Path, env: str, difficulty: int) -> list[str]:
    words = [f"--env.taskset.{end}-difficulty={difficulty}" for end in ("min", "max")]
    costs = _marginal(url, folder, env, 120, *words), asyncio.run(_env_server(url, env, difficulty))
    return [env, str(difficulty), *map(figure, costs)]


def _vf_eval(url: str, folder: Path, env: str, rollouts: int, *words: str) -> float:
    name = f"run-{time.monotonic_ns()}"
    usage = command(
        *("vf-eval", env, "-m", "scripted", "--client.base-url", url, "--no-push", "--no-rich"),
        *("-n", TASKS, "-r", rollouts, "--env.taskset.seed", SEED),
        *("-o", folder, "--run.name", name, *words),
    )
    if any(rollout.error for rollout in read_rollouts(folder / name / "traces.jsonl")):
        raise RuntimeError(f"rollouts of {env} {words} errored")
    return usage.cpu


def _marginal(url: str, folder: Path, env: str, rollouts: int, *words: str) -> float:
    short, long = (_vf_eval(url, folder, env, count, *words) for count in (1, 1 + rollouts))
    return (long - short) / (rollouts * TASKS) * 1e3


def _play(url: str, folder: Path, count: int, concurrency: int) -> list[Rollout]:
    config = installed(SHOOT).configure({"num_examples": count, "seed": SEED})
    selection = Selection(SHOOT, installed(SHOOT), config)
    options = RunOptions(folder, concurrency=concurrency)
    return play_run("eval", [selection], Model("scripted", url), options).rollouts


def _our_share(url: str, folder: Path) -> float:
    _play(url, folder, 2, 2)
    with cProfile.Profile(time.thread_time) as profile:
        _play(url, folder, 500, 128)
    measured: Any = pstats.Stats(profile)
    ours = sum(
        cumulative
        for (file, _, function), (_, _, _, cumulative, _) in measured.stats.items()
        if Path(file).parent.name == "verifiers" and (Path(file).name, function) in OUR_ENTRY_POINTS
    )
    return float(ours / measured.total_tt)


async def _env_server(url: str, name: str, difficulty: int, rounds: int = 5) -> float:
    env = installed(name).load_environment(TASKS, **at(difficulty))
    tasks = [task.data.model_dump(mode="json") for task in env.taskset] * 8
    server = EnvServer(env.config, "tcp://127.0.0.1:0")
    running, client = asyncio.create_task(server.run()), EnvClient(server.address)
    endpoint = vf.EvalClientConfig(base_url=url, api_key_var=Model.api_key_var)
    spent = []
    for _ in range(1 + rounds):
        began = time.thread_time()
        runs = (client.run(endpoint, "scripted", vf.SamplingConfig(), task) for task in tasks)
        if not all(episode.ok for episode in await asyncio.gather(*runs)):
            raise RuntimeError(f"rollouts of {name} errored")
        spent.append(time.thread_time() - began)
    await client.close()
    running.cancel()
    await running
    return sum(spent[1:]) / (rounds * len(tasks)) * 1e3


def _under_load(folder: Path, count: int = 10_000, concurrency: int = 512) -> Table:
    def held() -> list[int]:
        folders = (Path("/proc/self/fd"), CACHE_DIR / "runtimes" / "subprocess")
        return [len(list(one.iterdir())) for one in folders]

    before, began, endpoint = held(), time.perf_counter(), Endpoint(2)
    with serving(endpoint) as url:
        rollouts = _play(url, folder, count, concurrency)
    descriptors, folders = (after - first for first, after in zip(before, held(), strict=True))
    return Table(
        f"{count:,} rollouts, {concurrency} at once, against an endpoint that takes 2 s",
        ["what", "measured"],
        [
            ["most in flight at the endpoint", str(endpoint.most_in_flight)],
            ["scored", f"{sum(not rollout.error for rollout in rollouts):,}"],
            ["descriptors left open", str(descriptors)],
            ["folders left behind", str(folders)],
            ["wall time, s", figure(time.perf_counter() - began)],
        ],
    )
