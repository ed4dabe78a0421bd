"""The closed-form bound, worked out."""

from collections import defaultdict
from collections.abc import Iterator

from bimanual_chore_scheduling.solvers import bounds
from bimanual_chore_scheduling.solvers.exact import Solver
from bimanual_chore_scheduling.worked.wording import Wording
from certigym import Rng

MAX_IN_PROMPT_ORDER = 4
"""Up to this many chains are read off as they come, which is easier on the smallest models."""


def bound_lines(solver: Solver, wording: Wording, rng: Rng) -> Iterator[str]:
    chores, paths = solver.chores, solver.paths
    ahead = paths.ahead()
    followers: defaultdict[str, list[str]] = defaultdict(list)
    for task in chores.tasks:
        for earlier in task.after:
            followers[earlier].append(task.id)

    yield wording.chains
    heads = [task.id for task in chores.tasks if not task.after]
    for head in heads if len(heads) <= MAX_IN_PROMPT_ORDER else rng.shuffled(heads):
        path = [head]
        while followers[path[-1]]:
            path.append(max(followers[path[-1]], key=ahead.__getitem__))
        terms = " + ".join([f"{name} {paths.fastest[name]}" for name in path])
        yield f"{terms} = {ahead[head]}" if len(path) > 1 else terms
    for load in bounds.loads(chores, paths):
        if load.bound > paths.critical():
            yield _load_line(load, paths)
    yield wording.bound.format(bound=solver.bound)


def _load_line(load: bounds.Load, paths: bounds.Paths) -> str:
    terms = [
        f"{name} {paths.fastest[name]}" + (f" x {units}" if units > 1 else "")
        for name, units in load.units.items()
    ]
    line = f"Work for the {load.holder}: {' + '.join(terms)} = {load.work}."
    if load.capacity > 1:
        line += f" Shared by {load.capacity}, that takes {load.minutes}."
    if load.head or load.tail:
        line += f" At least {load.head} before and {load.tail} after make {load.bound}."
    return line
