"""Simulated learners under five teachers: how many groups of rollouts teach something?"""

import math
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from random import Random
from statistics import fmean
from typing import Any, Protocol

import shoot_scheduling
from calibration import markdown
from certigym.analysis.tables import Table

GROUPS = 3000
GROUP_SIZE = 8
LOW, HIGH = 0.0, 2.0
TASK_NOISE = 0.1
SLOPES = (6, 15)
DELAYS = (32, 256)


@dataclass(frozen=True)
class Learner:
    name: str
    ability: Callable[[float], float]
    """From the share of the run that has passed."""
    floor: float = 0.0


STANDARD = [
    Learner("fixed at 0.2", lambda _: 0.2),
    Learner("fixed at 0.8", lambda _: 0.8),
    Learner("fixed at 1.5", lambda _: 1.5),
    Learner("rising from 0.1 to 1.7", lambda passed: 0.1 + 1.6 * passed),
    Learner("falling from 1.3 to 0.5", lambda passed: 1.3 if passed < 0.5 else 0.5),
]
GUESSERS = [Learner(f"{one.name}, guessing 20%", one.ability, 0.2) for one in STANDARD]
OUT_OF_RANGE = [Learner("fixed at -0.2", lambda _: -0.2), Learner("fixed at 2.2", lambda _: 2.2)]


class Teacher(Protocol):
    def ask(self, ability: float) -> tuple[Any, float]:
        """A task and its difficulty. Only the oracle looks at `ability`."""

    def tell(self, task: Any, outcomes: list[bool]) -> None: ...


class FixedRange:
    def __init__(self) -> None:
        self._rng = Random(0)

    def ask(self, ability: float) -> tuple[Any, float]:
        return None, self._rng.random()

    def tell(self, task: Any, outcomes: list[bool]) -> None:
        """It takes no notice."""


class Oracle(FixedRange):
    def ask(self, ability: float) -> tuple[Any, float]:
        return None, min(max(ability, LOW), HIGH)


class Rlve:
    """The top four levels of 0.1; up one when eight groups at the top solve 90%."""

    def __init__(self) -> None:
        self._rng, self._top = Random(0), 0
        self._at_top: list[float] = []

    def ask(self, ability: float) -> tuple[Any, float]:
        level = self._rng.randint(max(0, self._top - 3), self._top)
        return level, LOW + level / 10

    def tell(self, task: Any, outcomes: list[bool]) -> None:
        if task == self._top:
            self._at_top.append(fmean(outcomes))
        if len(self._at_top) == 8:
            if fmean(self._at_top) >= 0.9 and LOW + self._top / 10 < HIGH:
                self._top += 1
            self._at_top = []


class Scaler:
    """After each 32 groups, step by twice the accuracy's distance from a half, in tenths."""

    def __init__(self) -> None:
        self._level = LOW
        self._batch: list[float] = []

    def ask(self, ability: float) -> tuple[Any, float]:
        return None, self._level

    def tell(self, task: Any, outcomes: list[bool]) -> None:
        self._batch.append(fmean(outcomes))
        if len(self._batch) == 32:
            step = 2 * (fmean(self._batch) - 0.5) / 10
            self._level, self._batch = min(max(self._level + step, LOW), HIGH), []


class Certigym:
    """Real shoots, through the public API."""

    def __init__(self, seed: int = 0) -> None:
        self._folder = tempfile.TemporaryDirectory()
        self._stream = shoot_scheduling.load_adaptive(
            self._folder.name, min_difficulty=LOW, max_difficulty=HIGH, seed=seed, workers=1
        )

    def ask(self, ability: float) -> tuple[Any, float]:
        row = next(self._stream)
        return row["id"], row["difficulty"]

    def tell(self, task: Any, outcomes: list[bool]) -> None:
        for solved in outcomes:
            self._stream.record(task, solved)


TEACHERS: dict[str, Callable[[], Teacher]] = {
    "fixed 0 to 1": FixedRange,
    "RLVE": Rlve,
    "SCALER": Scaler,
    "certigym": Certigym,
    "oracle": Oracle,
}


def mixed_share(teacher: Teacher, learner: Learner, slope: float, delay: int) -> float:
    rng = Random(f"{learner.name} {slope} {delay}")
    in_flight: deque[tuple[Any, list[bool]]] = deque()
    mixed = 0
    for group in range(GROUPS):
        ability = learner.ability(group / GROUPS)
        task, difficulty = teacher.ask(ability)
        skill = 1 / (1 + math.exp(-slope * (ability - difficulty + rng.gauss(0, TASK_NOISE))))
        chance = learner.floor + (1 - learner.floor) * skill
        outcomes = [rng.random() < chance for _ in range(GROUP_SIZE)]
        mixed += 0 < sum(outcomes) < GROUP_SIZE
        in_flight.append((task, outcomes))
        if len(in_flight) > delay:
            teacher.tell(*in_flight.popleft())
    return mixed / GROUPS


def _shares(learner: Learner) -> list[float]:
    return [
        fmean(mixed_share(teacher(), learner, *case) for case in product(SLOPES, DELAYS))
        for teacher in TEACHERS.values()
    ]


def _table(title: str, learners: list[Learner]) -> Table:
    shares = {learner.name: _shares(learner) for learner in learners}
    means = shares["mean"] = [fmean(column) for column in zip(*shares.values(), strict=True)]
    mean = dict(zip(TEACHERS, means, strict=True))
    return Table(
        title,
        ["ability", *TEACHERS],
        [[name, *(f"{share:.1%}" for share in row)] for name, row in shares.items()],
        f"certigym reaches {mean['certigym'] / mean['RLVE']:.2f}x RLVE's rule and "
        f"{mean['certigym'] / mean['oracle']:.1%} of the oracle.",
    )


def _cost() -> Table:
    """One-scene shoots at a fixed level, so that both streams make the same tasks."""
    level = {"min_difficulty": -1, "max_difficulty": -1, "workers": 1}
    environment = shoot_scheduling.ENVIRONMENT
    plain = environment.tasks(environment.configure({"num_examples": -1, **level}))
    began = time.process_time()
    for _ in range(GROUPS):
        next(plain).row()
    making = time.process_time() - began
    rows = []
    for size in (1, GROUP_SIZE, 64):
        with tempfile.TemporaryDirectory() as folder:
            stream = shoot_scheduling.load_adaptive(folder, **level)
            began = time.process_time()
            for _ in range(GROUPS):
                task_id = next(stream)["id"]
                for rollout in range(size):
                    stream.record(task_id, rollout % 2 == 0)
            spent = time.process_time() - began - making
        rows.append([str(size), f"{spent / GROUPS / size * 1e3:.3f}"])
    note = "CPU time to record, read and weigh outcomes and aim the next task, on a local disk."
    return Table("Cost", ["rollouts in a group", "ms for a rollout"], rows, note)


METHOD = f"""Each figure is the share of {GROUPS:,} groups of {GROUP_SIZE} rollouts that are neither
all right nor all wrong. A rollout succeeds with probability
sigmoid(slope x (ability - difficulty + noise)), where each task's noise is normal with deviation
{TASK_NOISE}. Difficulty runs from 0 to 2. Each cell is the mean over slopes {SLOPES} and over
outcomes that arrive {DELAYS} groups late. The oracle sets the difficulty to the ability.
RLVE's rule draws from its top four levels of 0.1, and adds one at 90% over eight groups.
SCALER's steps after 32 groups by twice the accuracy's distance from a half, in levels of 0.1."""


def tables() -> Iterator[Table]:
    standard = _table("Groups that teach", STANDARD)
    yield replace(standard, note=f"{standard.note}\n\n{METHOD}")
    yield _table("Learners that guess", GUESSERS)
    yield _table("Learners beyond the range", OUT_OF_RANGE)
    yield _cost()


if __name__ == "__main__":
    markdown.publish("adaptive", "uv run python -m calibration.learners", tables())
