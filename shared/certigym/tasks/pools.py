"""Other processes to run work in: on this machine, or on a Ray cluster."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from multiprocessing import resource_tracker, util
from typing import Any, Protocol

from certigym.errors import BadInput

IDLE_SECONDS = 300
PARENT_CHECK_SECONDS = 0.5


class Pool(Protocol):
    size: int

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]: ...

    def close(self) -> None:
        """Drop all unfinished work."""


def may_start_processes() -> bool:
    """A daemon, such as a DataLoader's worker, may have no children."""
    return not multiprocessing.current_process().daemon


class LocalPool:
    def __init__(self, size: int) -> None:
        from joblib.externals.loky import ProcessPoolExecutor

        self.size = size
        # loky would start this in `submit`, and starting it unblocks Ctrl-C.
        resource_tracker.ensure_running()
        # Unlike multiprocessing, loky does not rerun the main script in its workers.
        self._executor = ProcessPoolExecutor(
            size, timeout=IDLE_SECONDS, initializer=_serve, initargs=(os.getpid(),)
        )
        # It runs once, never in a forked copy, and at the latest before multiprocessing waits for
        # children at exit. `weakref.finalize` would not run in a child that multiprocessing forked.
        self._kill = util.Finalize(self, _kill_workers, (self._executor,), exitpriority=100)

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        # Workers start here and inherit the mask, so Ctrl-C cannot break into their imports.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            future: Future[Any] = self._executor.submit(function, *arguments)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        return future

    def close(self) -> None:
        self._kill()


def _kill_workers(executor: Any) -> None:
    # loky's thread dies with a KeyError if work is still queued when workers are killed.
    executor._work_ids.queue.clear()
    executor.shutdown(kill_workers=True)


def _serve(parent: int) -> None:
    """Run in each worker: leave Ctrl-C to the parent, and end when it ends, however it ends."""

    def follow_parent() -> None:
        while os.getppid() == parent:
            time.sleep(PARENT_CHECK_SECONDS)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()


class RayPool:
    """Ray itself runs the work of a lost worker again."""

    def __init__(self, address: str) -> None:
        try:
            import ray
        except ImportError:
            raise BadInput("--ray needs Ray: install certigym's `ray` extra") from None
        try:
            ray.init(address=address, log_to_driver=False, logging_level=logging.ERROR)
        except (ConnectionError, ValueError) as error:
            raise BadInput(f"cannot reach the Ray cluster at {address}: {error}") from None
        self._ray = ray
        self.size = max(1, int(ray.cluster_resources().get("CPU", 1)))

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        future: Future[Any] = self._ray.remote(function).remote(*arguments).future()
        return future

    def close(self) -> None:
        self._ray.shutdown()
