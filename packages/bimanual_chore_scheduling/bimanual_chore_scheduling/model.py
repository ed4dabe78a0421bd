"""A robot's chores: tasks, the stations they hold and the order they keep."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from typing import Annotated, Final, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from certigym.puzzle.instance import Instance, Name, require_distinct
from certigym.text import listing

NAME: Final = "bimanual-chore-scheduling"
MAX_TASKS = 1000
MAX_STATIONS = 200
MAX_UNITS = 10_000
MAX_MINUTES = 100_000
MAX_LINKS = 20_000
"""Of precedences, and of stations held, summed over the tasks."""
MAX_TIME = 10**9
DEFAULT_DECAY = 5.0

Label = Literal["left", "right", "both", "none"]
ARMS = ("left", "right")
ARMS_OF: Mapping[Label, tuple[str, ...]] = {
    "left": ("left",),
    "right": ("right",),
    "both": ARMS,
    "none": (),
}

Schedule = dict[str, tuple[Label, int]]
"""Each task's label and start."""

Minutes = Annotated[int, Field(ge=1, le=MAX_MINUTES)]
Units = Annotated[int, Field(ge=1, le=MAX_UNITS)]


@dataclass(slots=True)
class Chore:
    id: Name
    minutes: dict[Label, Minutes]
    """How long it takes under each label that it may take."""
    stations: dict[Name, Units] = field(default_factory=dict)
    """The units it holds while it runs."""
    after: tuple[Name, ...] = ()
    """The tasks that must end before it starts."""

    def arms(self) -> int:
        """How many arms it occupies, which is the same under each of its labels."""
        return len(ARMS_OF[next(iter(self.minutes))])


class Chores(Instance):
    # Without this, a `Chore` built in Python would be taken unchecked.
    model_config = ConfigDict(revalidate_instances="always")

    env: Literal["bimanual-chore-scheduling"] = NAME
    stations: dict[Name, Units] = Field(default={}, max_length=MAX_STATIONS)
    """Each station's capacity."""
    tasks: list[Chore] = Field(min_length=1, max_length=MAX_TASKS)
    start_cap: int | None = Field(default=None, ge=0, le=MAX_TIME)
    """Read it through `latest_start`, which knows the default."""
    decay: float = Field(default=DEFAULT_DECAY, gt=0, le=1000, allow_inf_nan=False)
    """How fast the makespan reward falls."""
    optimum: int | None = Field(default=None, ge=1, le=MAX_TIME + MAX_MINUTES)

    def has_truth(self) -> bool:
        return self.optimum is not None

    def latest_start(self) -> int:
        """The start cap in force. The default leaves room to do one task at a time."""
        if self.start_cap is None:
            return sum([max(task.minutes.values()) for task in self.tasks])
        return self.start_cap

    def chain_heads(self) -> list[str]:
        """The tasks that others wait for, but that wait for none."""
        awaited = {earlier for task in self.tasks for earlier in task.after}
        return [task.id for task in self.tasks if not task.after and task.id in awaited]

    def makespan(self, schedule: Schedule) -> int:
        return max(
            [schedule[task.id][1] + task.minutes[schedule[task.id][0]] for task in self.tasks]
        )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        require_distinct([task.id for task in self.tasks], "tasks.id")
        require_distinct(self.stations, "stations")
        if sum([len(task.after) for task in self.tasks]) > MAX_LINKS:
            raise ValueError(f"tasks.after: at most {MAX_LINKS:,} precedences in all")
        if sum([len(task.stations) for task in self.tasks]) > MAX_LINKS:
            raise ValueError(f"tasks.stations: at most {MAX_LINKS:,} stations held in all")
        listed: set[str] = set()
        looks_back = True
        for index, task in enumerate(self.tasks):
            looks_back = looks_back and listed.issuperset(task.after)
            listed.add(task.id)
            if len(task.minutes) != 1 and task.minutes.keys() != {"left", "right"}:
                raise ValueError(
                    f"tasks.{index}.minutes: {task.id!r} needs left and/or right, "
                    "or both alone, or none alone"
                )
            for station, units in task.stations.items():
                if station not in self.stations:
                    raise ValueError(f"tasks.{index}.stations: there is no station {station!r}")
                if units > self.stations[station]:
                    raise ValueError(
                        f"tasks.{index}.stations: {task.id!r} holds {units} units of {station!r}, "
                        f"whose capacity is {self.stations[station]}"
                    )
        # Every grade loads an instance, and tasks that wait only for earlier ones have no cycle.
        if not looks_back:
            in_order(self.tasks)
        return self


def in_order(tasks: Sequence[Chore], urgency: Mapping[str, float] | None = None) -> list[Chore]:
    """The tasks, each after all that it waits for; of those that are ready, the most urgent first.

    Refuses unknown names and cycles.
    """
    followers: dict[str, list[int]] = {task.id: [] for task in tasks}
    for index, task in enumerate(tasks):
        for earlier in task.after:
            if earlier not in followers:
                raise ValueError(f"tasks.{index}.after: there is no task {earlier!r}")
            followers[earlier].append(index)
    waiting = [len(task.after) for task in tasks]
    ranks = [(-urgency[task.id] if urgency else 0, index) for index, task in enumerate(tasks)]
    ready = sorted([rank for rank, count in zip(ranks, waiting, strict=True) if not count])
    order = []
    while ready:
        task = tasks[heappop(ready)[1]]
        order.append(task)
        for index in followers[task.id]:
            waiting[index] -= 1
            if not waiting[index]:
                heappush(ready, ranks[index])
    if len(order) < len(tasks):
        stuck = [task.id for task, count in zip(tasks, waiting, strict=True) if count]
        raise ValueError(f"tasks.after: a cycle keeps {listing(stuck)} from ever starting")
    return order
