"""An ordered map that moves to other processes where that pays, and reads only a little ahead."""

import logging
import multiprocessing
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any, Generic, NamedTuple, TypeVar

from certigym.errors import BadInput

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
IDLE_SECONDS = 300


class Pool(NamedTuple):
    submit: Callable[..., Future[Any]]
    size: int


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
) -> Generator[R, None, None]:
    """`map`, with the same results for any `workers` (None: as many as pay) or Ray cluster."""
    items = iter(items)
    pool: AbstractContextManager[Pool]
    if ray:
        pool = _ray_pool(ray)
    elif workers == 1 or multiprocessing.current_process().daemon:  # a daemon may have no children
        yield from map(function, items)
        return
    elif workers:
        pool = _local_pool(workers)
    else:
        if not (yield from _until_slow(function, items, total)):
            return
        from joblib import cpu_count

        if cpu_count() == 1:
            yield from map(function, items)
            return
        pool = _local_pool(min(cpu_count(), MAX_AUTOMATIC_WORKERS))
    with pool as running:
        yield from _ahead(function, items, running, total)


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


def _ahead(
    function: Callable[[T], R], items: Iterator[T], pool: Pool, total: int | None
) -> Iterator[R]:
    # joblib.Parallel would run ahead without limit, and an endless stream would fill the memory.
    pending: deque[Future[Batch[R]]] = deque()
    largest = MAX_BATCH if total is None else min(MAX_BATCH, total // (4 * pool.size) + 1)
    size = 1
    while True:
        while len(pending) < pool.size * BATCHES_AHEAD and (chunk := list(islice(items, size))):
            pending.append(pool.submit(_run_batch, function, chunk))
        if not pending:
            return
        batch = pending.popleft().result()
        yield from batch.results
        if batch.error:
            raise batch.error
        fitting = int(BATCH_SECONDS * len(batch.results) / max(batch.seconds, 1e-6))
        size = max(1, min(fitting, 2 * size, largest))


def _run_batch(function: Callable[[T], R], items: list[T]) -> Batch[R]:
    began = time.perf_counter()
    results: list[R] = []
    try:
        results.extend(map(function, items))
    except Exception as error:
        return Batch(results, 0.0, error)
    return Batch(results, time.perf_counter() - began, None)


@contextmanager
def _local_pool(size: int) -> Iterator[Pool]:
    from joblib.externals.loky import ProcessPoolExecutor

    # Unlike multiprocessing, loky does not rerun the main script in its workers.
    executor = ProcessPoolExecutor(size, timeout=IDLE_SECONDS)
    try:
        yield Pool(executor.submit, size)
    finally:
        # loky's thread dies with a KeyError if work is still queued when workers are killed.
        executor._work_ids.queue.clear()
        executor.shutdown(kill_workers=True)


@contextmanager
def _ray_pool(address: str) -> Iterator[Pool]:
    try:
        import ray
    except ImportError:
        raise BadInput("--ray needs Ray: install certigym's `ray` extra") from None
    try:
        ray.init(address=address, log_to_driver=False, logging_level=logging.ERROR)
    except (ConnectionError, ValueError) as error:
        raise BadInput(f"cannot reach the Ray cluster at {address}: {error}") from None
    try:
        yield Pool(
            lambda function, *arguments: ray.remote(function).remote(*arguments).future(),
            max(1, int(ray.cluster_resources().get("CPU", 1))),
        )
    finally:
        ray.shutdown()
