"""Draw chores until some are worth asking, and prove their optimum."""

from bimanual_chore_scheduling import shape
from bimanual_chore_scheduling.generation import household, kitchen, pair, splits
from bimanual_chore_scheduling.generation.draft import Draft
from bimanual_chore_scheduling.generation.steps import RecipeStep, predecessors
from bimanual_chore_scheduling.model import Chore, Chores, Label, default_start_cap
from bimanual_chore_scheduling.options import ChoreOptions
from bimanual_chore_scheduling.solvers import exact
from certigym import Draw, FrozenDict, Rng

MAX_DRAWS = 500
TIMINGS_PER_DRAFT = 40
"""Tries at durations that fall in the split, before the draft is given up."""
ONE_ARM_ONLY_SHARE = 0.6
"""Of the one-armed tasks that drew no slower time."""
MAX_PLAIN_TASKS = 4
"""Up to this size the optimum is the closed-form bound, so that a few lines can prove it."""
PROOF_CEILING = 900.0
"""Seconds after which a proof raises. The task is never swapped for another."""


def generate(draw: Draw, options: ChoreOptions) -> Chores:
    size = shape.size_of(draw.difficulty, options.tasks, options.chains)
    for _ in draw.tries(MAX_DRAWS, "chores that are worth asking"):
        if (chores := _draw_chores(draw, size)) is None:
            continue
        if least := shape.LEAST_CONFLICTS.whole(size.level):
            proof = exact.minimise_with_effort(chores, least, shape.MOST_CONFLICTS)
        else:
            proof = exact.minimise(chores, PROOF_CEILING)
        if proof and _is_worth_asking(size, chores, proof):
            return chores.model_copy(update={"optimum": proof.optimum})
    raise AssertionError("`tries` raises when it runs out")


def _is_worth_asking(size: shape.Size, chores: Chores, proof: exact.Proof) -> bool:
    """Each test is an exact fact about the chores, whatever proved it and however long it took."""
    if proof.optimum >= chores.serial_makespan():
        return False
    if size.tasks <= MAX_PLAIN_TASKS:
        return proof.optimum == proof.bound
    return size.chains is None or proof.optimum > proof.bound


def _draw_chores(draw: Draw, size: shape.Size) -> Chores | None:
    if size.tasks == 2:
        return _assemble(draw, pair.draw_tasks(draw), {})
    if size.chains:
        draft = kitchen.draw_draft(draw.rng, size.tasks, size.chains, shape.STRETCH.at(size.level))
    else:
        draft = household.draw_draft(draw.rng, size.tasks)
    if (durations := _durations_in_split(draw, draft)) is None:
        return None
    after = predecessors(draft.steps)
    tasks = [
        Chore(
            step.name,
            _labels(draw.rng, step, *minutes),
            FrozenDict({station: 1 for station in step.stations if station in draft.stations}),
            after[step.name],
        )
        for step, minutes in zip(draft.steps, durations, strict=True)
    ]
    held = {station for task in tasks for station in task.stations}
    return _assemble(draw, tasks, {name: n for name, n in draft.stations.items() if name in held})


def _durations_in_split(draw: Draw, draft: Draft) -> list[tuple[int, int]] | None:
    """Each step's least and most minutes. Only the cheap part, the slower arm's, is drawn again."""
    names, below = [step.name for step in draft.steps], draw.rng.below
    drafted = [round(draft.minutes[step]) for step in draft.steps]
    # A small draft has so few slower times that it would often have none in the split.
    is_small = len(names) < splits.MIN_NAMELESS_TASKS
    for _ in range(TIMINGS_PER_DRAFT):
        quickest = [minutes + below(2) for minutes in drafted] if is_small else drafted
        durations = [
            (least, least + below(2 + least // 2) if step.kind == "arm" else least)
            for step, least in zip(draft.steps, quickest, strict=True)
        ]
        if draw.owns(splits.key_of(names, durations)):
            return durations
    return None


def _labels(rng: Rng, step: RecipeStep, least: int, most: int) -> FrozenDict[Label, int]:
    if step.kind != "arm":
        return FrozenDict({"both" if step.kind == "bimanual" else "none": least})
    left_is_better = rng.random() < 0.5
    if least == most and rng.random() < ONE_ARM_ONLY_SHARE:
        return FrozenDict({"left" if left_is_better else "right": least})
    left, right = (least, most) if left_is_better else (most, least)
    return FrozenDict({"left": left, "right": right})


def _assemble(draw: Draw, tasks: list[Chore], stations: dict[str, int]) -> Chores:
    return Chores.unchecked(
        stations=FrozenDict(stations),
        tasks=tuple(tasks),
        start_cap=default_start_cap(tasks),
        decay=round(shape.DECAY.at(draw.difficulty), 4),
    )
