"""An ordered map that moves to other processes where that is faster, and reads little ahead."""

import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Generic, TypeVar

from certigym.errors import GenerationFailed
from certigym.tasks.pools import LocalPool, Pool, RayPool, may_start_processes

T = TypeVar("T")
R = TypeVar("R")

PROBE_SECONDS = 0.5
"""Work done in this process before its cost is judged."""
WORTH_SECONDS = 3.0
"""Work left that outweighs starting processes and importing solvers in them."""
STALL_SECONDS = 0.002
"""The cost of an item above which a stream of unknown length is made ahead."""
BATCH_SECONDS = 0.1
MAX_BATCH = 500
BATCHES_AHEAD = 16
"""For each worker; enough that one slow proof does not idle the rest."""
MAX_AUTOMATIC_WORKERS = 16
MAX_RESTARTS = 3
"""Of the workers, for one batch. Work is deterministic, so it is simply run again."""


@dataclass(frozen=True)
class Batch(Generic[R]):
    results: list[R]
    seconds: float
    error: Exception | None
    """Raised after `results`, so that an error arrives where it would in one process."""


def ordered_map(
    function: Callable[[T], R],
    items: Iterable[T],
    *,
    total: int | None = None,
    workers: int | None = None,
    ray: str | None = None,
    max_ahead: int | None = None,
) -> Generator[R, None, None]:
    """`map`, with the same results for any `workers` (None: as many as speed it up) or cluster.

    No more than `max_ahead` items are taken before their results are asked for.
    """
    items = iter(items)
    if ray:
        yield from _in_pool(function, items, partial(RayPool, ray), total, max_ahead)
        return
    if workers is None and may_start_processes():
        if not (yield from _until_slow(function, items, total)):
            return
        from joblib import cpu_count

        workers = min(cpu_count(), MAX_AUTOMATIC_WORKERS)
    if workers and workers > 1 and may_start_processes():
        yield from _in_pool(function, items, partial(LocalPool, workers), total, max_ahead)
    else:
        yield from map(function, items)


def _until_slow(
    function: Callable[[T], R], items: Iterator[T], total: int | None
) -> Generator[R, None, bool]:
    """Map in this process; return True as soon as other processes would be faster."""
    spent = slowest = 0.0
    for done, item in enumerate(items, 1):
        began = time.perf_counter()
        result = function(item)
        seconds = time.perf_counter() - began
        yield result
        # The slowest item is left out: it is usually the one that imported a solver.
        spent, slowest = spent + min(seconds, slowest), max(seconds, slowest)
        if spent > PROBE_SECONDS:
            each = spent / done
            if each > STALL_SECONDS if total is None else each * (total - done) > WORTH_SECONDS:
                return True
    return False


class _Chunks(Generic[T]):
    """The items, some at a time. An error in reading them waits until those before it are done."""

    def __init__(self, items: Iterator[T]) -> None:
        self._items = items
        self._error: Exception | None = None

    def take(self, size: int) -> list[T]:
        chunk: list[T] = []
        try:
            chunk.extend(islice(self._items, 0 if self._error else size))
        except Exception as error:
            self._error = error
        return chunk

    def rest(self) -> Iterator[T]:
        if self._error:
            raise self._error
        yield from self._items


def _in_pool(
    function: Callable[[T], R],
    items: Iterator[T],
    start_pool: Callable[[], Pool],
    total: int | None,
    max_ahead: int | None,
) -> Iterator[R]:
    # joblib.Parallel would run ahead without limit, and an endless stream would fill the memory.
    pool, owner, chunks = start_pool(), os.getpid(), _Chunks(items)
    batches, largest = _window(pool.size, total, max_ahead)
    waiting: deque[list[T]] = deque()
    running: deque[Future[Batch[R]]] = deque()
    size, restarts = 1, 0
    try:
        # A forked child has the pool's queues but not its threads, so it goes on alone.
        while os.getpid() == owner:
            while len(waiting) < batches and (chunk := chunks.take(size)):
                waiting.append(chunk)
            if not waiting:
                break
            try:
                for chunk in islice(waiting, len(running), None):
                    running.append(pool.submit(_run_batch, function, chunk))
                batch = running.popleft().result()
            except BrokenExecutor as error:
                if (restarts := restarts + 1) > MAX_RESTARTS:
                    raise GenerationFailed(
                        f"a worker process died {restarts} times on the same tasks, perhaps for "
                        "lack of memory; try fewer workers"
                    ) from error
                pool.close()
                pool, running = start_pool(), deque()
                continue
            waiting.popleft()
            restarts = 0
            yield from batch.results
            if batch.error:
                raise batch.error
            fitting = int(BATCH_SECONDS * len(batch.results) / max(batch.seconds, 1e-6))
            size = max(1, min(fitting, 2 * size, largest))
    finally:
        pool.close()
    yield from map(function, chain(*waiting, chunks.rest()))


def _window(workers: int, total: int | None, max_ahead: int | None) -> tuple[int, int]:
    """How many batches may be under way, and the most items in one."""
    if max_ahead:
        batches = min(max_ahead, 4 * workers)
        return batches, max_ahead // batches
    largest = MAX_BATCH if total is None else min(MAX_BATCH, total // (4 * workers) + 1)
    return workers * BATCHES_AHEAD, largest


def _run_batch(function: Callable[[T], R], items: list[T]) -> Batch[R]:
    began = time.perf_counter()
    results: list[R] = []
    try:
        results.extend(map(function, items))
    except Exception as error:
        return Batch(results, 0.0, error)
    return Batch(results, time.perf_counter() - began, None)
