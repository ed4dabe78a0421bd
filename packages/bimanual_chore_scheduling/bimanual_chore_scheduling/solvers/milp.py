"""A third opinion: a time-indexed MILP on HiGHS. It stalls past household size."""

from collections import defaultdict
from datetime import timedelta
from time import monotonic

from bimanual_chore_scheduling.model import ARMS_OF, Chores, Label, Schedule, in_order
from certigym.errors import Unproved

MAX_ENTRIES = 2_000_000
LONGEST_RUN = 10**8
"""In seconds; a timedelta cannot be infinite."""
PRESOLVING_HEURISTICS = ("rins", "rens", "root_reduced_cost")


def decide(chores: Chores, makespan: int, time_limit: float) -> Schedule | None:
    """A schedule that ends by `makespan`, or None on a proof that there is none."""
    from ortools.math_opt.python import mathopt  # type: ignore[import-untyped]

    deadline = monotonic() + time_limit
    options = _options(chores, makespan)
    if not all(options.values()):
        return None
    model = mathopt.Model()
    chosen, starts, ends = {}, {}, {}
    arms, stations = defaultdict(list), defaultdict(list)
    for task in chores.tasks:
        picks = {option: model.add_binary_variable() for option in options[task.id]}
        chosen[task.id] = picks
        model.add_linear_constraint(mathopt.fast_sum(picks.values()) == 1)
        starts[task.id] = mathopt.fast_sum(start * x for (_, start), x in picks.items())
        ends[task.id] = mathopt.fast_sum(
            (start + task.minutes[label]) * x for (label, start), x in picks.items()
        )
        for (label, start), x in picks.items():
            for minute in range(start, start + task.minutes[label]):
                for arm in ARMS_OF[label]:
                    arms[arm, minute].append(x)
                for station, units in task.stations.items():
                    stations[station, minute].append(units * x)
    for users in arms.values():
        model.add_linear_constraint(mathopt.fast_sum(users) <= 1)
    for (station, _), held in stations.items():
        model.add_linear_constraint(mathopt.fast_sum(held) <= chores.stations[station])
    for task in chores.tasks:
        for earlier in task.after:
            model.add_linear_constraint(ends[earlier] <= starts[task.id])

    parameters = mathopt.SolveParameters(
        time_limit=timedelta(seconds=min(max(deadline - monotonic(), 0), LONGEST_RUN)),
        # HiGHS prints to stdout, whatever its log options, when it repairs a presolved solution.
        presolve=mathopt.Emphasis.OFF,
    )
    for heuristic in PRESOLVING_HEURISTICS:
        parameters.highs.bool_options[f"mip_heuristic_run_{heuristic}"] = False
    result = mathopt.solve(model, mathopt.SolverType.HIGHS, params=parameters)
    if result.termination.reason == mathopt.TerminationReason.INFEASIBLE:
        return None
    if result.termination.reason != mathopt.TerminationReason.OPTIMAL:
        raise Unproved("the MILP ran out of time before it had a proof")
    values = result.variable_values()
    return {
        name: next(option for option, x in picks.items() if values[x] > 0.5)
        for name, picks in chosen.items()
    }


def _options(chores: Chores, horizon: int) -> dict[str, list[tuple[Label, int]]]:
    """Each task's labels and starts that leave room for the tasks before and after it."""
    order = in_order(chores.tasks)
    least = {task.id: min(task.minutes.values()) for task in order}
    before = dict.fromkeys(least, 0)
    behind = dict.fromkeys(least, 0)
    for task in order:
        before[task.id] = max([before[name] + least[name] for name in task.after], default=0)
    for task in reversed(order):
        for name in task.after:
            behind[name] = max(behind[name], behind[task.id] + least[task.id])
    cap = chores.latest_start()
    spans = [
        (task, label, range(before[task.id], min(cap, horizon - behind[task.id] - minutes) + 1))
        for task in order
        for label, minutes in task.minutes.items()
    ]
    entries = sum(
        len(span) * (task.minutes[label] * (2 + len(task.stations)) + 2 * len(task.after))
        for task, label, span in spans
    )
    if entries > MAX_ENTRIES:
        raise Unproved("the chores span too many minutes for a time-indexed MILP")
    options: dict[str, list[tuple[Label, int]]] = {name: [] for name in least}
    for task, label, span in spans:
        options[task.id] += [(label, start) for start in span]
    return options
