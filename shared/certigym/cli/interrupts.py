"""Ctrl-C and SIGTERM, while a solver is in compiled code that takes no notice of them."""

import os
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

GRACE_SECONDS = 1.5
EXIT_INTERRUPTED = 130


@contextmanager
def prompt_exit() -> Iterator[None]:
    """End the process if an interrupt has not unwound this block within the grace time.

    Nothing is lost by that: a file has no name until it is whole, and workers follow their parent.
    """
    receiver, sender = socket.socketpair()
    unwound = threading.Event()

    def watch() -> None:
        with receiver:
            while number := receiver.recv(1):
                if number[0] in (signal.SIGINT, signal.SIGTERM) and not unwound.wait(GRACE_SECONDS):
                    sys.stdout.flush()
                    os._exit(EXIT_INTERRUPTED)

    sender.setblocking(False)
    before = signal.set_wakeup_fd(sender.fileno())
    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        unwound.set()
        signal.set_wakeup_fd(before)
        sender.close()
