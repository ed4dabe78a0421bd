"""When a failed episode in moves left the track for good."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from certigym.analysis.runs.traces import Rollout
from certigym.errors import Unproved
from certigym.puzzle.episode import MoveEpisode

MAX_EPISODE_SECONDS = 5.0
SPARE_SECONDS = 15.0
SECONDS_PER_EPISODE = 0.25
"""A report's episodes share this much each, and the spare; what is left undecided is unproved."""


@dataclass(frozen=True)
class Departures:
    failed: int
    by_turn: dict[int, int]
    """How many left the track for good at each turn."""
    median_turn: float | None
    still_on_track: int
    """They ended unfinished, but could still have been won."""
    unproved: int


def departure(rollout: Rollout, time_limit: float) -> MoveEpisode | None:
    """The episode just after the move from which it was never on track again.

    None if it ended on track. Raises `Unproved` after `time_limit` seconds in all.
    """
    deadline = time.monotonic() + time_limit
    left = None
    # Backwards, since a later move can undo a mistake.
    for moment in reversed(rollout.moments()):
        assert isinstance(moment, MoveEpisode)
        if left is None or moment.placed != left.placed:
            seconds = deadline - time.monotonic()
            if seconds <= 0:
                raise Unproved(f"no proof of where it left the track within {time_limit:g} s")
            if moment.replies == 0 or moment.on_track(seconds):
                break
        left = moment
    return left


def departures(rollouts: Sequence[Rollout]) -> Departures | None:
    """None unless a rollout was played in moves."""
    in_moves = [rollout for rollout in rollouts if rollout.in_moves]
    if not in_moves:
        return None
    failed = [rollout for rollout in in_moves if rollout.scored and not rollout.solved]
    turns, unproved, deadline = [], 0, time.monotonic() + SPARE_SECONDS
    for rollout in failed:
        deadline += SECONDS_PER_EPISODE
        try:
            moment = departure(rollout, min(MAX_EPISODE_SECONDS, deadline - time.monotonic()))
        except Unproved:
            unproved += 1
            continue
        if moment:
            turns.append(moment.replies)
    return Departures(
        failed=len(failed),
        by_turn=dict(sorted(Counter(turns).items())),
        median_turn=median(turns) if turns else None,
        still_on_track=len(failed) - len(turns) - unproved,
        unproved=unproved,
    )
