"""Players that do not search."""

from bimanual_chore_scheduling import bounds, greedy
from bimanual_chore_scheduling.model import Chore, Chores, Label, Schedule, in_order
from bimanual_chore_scheduling.prompt import reply_for
from certigym.puzzle.seeding import Rng


def constant(chores: Chores, rng: Rng) -> str:
    return reply_for({task.id: (_fastest_label(task), 0) for task in chores.tasks})


def random_starts(chores: Chores, rng: Rng) -> str:
    cap = chores.latest_start()
    return reply_for(
        {task.id: (rng.choice(list(task.minutes)), rng.between(0, cap)) for task in chores.tasks}
    )


def one_at_a_time(chores: Chores, rng: Rng) -> str:
    schedule: Schedule = {}
    now = 0
    for task in in_order(chores.tasks):
        label = _fastest_label(task)
        schedule[task.id] = label, now
        now += task.minutes[label]
    return reply_for(schedule)


def longest_first(chores: Chores, rng: Rng) -> str:
    return reply_for(greedy.list_schedule(chores, bounds.paths(chores).fastest))


def critical_path_first(chores: Chores, rng: Rng) -> str:
    return reply_for(greedy.list_schedule(chores, bounds.paths(chores).ahead()))


def _fastest_label(task: Chore) -> Label:
    return min(task.minutes, key=task.minutes.__getitem__)


POLICIES = {
    "constant": constant,
    "random": random_starts,
    "one_at_a_time": one_at_a_time,
    "longest_first": longest_first,
    "critical_path_first": critical_path_first,
}
