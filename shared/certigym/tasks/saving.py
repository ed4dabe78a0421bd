"""Files that are never left half written."""

import glob
import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from certigym.errors import BadInput

ABANDONED_SECONDS = 600


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes its name only once it is complete. A symbolic link is written through.

    Until then it has no name at all, so even a killed process leaves nothing behind.
    """
    target = Path(os.path.realpath(path.expanduser()))
    if target.exists() and not target.is_file():
        raise BadInput(f"{path} is {'a folder' if target.is_dir() else 'not an ordinary file'}")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=target.parent) as nameless:
        yield nameless
        nameless.seek(0)
        _publish(nameless, target)


def save(path: Path, content: bytes) -> None:
    with whole_file(path) as file:
        file.write(content)


def _publish(content: IO[bytes], target: Path) -> None:
    _remove_abandoned(target)
    partial = target.with_name(f".{target.name}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("xb") as file:
            with suppress(OSError):  # the file may be new, or its file system without modes
                shutil.copymode(target, partial)
            shutil.copyfileobj(content, file)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _remove_abandoned(target: Path) -> None:
    """What a process left that was killed in the moment of copying."""
    for partial in target.parent.glob(f".{glob.escape(target.name)}.*.partial"):
        with suppress(OSError):
            if time.time() - partial.stat().st_mtime > ABANDONED_SECONDS:
                partial.unlink()
