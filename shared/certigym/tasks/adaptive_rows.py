"""What `load_adaptive` returns."""

import os
import threading
from collections.abc import Generator, Iterator
from typing import Any

from certigym.errors import BadInput
from certigym.tasks import registry
from certigym.tasks.adaptive import outcomes
from certigym.tasks.adaptive.jobs import open_teachers
from certigym.tasks.config import Config
from certigym.tasks.generation import GeneratedJob
from certigym.tasks.task import Task
from certigym.text import brief


class Adaptive(Iterator[dict[str, Any]]):
    """An endless iterator of rows, whose difficulty follows the outcomes in a folder.

    A copy in another process, pickled or forked, yields fresh tasks at the same level.
    """

    def __init__(self, env: str, config: Config) -> None:
        self._supply, self._config = registry.environment(env), config
        self.folder = str(config.tasks.adaptive)
        self._entries = {entry.name: entry for entry in self._supply.entries(config)}
        self._teachers = open_teachers(self.folder, list(self._entries.values()))
        self._streams: dict[int, Generator[Task, None, None]] = {}
        self._locks: dict[int, threading.Lock] = {}
        self._reading_levels = threading.Lock()

    def __reduce__(self) -> tuple[type, tuple[str, Config]]:
        return Adaptive, (self._supply.name, self._config)

    def __next__(self) -> dict[str, Any]:
        process = os.getpid()
        with self._locks.setdefault(process, threading.Lock()):
            if process not in self._streams:
                self._streams[process] = self._supply.tasks(self._config)
            try:
                return next(self._streams[process]).row()
            except BaseException:
                self.close()  # a generator that has raised is finished, and this stream is endless
                raise

    def record(self, task_id: str, solved: bool) -> None:
        """Add one rollout's outcome. One that was cut off is unsolved; leave an error out."""
        outcomes.record(self.folder, task_id, solved)

    def levels(self) -> dict[str, float]:
        """By entry name, the difficulty at which the model now solves about half."""
        with self._reading_levels:
            return {name: teacher.level() for name, teacher in self._teachers.items()}

    def task(self, task_id: str) -> dict[str, Any]:
        """Make again the row of any task that a stream with these options has given."""
        named = outcomes.parse_id(task_id)
        if entry := self._entries.get(named.entry):
            task = GeneratedJob(entry, named.number, named.difficulty).make()
            if task.id == task_id:
                return task.row()
        raise BadInput(f"{brief(task_id, 120)} was made with other options or another version")

    def close(self) -> None:
        """End the worker processes, if any. The next row starts them again."""
        if stream := self._streams.pop(os.getpid(), None):
            stream.close()
