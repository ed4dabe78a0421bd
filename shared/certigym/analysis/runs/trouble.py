"""What went wrong between a run and its endpoint, in words."""

from collections import Counter
from collections.abc import Iterator, Sequence

from certigym.analysis.runs.model import Model
from certigym.analysis.runs.traces import MISHAPS, Error, Rollout
from certigym.analysis.statistics import grouped
from certigym.text import brief

MAX_CAUSES = 3
MAX_MESSAGE_CHARS = 500
UNAUTHORISED, NOT_FOUND, UNAVAILABLE, TIMED_OUT = 401, 404, 503, 504


def befalls_every_task(error: Error) -> bool:
    """Whether an error is about the endpoint itself, so that other tasks would meet it too."""
    return error.status_code in (UNAUTHORISED, NOT_FOUND) or _is_unreachable(error)


def warnings(rollouts: Sequence[Rollout], model: Model | None) -> Iterator[str]:
    errors = [rollout.error for rollout in rollouts if rollout.error]
    # Not by message, which often holds a request's id.
    causes = grouped(errors, lambda error: error.status_code).values()
    for alike in sorted(causes, key=len, reverse=True)[:MAX_CAUSES]:
        [(error, _)] = Counter(alike).most_common(1)
        yield (
            f"{len(alike)} of {len(rollouts)} rollouts errored and have no score: "
            f"{brief(error.message, MAX_MESSAGE_CHARS)}{_hint(error, model) if model else ''}"
        )
    mishaps = Counter(name for rollout in rollouts for name in rollout.mishaps)
    for name, count in mishaps.items():
        yield f"{count} of {len(rollouts)} rollouts {MISHAPS[name]}."


def _hint(error: Error, model: Model) -> str:
    if _is_unreachable(error) or error.status_code == NOT_FOUND:
        return f"\nIs {model.name} being served at {model.address}?"
    if error.status_code == UNAUTHORISED:
        return f"\nThe key is read from {model.api_key_var}; --api-key-var names another variable."
    if error.status_code == TIMED_OUT and not _is_answer(error):
        return "\n--timeout sets how long a request may take."
    return ""


def _is_unreachable(error: Error) -> bool:
    """No connection was made; one that was dropped may be the fault of a single prompt."""
    dropped = "disconnected" in error.message
    return error.status_code == UNAVAILABLE and not _is_answer(error) and not dropped


def _is_answer(error: Error) -> bool:
    """Whether the status is the server's own. verifiers also gives one to a failed connection."""
    return f"upstream {error.status_code}" in error.message
