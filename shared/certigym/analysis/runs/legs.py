"""Rollouts through verifiers, saved as `vf-eval` saves them. Nothing is uploaded."""

import asyncio
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import verifiers.v1 as vf
from verifiers.v1.cli.eval import resume
from verifiers.v1.cli.output import CONFIG_DIR, RESOLVED_DIR
from verifiers.v1.configs.cli.eval import EvalConfig
from verifiers.v1.episode import EvalRunInfo

from certigym.analysis.monitor import Monitor
from certigym.analysis.runs.model import Model
from certigym.analysis.runs.traces import TRACES_FILE, last_error, task_of
from certigym.analysis.runs.trouble import befalls_every_task
from certigym.tasks.config import Config
from certigym.tasks.saving import save
from certigym.tasks.supply import Supply
from certigym.tasks.task import Task
from certigym.trainers.verifiers.secrets import without_password

MAX_HOPELESS_ROLLOUTS = 16
"""After this many in a row find the endpoint gone, no more are started."""

WireTask = vf.Task[Any, Any, Any]


@dataclass(frozen=True)
class Taskset:
    """Tasks as verifiers holds them, made once for all their players."""

    name: str
    env: vf.Env[Any]
    env_config: dict[str, Any]
    tasks: Sequence[WireTask]

    @classmethod
    def make(
        cls, label: str, environment: Supply, config: Config, timeout: float, monitor: Monitor
    ) -> Self:
        env_config = {
            "taskset": {"id": environment.name, **config.given()},
            "agent": {"harness": {"request_timeout": timeout}},
        }
        env = vf.load_environment(vf.resolve_env_config(env_config))
        tasks = monitor.tracked(env.taskset, f"{label} tasks", config.tasks.count())
        return cls(environment.name, env, env_config, list(tasks))

    @property
    def hashes(self) -> list[str]:
        return [task.hash for task in self.tasks]

    def plain_tasks(self) -> Iterator[Task]:
        return (task_of(task.data.model_dump(exclude_none=True)) for task in self.tasks)


@dataclass
class Leg:
    """One player on one set of tasks. Its folder is one that `vf-replay` reads."""

    taskset: Taskset
    model: Model
    folder: Path
    rollouts: int
    owed: list[WireTask] = field(default_factory=list)
    """The task of each rollout that is still to play."""

    @property
    def traces(self) -> Path:
        return self.folder / TRACES_FILE

    @property
    def planned(self) -> int:
        return len(self.taskset.tasks) * self.rollouts

    @cached_property
    def context(self) -> vf.ModelContext:
        model = self.model
        client = vf.EvalClientConfig(base_url=model.base_url, api_key_var=model.api_key_var)
        return vf.ModelContext(model.name, client, vf.SamplingConfig.model_validate(model.sampling))

    def prepare(self, concurrency: int) -> list[WireTask]:
        """Save the config, keep the scored rollouts that the folder has, and find what is owed."""
        config = EvalConfig.model_validate(
            {
                "env": self.taskset.env_config,
                "model": self.model.name,
                "client": self.context.client,
                "sampling": self.context.sampling,
                "num_rollouts": self.rollouts,
                "max_concurrent": concurrency,
                "output_dir": self.folder.parent,
                "run": {"name": self.folder.name},
                "push": False,
                "rich": None,
            }
        )
        text = without_password(json.dumps(config.model_dump(mode="json"), indent=2))
        save(self.folder / CONFIG_DIR / RESOLVED_DIR / "eval.json", text.encode())
        missing = resume.load(self.folder, list(self.taskset.tasks), self.rollouts)
        self.owed = [task for task, _, count in missing for _ in range(count)]
        return self.owed

    def save(self, episode: vf.Episode[Any, Any, Any]) -> None:
        episode.record_run(EvalRunInfo(id=self.folder.parent.name, name=self.folder.name))
        line = episode.model_dump_json(exclude_none=True)
        with self.traces.open("ab") as traces:
            traces.write(f"{line}\n".encode())


async def play_legs(
    legs: Sequence[Leg], concurrency: int, on_progress: Callable[[int], object]
) -> None:
    """Play what the legs owe from one queue, so that none waits for another's slowest rollout."""
    queue = ((leg, task) for leg in legs for task in leg.owed)
    # A task carries all that scoring needs, so one env serves every leg of its environment.
    envs = {leg.taskset.name: leg.taskset.env for leg in legs if leg.owed}
    done = hopeless = 0

    async def work() -> None:
        nonlocal done, hopeless
        while hopeless < MAX_HOPELESS_ROLLOUTS and (taken := next(queue, None)):
            leg, task = taken
            episode = await envs[leg.taskset.name].run_episode(task, leg.context)
            leg.save(episode)
            gone = not episode.ok and befalls_every_task(last_error(episode.model_dump()))
            if hopeless < MAX_HOPELESS_ROLLOUTS:
                hopeless = hopeless + 1 if gone else 0
            done += 1
            on_progress(done)

    for leg in legs:
        leg.model.bypass_proxy_for_loopback()
    on_progress(0)
    async with AsyncExitStack() as serving:
        for env in envs.values():
            await serving.enter_async_context(env.serving())
        try:
            async with asyncio.TaskGroup() as workers:
                for _ in range(min(concurrency, sum(len(leg.owed) for leg in legs))):
                    workers.create_task(work())
        except ExceptionGroup as failures:  # such as a full disk, which every worker meets
            raise failures.exceptions[0] from None
