"""Chores played move by move: a move places or replaces some of the tasks."""

import math

from bimanual_chore_scheduling import checker, prompt
from bimanual_chore_scheduling.model import Chores, Schedule
from bimanual_chore_scheduling.solvers import exact
from certigym import Moves, Progress, Rng, Unreadable


def instructions(chores: Chores) -> str:
    return (
        "End each move with JSON that lists the tasks that it places, like:\n"
        f"{prompt.example(chores)}\n"
        "The first whole schedule that breaks no rule is final, however long it takes."
    )


def merge(chores: Chores, placed: Schedule, text: str) -> Schedule:
    move = checker.read_entries(chores, text)
    if not move:
        raise Unreadable("The schedule places no task.")
    return placed | move


def progress(chores: Chores, placed: Schedule) -> Progress:
    entries = sorted(placed.items(), key=lambda entry: entry[1][1])
    listed = ", ".join([f"{name} {label} at {start}" for name, (label, start) in entries])
    return Progress(
        placed=f"Placed: {listed or 'nothing'}.",
        left=checker.unplaced(chores, placed),
        violations=tuple(checker.violations(chores, placed)),
    )


def can_complete(chores: Chores, placed: Schedule, time_limit: float) -> bool:
    if any(checker.violations(chores, placed)):
        return False
    whole = exact.Solver(chores).complete(placed, time_limit)
    # The judge raises if the stored optimum has just been beaten.
    return whole is not None and checker.judge(chores, whole).status == "solved"


def split(chores: Chores, reply: str, most: int) -> list[str]:
    entries = list(checker.read_entries(chores, reply).items())
    size = math.ceil(len(entries) / most)
    return [prompt.reply_for(dict(entries[i : i + size])) for i in range(0, len(entries), size)]


def probe(chores: Chores, placed: Schedule, progress: Progress, rng: Rng) -> str:
    """Starts all at minute 0, then puts off each blamed task until its cause ends."""
    tasks = {task.id: task for task in chores.tasks}
    move: Schedule = {name: (tasks[name].fastest_label(), 0) for name in progress.left}
    # Mending every rule at once puts off too much.
    for broken in progress.violations[: 1 + len(tasks) * 3 // 5]:
        if broken.kind == "precedence":
            *waiting, cause = broken.subjects
        else:
            cause, *waiting = sorted(broken.subjects, key=lambda name: placed[name][1])
        label, start = placed[cause]
        end = start + tasks[cause].minutes[label]
        if not waiting:  # put off too far, or named alone
            move[cause] = label, rng.between(0, chores.latest_start())
        for name in waiting:
            label, start = move.get(name, placed[name])
            move[name] = label, max(start, end)
    return prompt.reply_for(placed | move)


MOVES: Moves[Chores, Schedule] = Moves(
    instructions=instructions,
    start=lambda chores: {},
    merge=merge,
    progress=progress,
    can_complete=can_complete,
    split=split,
    probe=probe,
)
