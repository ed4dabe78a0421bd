"""A robot's chores: tasks, the stations they hold and the order they keep."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from typing import Annotated, Final, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from certigym.puzzle.instance import FrozenDict, Instance, Name, require_distinct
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
ARMS: tuple[Label, ...] = ("left", "right")
ARMS_OF: Mapping[Label, tuple[Label, ...]] = {
    "left": ("left",),
    "right": ("right",),
    "both": ARMS,
    "none": (),
}

Schedule = dict[str, tuple[Label, int]]
"""Each task's label and start. During moves, it has only the tasks that are placed."""

Minutes = Annotated[int, Field(ge=1, le=MAX_MINUTES)]
Units = Annotated[int, Field(ge=1, le=MAX_UNITS)]


@dataclass(frozen=True, slots=True)
class Chore:
    id: Name
    minutes: FrozenDict[Label, Minutes]
    """How long it takes under each label that it may take."""
    stations: FrozenDict[Name, Units] = field(default_factory=FrozenDict)
    """The units it holds while it runs."""
    after: tuple[Name, ...] = ()
    """The tasks that must end before it starts."""

    def arms(self) -> int:
        """How many arms it occupies, which is the same under each of its labels."""
        return len(ARMS_OF[next(iter(self.minutes))])

    def fastest_label(self) -> Label:
        return min(self.minutes, key=self.minutes.__getitem__)


class Chores(Instance):
    # Without this, a `Chore` built in Python would be taken unchecked.
    model_config = ConfigDict(revalidate_instances="always")

    env: Literal["bimanual-chore-scheduling"] = NAME
    stations: FrozenDict[Name, Units] = Field(default_factory=FrozenDict, max_length=MAX_STATIONS)
    """Each station's capacity."""
    tasks: tuple[Chore, ...] = Field(min_length=1, max_length=MAX_TASKS)
    start_cap: int | None = Field(default=None, ge=0, le=MAX_TIME)
    """Read it through `latest_start`, which knows the default."""
    decay: float = Field(default=DEFAULT_DECAY, gt=0, le=1000, allow_inf_nan=False)
    """How fast the makespan reward falls."""
    optimum: int | None = Field(default=None, ge=1, le=MAX_TIME + MAX_MINUTES)

    def has_truth(self) -> bool:
        return self.optimum is not None

    def latest_start(self) -> int:
        """The start cap in force."""
        return default_start_cap(self.tasks) if self.start_cap is None else self.start_cap

    def serial_makespan(self) -> int:
        """The least that it takes to do one task at a time."""
        return sum([min(task.minutes.values()) for task in self.tasks])

    def chains(self) -> list[list[str]]:
        """The groups of two or more tasks that precedences tie together."""
        group_of = {task.id: [task.id] for task in self.tasks}
        for task in self.tasks:
            for earlier in task.after:
                group, other = group_of[earlier], group_of[task.id]
                if group is not other:
                    group += other
                    group_of.update(dict.fromkeys(other, group))
        return [group for name, group in group_of.items() if group[0] == name and len(group) > 1]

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


def default_start_cap(tasks: Sequence[Chore]) -> int:
    """Room to do one task at a time under any labels, which says nothing about the optimum."""
    return sum([max(task.minutes.values()) for task in tasks])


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
