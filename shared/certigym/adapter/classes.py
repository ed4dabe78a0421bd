"""The classes that verifiers' loader looks for in each package."""

import types
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, ClassVar

import verifiers.v1 as vf
from pydantic import ConfigDict

from certigym.adapter.env import HostShellConfig, PuzzleEnv, PuzzleEnvConfig
from certigym.adapter.harness import ChatHarness
from certigym.adapter.task import PuzzleData, PuzzleTask
from certigym.environment import Environment, make_with_options


class PuzzleTaskset(vf.Taskset[PuzzleTask, vf.TasksetConfig]):
    environment: ClassVar[Environment[Any]]
    endless: ClassVar[type["PuzzleTaskset"]]

    def __init__(self, config: vf.TasksetConfig) -> None:
        super().__init__(config)
        # The plain options travel to worker processes, which then need not import verifiers.
        options = self.environment.options
        self.options = options.parse({name: getattr(config, name) for name in options.model_fields})
        if self.options.is_endless():
            self.__class__ = self.endless  # prime-rl reads INFINITE from the class

    def load(self) -> Iterator[PuzzleTask]:
        mixed = self.environment.puzzle is None
        for task, options in self.environment.map(make_with_options, self.options):
            yield PuzzleTask(PuzzleData.of(task, options, mixed=mixed), self.config.task)


@cache
def classes_for(environment: Environment[Any]) -> Mapping[str, Any]:
    def define(name: str, *bases: Any, **members: Any) -> Any:
        members["__module__"] = environment.module
        return types.new_class(name, bases, exec_body=lambda body: body.update(members))

    config = define(
        "TasksetConfig",
        environment.options,
        HostShellConfig,
        vf.TasksetConfig,
        model_config=ConfigDict(defer_build=False),
    )
    generic: Any = vf.Taskset
    taskset = define("Taskset", PuzzleTaskset, generic[PuzzleTask, config], environment=environment)
    taskset.endless = define("EndlessTaskset", taskset, INFINITE=True)
    return {"Env": PuzzleEnv, "Harness": ChatHarness, "Taskset": taskset, "TasksetConfig": config}


def load_environment(environment: Environment[Any], options: Mapping[str, Any]) -> PuzzleEnv:
    taskset = classes_for(environment)["TasksetConfig"].parse({**options, "id": environment.name})
    return PuzzleEnv(PuzzleEnvConfig(taskset=taskset))
