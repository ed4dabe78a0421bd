"""A kind of chore, and the task drawn from it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from bimanual_chore_scheduling.model import Chore, Label
from certigym.puzzle.seeding import Rng

Kind = Literal["arm", "bimanual", "machine"]

ONE_ARM_ONLY_SHARE = 0.15


@dataclass(frozen=True, slots=True)
class Step:
    name: str
    kind: Kind
    stations: tuple[str, ...]
    shortest: int
    longest: int
    essential: bool = True
    """Whether its chain makes no sense without it."""

    def draw_minutes(self, rng: Rng) -> int:
        return rng.between(self.shortest, self.longest)


def abridged(rng: Rng, steps: Sequence[Step], length: int) -> list[Step]:
    """`length` of the steps, in their order, with every essential one."""
    optional = [step.name for step in steps if not step.essential]
    dropped = rng.sample(optional, len(steps) - length)
    return [step for step in steps if step.name not in dropped]


def chain(rng: Rng, timed: Iterable[tuple[Step, int]]) -> list[Chore]:
    """Tasks that follow one another, from steps and the least minutes that each takes."""
    tasks: list[Chore] = []
    for step, minutes in timed:
        after = (tasks[-1].id,) if tasks else ()
        held = dict.fromkeys(step.stations, 1)
        tasks.append(Chore(step.name, _labels(rng, step.kind, minutes), held, after))
    return tasks


def _labels(rng: Rng, kind: Kind, minutes: int) -> dict[Label, int]:
    if kind != "arm":
        return {"both" if kind == "bimanual" else "none": minutes}
    left_is_better = rng.random() < 0.5
    if rng.random() < ONE_ARM_ONLY_SHARE:
        return {"left" if left_is_better else "right": minutes}
    slower = minutes + rng.between(0, 1 + minutes // 2)
    if left_is_better:
        return {"left": minutes, "right": slower}
    return {"left": slower, "right": minutes}
