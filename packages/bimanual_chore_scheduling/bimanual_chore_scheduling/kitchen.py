"""The frontier: a few long chains that compete for every station and both arms."""

from collections.abc import Sequence
from math import fsum

from bimanual_chore_scheduling.model import Chore
from bimanual_chore_scheduling.recipes import RECIPES, STATIONS
from bimanual_chore_scheduling.steps import Step, abridged, chain
from certigym.puzzle.seeding import Rng

BALANCING_ROUNDS = 4
ARM_LOAD = 0.8
"""Of the longest other load. Busier arms make a packing problem, whose proofs take far longer."""
_SHARE_OF_ARMS = {"arm": 0.5, "bimanual": 1.0}

Load = list[tuple[Step, float]]
"""Steps that add up to a lower bound on the makespan, and how much of each counts."""


def draw_chains(rng: Rng, tasks: int, chains: int) -> list[list[Chore]]:
    even, extra = divmod(tasks, chains)
    plans = [
        abridged(rng, recipe, even + (number < extra))
        for number, recipe in enumerate(rng.sample(RECIPES, chains))
    ]
    minutes = {step.name: float(step.draw_minutes(rng)) for plan in plans for step in plan}
    for load, target in _targets(plans, fsum(minutes.values())) * BALANCING_ROUNDS:
        _scale(minutes, load, target)
    return [chain(rng, [(step, round(minutes[step.name])) for step in plan]) for plan in plans]


def _targets(plans: Sequence[Sequence[Step]], work: float) -> list[tuple[Load, float]]:
    """Even loads: where one chain or station stands out, its load is the optimum."""
    steps = [step for plan in plans for step in plan]
    per_chain, per_unit = work / len(plans), work / sum(STATIONS.values())
    targets = [([(step, 1.0) for step in plan], per_chain) for plan in plans]
    for station, capacity in STATIONS.items():
        targets.append(([(s, 1 / capacity) for s in steps if station in s.stations], per_unit))
    arms = [(step, _SHARE_OF_ARMS[step.kind]) for step in steps if step.kind != "machine"]
    return [*targets, (arms, ARM_LOAD * max(per_chain, per_unit))]


def _scale(minutes: dict[str, float], load: Load, target: float) -> None:
    # Unlike sum, fsum rounds alike in every Python version.
    total = fsum([minutes[step.name] * share for step, share in load])
    for step, _ in load:
        scaled = minutes[step.name] * target / total
        minutes[step.name] = min(max(scaled, step.shortest), step.longest)
