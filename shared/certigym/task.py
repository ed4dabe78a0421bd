"""A finished task, and the recipe for one."""

from dataclasses import dataclass
from typing import Any, Protocol

from typing_extensions import TypedDict

from certigym.options import Options
from certigym.puzzle import AnyPuzzle


class Message(TypedDict):
    role: str
    content: str


@dataclass(frozen=True, slots=True)
class Task:
    id: str
    env: str
    difficulty: float | None
    """None for a stored task that states none."""
    prompt: list[Message]
    instance: str

    def columns(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__slots__}


class Job(Protocol):
    """A task not yet made: cheap to order and to send to another process."""

    @property
    def puzzle(self) -> AnyPuzzle: ...

    @property
    def index(self) -> int:
        """The `seed_offset` at which these options give this task first."""

    @property
    def options(self) -> Options: ...

    @property
    def difficulty(self) -> float | None: ...

    @property
    def origin(self) -> str:
        """Where the task comes from, in words."""

    def make(self) -> Task: ...
