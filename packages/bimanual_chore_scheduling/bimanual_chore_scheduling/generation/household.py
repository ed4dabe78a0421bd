"""Up to difficulty 1: laundry, batches of dishes, short chains and odd jobs, as room allows."""

from collections import Counter

from bimanual_chore_scheduling.generation import housework
from bimanual_chore_scheduling.generation.draft import Draft, path_load
from bimanual_chore_scheduling.generation.steps import Chain, abridged, least_length, predecessors
from bimanual_chore_scheduling.shape import STANDARD_TASKS
from certigym import Dial, Rng

FULL_HOUSE = 17
"""The number of tasks from which there are always dishes and a join."""

# Each of these follows the number of tasks.
LAUNDRY_SHARE = Dial({5: 0.0, 10: 1.0})
DISHES_SHARE = Dial({10: 0.0, 12: 0.5, FULL_HOUSE: 1.0})
THIRD_BATCH_SHARE = Dial({19: 0.0, 26: 0.6})
SHORT_CHAINS = Dial({4: 1, 7: 2, 19: 2, 26: 3})
MINUTES = Dial({3: 8, 12: 40, 26: 60})
"""The length that the chains and the dishwasher's load are scaled towards."""
ARM_LOAD = 0.65
"""The most work for each arm, as a share of that. Busier arms make proofs far longer."""


def draw_draft(rng: Rng, tasks: int) -> Draft:
    chains = _draw_chains(rng, tasks)
    singles = [[job] for job in rng.sample(housework.ODD_JOBS, tasks - sum(map(len, chains)))]
    stations = housework.STATIONS if tasks >= STANDARD_TASKS else _contended([*chains, *singles])
    draft = Draft(rng, [*chains, *singles], stations)

    length = MINUTES.at(tasks) * (0.85 + 0.3 * rng.random())
    for chain in chains:
        draft.scale(path_load(chain), length)
    if "dishwasher" in stations:
        draft.scale(draft.station_load("dishwasher"), 0.85 * length)
    if draft.total(arms := draft.arm_load()) > ARM_LOAD * length:
        draft.scale(arms, ARM_LOAD * length)
    return draft


def _draw_chains(rng: Rng, tasks: int) -> list[Chain]:
    while True:
        room = tasks - rng.between(1, 1 + tasks // STANDARD_TASKS)  # The rest are odd jobs.
        chains = _abridged_to_fit(rng, _choose_chains(rng, tasks, room), room)
        has_join = any(len(after) > 1 for chain in chains for after in predecessors(chain).values())
        if has_join or tasks < FULL_HOUSE:
            return chains


def _choose_chains(rng: Rng, tasks: int, room: int) -> list[Chain]:
    chains: list[Chain] = []
    if rng.random() < LAUNDRY_SHARE.at(tasks):
        chains.append(housework.LAUNDRY)
    if rng.random() < DISHES_SHARE.at(tasks):
        batches = 2 + (rng.random() < THIRD_BATCH_SHARE.at(tasks))
        chains += rng.sample(housework.DISH_BATCHES, batches)
    chains += rng.sample(housework.SHORT_CHAINS, SHORT_CHAINS.whole(tasks))
    while sum(map(least_length, chains)) > room:
        chains.pop()
    return chains


def _abridged_to_fit(rng: Rng, chains: list[Chain], room: int) -> list[Chain]:
    """Every optional step has the same chance of a place."""
    lengths = [least_length(chain) for chain in chains]
    optional = [i for i, chain in enumerate(chains) for step in chain if not step.essential]
    for i in rng.sample(optional, min(room - sum(lengths), len(optional))):
        lengths[i] += 1
    return [abridged(rng, chain, length) for chain, length in zip(chains, lengths, strict=True)]


def _contended(chains: list[Chain]) -> dict[str, int]:
    """On the on-ramp, a station that only one chain uses would only lengthen the prompt."""
    users = Counter(
        name for chain in chains for name in {s for step in chain for s in step.stations}
    )
    return {name: units for name, units in housework.STATIONS.items() if users[name] > 1}
