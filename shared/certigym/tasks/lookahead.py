"""An endless stream that can be passed over for nothing, and is made ahead where it is used."""

import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

J = TypeVar("J")
R = TypeVar("R")

OrderedMap = Callable[[Callable[[J], R | Exception], Iterable[J]], Iterator[R | Exception]]


@dataclass(eq=False)
class _Order(Generic[J, R]):
    job: J
    started: bool = False
    result: R | Exception | None = None


class Lookahead(Iterator[Callable[[], R]], Generic[J, R]):
    """For each job, a function that returns its result.

    Nothing is made until one of those is called. From then on `ordered_map` reads ahead: first the
    jobs whose functions are still held, and then those not yet handed out.
    """

    def __init__(
        self, make: Callable[[J], R], jobs: Iterator[J], ordered_map: OrderedMap[J, R]
    ) -> None:
        self._make = partial(_result_or_error, make)
        # The map holds the backlog and not this object, so no cycle keeps its workers alive.
        self._backlog: _Backlog[J, R] = _Backlog(jobs)
        self._results = ordered_map(self._make, self._backlog)
        self._lock = threading.Lock()

    def __next__(self) -> Callable[[], R]:
        with self._lock:
            return partial(self._result, self._backlog.hand_out())

    def _result(self, order: _Order[J, R]) -> R:
        with self._lock:
            self._backlog.wanted = order
            while order.result is None:
                if (result := next(self._results, None)) is not None:
                    self._backlog.in_progress.popleft().result = result
                else:  # the map has ended, with the stream or on an interrupt
                    order.result = self._make(order.job)
        if isinstance(order.result, Exception):
            raise order.result
        return order.result


class _Backlog(Iterator[J], Generic[J, R]):
    """The jobs, in the order in which to start them."""

    def __init__(self, jobs: Iterator[J]) -> None:
        self._jobs = jobs
        self._end: Exception | None = None
        self._handed_out: deque[weakref.ref[_Order[J, R]]] = deque()
        self._started_early: deque[_Order[J, R]] = deque()
        self.wanted: _Order[J, R] | None = None
        self.in_progress: deque[_Order[J, R]] = deque()

    def hand_out(self) -> _Order[J, R]:
        if self._started_early:
            return self._started_early.popleft()
        if self._end:
            raise self._end
        while self._handed_out and self._handed_out[0]() is None:
            self._handed_out.popleft()
        order: _Order[J, R] = _Order(next(self._jobs))
        self._handed_out.append(weakref.ref(order))
        return order

    def __next__(self) -> J:
        order = self.wanted
        while (order is None or order.started) and self._handed_out:
            order = self._handed_out.popleft()()
        if order is None or order.started:
            try:
                order = _Order(next(self._jobs))
            except Exception as error:  # it is raised in its place in the stream
                self._end = self._end or error
                raise StopIteration from None
            self._started_early.append(order)
        order.started = True
        self.in_progress.append(order)
        return order.job


def _result_or_error(make: Callable[[J], R], job: J) -> R | Exception:
    """A job that fails must not end the map: it may be one that was passed over."""
    try:
        return make(job)
    except Exception as error:
        return error
