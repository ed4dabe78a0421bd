"""The classes that verifiers' loader looks for in each package."""

import types
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from typing import Any, ClassVar, Self, cast

import verifiers.v1 as vf
from pydantic import ConfigDict, model_validator

from certigym.tasks import registry
from certigym.tasks.config import Config
from certigym.tasks.supply import Supply
from certigym.tasks.task import Task, make_with_config
from certigym.trainers.verifiers.env import HostShellConfig, PuzzleEnv, PuzzleEnvConfig
from certigym.trainers.verifiers.harness import ChatHarness
from certigym.trainers.verifiers.task import PuzzleData, PuzzleTask, reward_methods


class PuzzleTaskset(vf.Taskset[PuzzleTask, vf.TasksetConfig]):
    environment: ClassVar[Supply]
    TaskClass: ClassVar[type[PuzzleTask]]
    Endless: ClassVar[type["PuzzleTaskset"]]

    def __init_subclass__(cls) -> None:
        """prime-rl reads `INFINITE` from the class, so each class gets an endless twin."""
        super().__init_subclass__()
        if not cls.INFINITE:
            members = {"INFINITE": True, "__qualname__": f"{cls.__qualname__}.Endless"}
            cls.Endless = _define(f"Endless{cls.__name__}", cls.__module__, cls, **members)

    def __new__(cls, config: vf.TasksetConfig | None = None) -> Self:
        """Copying and unpickling give no config, and keep the class."""
        endless = config is not None and _options_in(config, cls.environment).tasks.is_endless()
        return cast(Self, object.__new__(cls.Endless if endless else cls))

    def __init__(self, config: vf.TasksetConfig) -> None:
        # verifiers would read `system_prompt` as a file. Ours is text, which the tasks carry.
        super().__init__(config.model_copy(update={"system_prompt": None}))
        self.config = config
        self.options = _options_in(config, self.environment)
        self.TaskClass.require_known_rewards(config.task)

    def load(self) -> Iterator[PuzzleTask]:
        if self.INFINITE:
            for make in self.environment.map_on_demand(make_with_config, self.options):
                yield self.TaskClass.deferred(partial(self._data_from, make), self.config.task)
        else:
            for made in self.environment.map(make_with_config, self.options):
                yield self.TaskClass(self._data(*made), self.config.task)

    def _data(self, task: Task, config: Config) -> PuzzleData:
        return PuzzleData.of(task, config, mixed=self.environment.puzzle is None)

    def _data_from(self, make: Callable[[], tuple[Task, Config]]) -> PuzzleData:
        return self._data(*make())


def _options_in(config: vf.TasksetConfig, environment: Supply) -> Config:
    """Plain options travel to worker processes, which then need not import verifiers."""
    names = set(environment.groups.fields())
    # A saved config names every default, and must give the same tasks as the run did.
    return environment.configure(config.model_dump(include=names, exclude_defaults=True))


@cache
def classes_for(environment: Supply) -> Mapping[str, Any]:
    def refuse_early(config: vf.TasksetConfig) -> vf.TasksetConfig:
        """verifiers shows a config's error as a message, and any later one as a traceback."""
        _options_in(config, environment)
        return config

    module = environment.module
    groups = [group for group in environment.groups if group.model_fields]
    config = _define(
        "TasksetConfig",
        module,
        *groups,
        HostShellConfig,
        vf.TasksetConfig,
        model_config=ConfigDict(defer_build=False),
        refuse_early=model_validator(mode="after")(refuse_early),
    )
    puzzles = [environment.puzzle] if environment.puzzle else registry.puzzles()
    methods = reward_methods(part for puzzle in puzzles for part in puzzle.rubric.parts)
    task = _define("PuzzleTask", module, PuzzleTask, __qualname__="Taskset.TaskClass", **methods)
    generic: Any = vf.Taskset
    bases = (PuzzleTaskset, generic[task, config])
    taskset = _define("Taskset", module, *bases, environment=environment, TaskClass=task)
    return {"Env": PuzzleEnv, "Harness": ChatHarness, "Taskset": taskset, "TasksetConfig": config}


def load_environment(environment: Supply, options: Mapping[str, Any]) -> PuzzleEnv:
    taskset = classes_for(environment)["TasksetConfig"].parse({**options, "id": environment.name})
    return PuzzleEnv(PuzzleEnvConfig(taskset=taskset))


def _define(name: str, module: str, *bases: Any, **members: Any) -> Any:
    """A class that belongs to an environment's module, where pickle will look for it."""
    members["__module__"] = module
    return types.new_class(name, bases, exec_body=lambda body: body.update(members))
