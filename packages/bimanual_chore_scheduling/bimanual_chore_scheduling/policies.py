"""Players that do not search."""

from itertools import cycle

from bimanual_chore_scheduling import shape
from bimanual_chore_scheduling.model import ARMS, Chores, Schedule, in_order
from bimanual_chore_scheduling.options import ChoreOptions
from bimanual_chore_scheduling.prompt import reply_for
from bimanual_chore_scheduling.solvers import bounds, greedy
from certigym.puzzle.seeding import Rng


def constant(chores: Chores, rng: Rng) -> str:
    return reply_for({task.id: (task.fastest_label(), 0) for task in chores.tasks})


def alternate_arms(chores: Chores, rng: Rng) -> str:
    """Everything at minute 0, on the left and the right arm in turn."""
    schedule: Schedule = {}
    for task, arm in zip(chores.tasks, cycle(ARMS)):
        schedule[task.id] = arm if arm in task.minutes else task.fastest_label(), 0
    return reply_for(schedule)


def random_starts(chores: Chores, rng: Rng) -> str:
    cap = chores.latest_start()
    return reply_for(
        {task.id: (rng.choice(list(task.minutes)), rng.between(0, cap)) for task in chores.tasks}
    )


def one_at_a_time(chores: Chores, rng: Rng) -> str:
    schedule: Schedule = {}
    now = 0
    for task in in_order(chores.tasks):
        label = task.fastest_label()
        schedule[task.id] = label, now
        now += task.minutes[label]
    return reply_for(schedule)


def longest_first(chores: Chores, rng: Rng) -> str:
    return reply_for(greedy.list_schedule(chores, bounds.paths(chores).fastest))


def critical_path_first(chores: Chores, rng: Rng) -> str:
    return reply_for(greedy.list_schedule(chores, bounds.paths(chores).ahead()))


def blind_rate(difficulty: float, options: ChoreOptions) -> float:
    """`alternate_arms` wins half of the pairs, and no blind policy wins anything larger."""
    return 0.5 if shape.size_of(difficulty, options.tasks, options.chains).tasks == 2 else 0.0


POLICIES = {
    "constant": constant,
    "alternate_arms": alternate_arms,
    "random": random_starts,
    "one_at_a_time": one_at_a_time,
    "longest_first": longest_first,
    "critical_path_first": critical_path_first,
}
BLIND_POLICIES = ("constant", "alternate_arms", "random", "one_at_a_time")
