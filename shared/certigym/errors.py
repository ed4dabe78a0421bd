"""Every error that certigym raises on purpose."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from certigym.text import brief

MAX_CAUSES = 5


class BadInput(ValueError):
    """An option, instance or file that cannot be used."""


class Unsolvable(BadInput):
    """The instance has no solution, or several where it must have one."""


class Unproved(ValueError):
    """A solver ran out of time before it had a proof."""


class GenerationFailed(ValueError):
    """A generator reached its ceiling. The task is never swapped for another."""


class WrongInstance(RuntimeError):
    """Stored ground truth proved wrong, so no reward can be trusted."""


class Unreadable(Exception):
    """A reply holds no answer that can be read. Grading turns this into a verdict."""


def describe(error: ValidationError, noun: str) -> str:
    """One line that names each bad option or field."""
    causes = []
    for cause in error.errors(include_url=False)[:MAX_CAUSES]:
        path = brief(".".join(map(str, cause["loc"])), 120)
        if cause["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
            causes.append(f"unknown {noun} {path}")
            continue
        message = cause["msg"].removeprefix("Value error, ")
        if cause["type"] not in ("value_error", "missing", "json_invalid"):
            message += f", got {brief(repr(cause['input']))}"
        causes.append(f"{noun} {path}: {message}" if path else message)
    return "; ".join(causes)


@contextmanager
def located(where: str) -> Iterator[None]:
    """Say which row or task an error is about."""
    try:
        yield
    except (BadInput, Unproved, WrongInstance) as error:
        raise type(error)(f"{where}: {error}") from None
