"""Draw chores; `solver.prove` adds the optimum to those that are kept."""

from bimanual_chore_scheduling import bounds, household, kitchen, prompt, recipes, shape, solver
from bimanual_chore_scheduling.model import Chore, Chores
from bimanual_chore_scheduling.options import ChoreOptions
from certigym.puzzle.seeding import Draw

MAX_FRONTIER_DRAWS = 200


def generate(draw: Draw, options: ChoreOptions) -> Chores:
    tasks = options.tasks or shape.tasks_for(draw.difficulty, options.chains)
    if draw.difficulty <= 1:
        return _assemble(draw, household.STATIONS, household.draw_chains(draw.rng, tasks))

    chains = options.chains or shape.chains_for(draw.difficulty, tasks)
    for _ in draw.tries(MAX_FRONTIER_DRAWS, "chores whose optimum no formula gives"):
        chores = _assemble(draw, recipes.STATIONS, kitchen.draw_chains(draw.rng, tasks, chains))
        # The core drops a draw of the other split, so that one needs no test.
        if not draw.owns(prompt.render(chores)) or _defies_formula(chores):
            break
    return chores


def _assemble(draw: Draw, stations: dict[str, int], chains: list[list[Chore]]) -> Chores:
    tasks = [task for chain in draw.rng.shuffled(chains) for task in chain]
    used = {station for task in tasks for station in task.stations}
    chores = Chores.model_construct(
        stations={station: units for station, units in stations.items() if station in used},
        tasks=tasks,
        decay=shape.decay_for(draw.difficulty),
    )
    return chores.model_copy(update={"start_cap": chores.latest_start()})


def _defies_formula(chores: Chores) -> bool:
    """An exact fact about the chores: a solver that runs out of time raises."""
    bound = bounds.closed_form(chores, bounds.paths(chores))
    return solver.cp_decide(chores, bound, solver.GENERATION_CEILING) is None
