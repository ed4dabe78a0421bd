"""Chores in the making: which steps, and the least minutes that each takes."""

from collections.abc import Iterable, Mapping, Sequence
from math import fsum

from bimanual_chore_scheduling.generation.steps import Chain, RecipeStep
from certigym import Rng

Shares = Sequence[tuple[RecipeStep, float]]
"""Steps that add up to a lower bound on the makespan, and how much of each counts."""

_SHARE_OF_ARMS = {"arm": 0.5, "bimanual": 1.0}


class Draft:
    def __init__(self, rng: Rng, chains: Iterable[Chain], stations: Mapping[str, int]) -> None:
        self.steps = [step for chain in rng.shuffled(chains) for step in chain]
        self.stations = stations
        """Each station's capacity. A step holds only those that are listed here."""
        self.minutes = {s: float(rng.between(s.shortest, s.longest)) for s in self.steps}

    def arm_load(self) -> Shares:
        return [(step, _SHARE_OF_ARMS[step.kind]) for step in self.steps if step.kind != "machine"]

    def station_load(self, station: str) -> Shares:
        share = 1 / self.stations[station]
        return [(step, share) for step in self.steps if station in step.stations]

    def total(self, load: Shares) -> float:
        # Unlike sum, fsum rounds alike in every Python version.
        return fsum([self.minutes[step] * share for step, share in load])

    def scale(self, load: Shares, target: float) -> None:
        """Bring a load towards `target`, keeping each step within its own range."""
        total = self.total(load)
        for step, _ in load:
            scaled = self.minutes[step] * target / total
            self.minutes[step] = min(max(scaled, step.shortest), step.longest)


def path_load(chain: Chain) -> Shares:
    """The steps of a chain's longest path, counted in steps."""
    by_name = {step.name: step for step in chain}
    paths = [[step, *[by_name[name] for name in step.later if name in by_name]] for step in chain]
    return [(step, 1.0) for step in max(paths, key=len)]
