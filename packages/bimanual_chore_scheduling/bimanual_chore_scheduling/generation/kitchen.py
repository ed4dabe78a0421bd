"""Above difficulty 1: a few long recipes that compete for every station and both arms."""

from math import fsum

from bimanual_chore_scheduling.generation.draft import Draft, path_load
from bimanual_chore_scheduling.generation.recipes import RECIPES, STATIONS
from bimanual_chore_scheduling.generation.steps import abridged
from certigym import Rng

BALANCING_ROUNDS = 4
ARM_LOAD = 0.8
"""Of the longest other load. Busier arms make a packing problem, whose proofs take far longer."""


def draw_draft(rng: Rng, tasks: int, recipes: int, stretch: float) -> Draft:
    """The loads are even: where one chain or station stands out, its load is the optimum."""
    even, extra = divmod(tasks, recipes)
    chains = [
        abridged(rng, recipe, even + (number < extra))
        for number, recipe in enumerate(rng.sample(RECIPES, recipes))
    ]
    draft = Draft(rng, chains, STATIONS)
    work = fsum(draft.minutes.values())
    per_chain, per_unit = work / recipes, work / sum(STATIONS.values())
    targets = [
        *[(path_load(chain), per_chain) for chain in chains],
        *[(draft.station_load(station), per_unit) for station in STATIONS],
        (draft.arm_load(), ARM_LOAD * max(per_chain, per_unit)),
    ]
    for load, target in targets * BALANCING_ROUNDS:
        draft.scale(load, target)
    if stretch > 1:
        for step, minutes in draft.minutes.items():
            draft.minutes[step] = minutes * stretch + rng.random() * (stretch - 1)
    return draft
