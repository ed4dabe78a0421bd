"""The classes that verifiers' loader looks for in each package."""

import types
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, ClassVar

import verifiers.v1 as vf
from pydantic import ConfigDict

from certigym.tasks.config import Config
from certigym.tasks.supply import Supply
from certigym.tasks.task import Job, Task, make_task
from certigym.trainers.verifiers.env import HostShellConfig, PuzzleEnv, PuzzleEnvConfig
from certigym.trainers.verifiers.harness import ChatHarness
from certigym.trainers.verifiers.task import PuzzleData, PuzzleTask


class PuzzleTaskset(vf.Taskset[PuzzleTask, vf.TasksetConfig]):
    environment: ClassVar[Supply]
    endless: ClassVar[type["PuzzleTaskset"]]

    def __init__(self, config: vf.TasksetConfig) -> None:
        super().__init__(config.model_copy(update={"system_prompt": None}))
        self.config = config
        # The plain options travel to worker processes, which then need not import verifiers.
        names = set(self.environment.groups.fields())
        given = config.model_dump(include=names, exclude_defaults=True)
        self.options = self.environment.configure(given)
        if self.options.tasks.is_endless():
            self.__class__ = self.endless  # prime-rl reads INFINITE from the class

    def load(self) -> Iterator[PuzzleTask]:
        mixed = self.environment.puzzle is None
        for task, config in self.environment.map(_make_with_config, self.options):
            yield PuzzleTask(PuzzleData.of(task, config, mixed=mixed), self.config.task)


def _make_with_config(job: Job) -> tuple[Task, Config]:
    return make_task(job), job.config


@cache
def classes_for(environment: Supply) -> Mapping[str, Any]:
    def define(name: str, *bases: Any, **members: Any) -> Any:
        members["__module__"] = environment.module
        return types.new_class(name, bases, exec_body=lambda body: body.update(members))

    config = define(
        "TasksetConfig",
        *[group for group in environment.groups if group.model_fields],
        HostShellConfig,
        vf.TasksetConfig,
        model_config=ConfigDict(defer_build=False),
    )
    generic: Any = vf.Taskset
    taskset = define("Taskset", PuzzleTaskset, generic[PuzzleTask, config], environment=environment)
    taskset.endless = define("EndlessTaskset", taskset, INFINITE=True)
    return {"Env": PuzzleEnv, "Harness": ChatHarness, "Taskset": taskset, "TasksetConfig": config}


def load_environment(environment: Supply, options: Mapping[str, Any]) -> PuzzleEnv:
    taskset = classes_for(environment)["TasksetConfig"].parse({**options, "id": environment.name})
    return PuzzleEnv(PuzzleEnvConfig(taskset=taskset))
