"""What decides whether chores are for training or for evaluation."""

from collections.abc import Iterable, Sequence

from bimanual_chore_scheduling.model import Chores

MIN_NAMELESS_TASKS = 6
"""Fewer tasks have too few sets of durations to spare an eighth, so their names count too."""


def split_key(chores: Chores) -> str:
    durations = [(min(t.minutes.values()), max(t.minutes.values())) for t in chores.tasks]
    return key_of([task.id for task in chores.tasks], durations)


def key_of(names: Sequence[str], durations: Iterable[tuple[int, int]]) -> str:
    """From each task's least and most minutes, which no renaming or swap of the arms changes."""
    key = str(sorted(durations))
    return key if len(names) >= MIN_NAMELESS_TASKS else f"{key} {' '.join(sorted(names))}"
