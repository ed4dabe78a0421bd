"""How long work tells its caller how it is going."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Monitor(NamedTuple):
    progress: Callable[[str, int | None], AbstractContextManager[Callable[[int], None]]]
    """Takes a label and the total, and yields a function that takes the count done."""
    note: Callable[[str], None]

    def tracked(self, items: Iterable[T], label: str, total: int | None) -> Iterator[T]:
        with self.progress(label, total) as update:
            for done, item in enumerate(items, 1):
                update(done)
                yield item


SILENT = Monitor(lambda label, total: nullcontext(lambda done: None), lambda text: None)
