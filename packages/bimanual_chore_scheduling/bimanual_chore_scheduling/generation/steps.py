"""The steps that chores are written in, and how a chain of them is shortened."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from certigym import Rng

Kind = Literal["arm", "bimanual", "machine"]

USUAL_MINUTES: dict[Kind, tuple[int, int]] = {"arm": (2, 8), "bimanual": (2, 6), "machine": (5, 40)}


@dataclass(frozen=True, slots=True, eq=False)
class RecipeStep:
    name: str
    kind: Kind
    stations: tuple[str, ...]
    shortest: int
    longest: int
    essential: bool
    """Whether its chain makes no sense without it."""
    needs: tuple[str, ...]
    """The steps without which it makes no sense, as draining needs boiling."""
    later: tuple[str, ...] = ()
    """The steps that must wait for it, nearest first."""


Chain = Sequence[RecipeStep]


def _step(
    kind: Kind,
    name: str,
    *stations: str,
    minutes: tuple[int, int] | None = None,
    essential: bool = False,
    needs: str | None = None,
) -> RecipeStep:
    shortest, longest = minutes or USUAL_MINUTES[kind]
    return RecipeStep(name, kind, stations, shortest, longest, essential, (needs,) if needs else ())


arm = partial(_step, "arm")
bimanual = partial(_step, "bimanual")
machine = partial(_step, "machine")


def chain(*parts: RecipeStep | list[RecipeStep], pattern: str = "{}") -> Chain:
    """Steps that follow one another, each named by `pattern`.

    A list among them is a side branch: it starts on its own, and joins at the next step.
    """
    steps: list[RecipeStep] = []
    later: tuple[str, ...] = ()
    for part in reversed(parts):
        if isinstance(part, RecipeStep):
            steps.append(replace(part, later=later))
            later = (part.name, *later)
        else:
            steps += reversed(_branch(part, later))
    return [_renamed(step, pattern) for step in reversed(steps)]


def abridged(rng: Rng, steps: Chain, length: int) -> Chain:
    """`length` of the steps, with every essential one and all that the others need."""
    kept = list(steps)
    while len(kept) > length:
        needed = {name for step in kept for name in step.needs}
        kept.remove(rng.choice([s for s in kept if not s.essential and s.name not in needed]))
    return kept


def least_length(steps: Chain) -> int:
    return sum([step.essential for step in steps])


def predecessors(steps: Iterable[RecipeStep]) -> dict[str, tuple[str, ...]]:
    """What each step directly waits for. The wait passes over steps that were left out."""
    by_name = {step.name: step for step in steps}
    after: dict[str, tuple[str, ...]] = dict.fromkeys(by_name, ())
    for step in by_name.values():
        for name in step.later:
            if name in after:
                after[name] += (step.name,)
                break
    return after


def _branch(steps: list[RecipeStep], later: tuple[str, ...]) -> list[RecipeStep]:
    join = later[0]
    return [
        replace(step, later=(*step.later, *later), needs=(*step.needs, join))
        for step in chain(*steps)
    ]


def _renamed(step: RecipeStep, pattern: str) -> RecipeStep:
    return replace(
        step,
        name=pattern.format(step.name),
        needs=tuple(map(pattern.format, step.needs)),
        later=tuple(map(pattern.format, step.later)),
    )
