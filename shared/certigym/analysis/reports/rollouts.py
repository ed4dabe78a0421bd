"""One rollout, as a conversation and as a picture."""

from collections.abc import Iterator
from itertools import zip_longest

from certigym.analysis.runs.traces import Rollout
from certigym.analysis.scores.track import MAX_EPISODE_SECONDS, departure
from certigym.errors import Unproved
from certigym.puzzle.episode import MoveEpisode
from certigym.tasks import dispatch, registry
from certigym.trainers.verifiers.transcript import Reply


def turns(rollout: Rollout) -> Iterator[tuple[str, str]]:
    """A heading and the text of each message after the prompt."""
    pairs = zip_longest(rollout.replies, rollout.feedback[: len(rollout.replies)])
    for number, (reply, feedback) in enumerate(pairs, 1):
        heading = f"Reply {number}" if len(rollout.replies) > 1 else "Reply"
        yield f"{heading} (cut off)" if reply.cut_off else heading, reply.text
        if feedback is not None:
            yield "Feedback", feedback


def telling_moment(rollout: Rollout) -> tuple[MoveEpisode, str]:
    """Of a rollout in moves: where it left the track for good, or else its end; and which."""
    end = rollout.replay()
    assert isinstance(end, MoveEpisode)
    if end.finish().solved:
        return end, f"solved at turn {end.replies}"
    try:
        left = departure(rollout, MAX_EPISODE_SECONDS)
    except Unproved:
        return end, "the end; where it left the track is unproved"
    if left is None:
        return end, "unfinished, but still on track"
    return left, f"left the track for good at turn {left.replies}"


def draw_rollout(rollout: Rollout, kind: str) -> bytes:
    from certigym.analysis.pictures import draw_answer, draw_task

    puzzle = registry.puzzle(rollout.task.env)
    if rollout.in_moves:
        moment, title = telling_moment(rollout)
        violations = moment.progress.violations
        return draw_answer(puzzle, moment.instance, moment.placed, title, violations, kind)
    last = rollout.replies[-1] if rollout.replies else Reply("", cut_off=False)
    options = dispatch.reward_options_of(puzzle, rollout.task.scoring)
    return draw_task(rollout.task.instance, last.text, kind, cut_off=last.cut_off, **options)
