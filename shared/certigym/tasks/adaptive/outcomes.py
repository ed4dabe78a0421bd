"""The log of outcomes: each process appends to small files of its own, and old ones are dropped."""

import logging
import os
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from certigym.errors import BadInput
from certigym.puzzle.seeding import fingerprint
from certigym.text import brief

SEGMENT_BYTES = 32_000
FULL_SEGMENTS_KEPT = 32
"""Some 50,000 outcomes of an entry; older ones say nothing more about the model."""
IDLE_SEGMENTS_KEPT = 16
IDLE_SECONDS = 600

_TASK_ID = re.compile(
    r"(?P<env>.+?)-v\d+-train-(?P<seed>-?\d+)-(?P<index>\d+)-[0-9a-f]{8}"
    r"@(?P<difficulty>-?\d(?:\.\d+)?(?:e-\d+)?)(?:@(?P<entry>.+))?",
    re.DOTALL,
)
_LINE = re.compile(rb"^(\d{1,30}) (-?\d(?:\.\d+)?(?:e-\d+)?) ([01])\n", re.MULTILINE)

logger = logging.getLogger(__name__)


class TaskId(NamedTuple):
    """What the id of an adaptive task says."""

    entry: str
    seed: int
    number: int
    """The task's index in its entry's stream."""
    difficulty: float


class Outcome(NamedTuple):
    task: int
    difficulty: float
    solved: bool


def id_suffix(env: str, entry: str, difficulty: float) -> str:
    """What an adaptive task adds to its id, since its index no longer gives its difficulty."""
    return f"@{difficulty!r}" if entry == env else f"@{difficulty!r}@{entry}"


@lru_cache(maxsize=256)
def parse_id(task_id: str) -> TaskId:
    found = _TASK_ID.fullmatch(task_id) if isinstance(task_id, str) else None
    if found is None:
        raise BadInput(f"{brief(repr(task_id), 80)} is not the id of an adaptive task")
    entry = found["entry"] or found["env"]
    return TaskId(entry, int(found["seed"]), int(found["index"]), float(found["difficulty"]))


def entry_of(task_id: str) -> str:
    return parse_id(task_id).entry


def entry_folder(folder: str | Path, entry: str) -> Path:
    readable = re.sub(r"[^a-z0-9]+", "-", entry.lower())[:40]
    return Path(folder, "entries", f"{readable}-{fingerprint(entry)}")


class _Segment:
    """One file that only this process writes to."""

    def __init__(self, folder: Path) -> None:
        _drop_old_segments(folder)
        self.path = str(folder / f"{secrets.token_hex(8)}.log")
        self.size = 0
        Path(self.path).touch()

    def append(self, line: bytes) -> None:
        # Closing makes the line visible to other machines. A dropped segment is not made again.
        file = os.open(self.path, os.O_WRONLY | os.O_APPEND)
        try:
            self.size += os.write(file, line)
        finally:
            os.close(file)


_segments: dict[tuple[int, str, str], _Segment] = {}


def record(folder: str | Path, task_id: str, solved: bool) -> None:
    """Append one rollout's outcome. Safe from any thread, process or machine."""
    if solved not in (True, False):
        raise BadInput(f"solved must be true or false, not a reward: got {brief(repr(solved))}")
    task = parse_id(task_id)
    line = f"{task.number} {task.difficulty!r} {int(solved)}\n".encode()
    writer = (os.getpid(), str(folder), task.entry)
    try:
        if (segment := _segments.get(writer)) and segment.size < SEGMENT_BYTES:
            with suppress(FileNotFoundError):
                return segment.append(line)
        _segments[writer] = segment = _Segment(entry_folder(folder, task.entry))
        segment.append(line)
    except FileNotFoundError:
        raise BadInput(
            f"adaptive: {folder} has no entry {brief(task.entry)!r}; the process that scores must "
            "see the same folder as the one that makes the tasks"
        ) from None
    except OSError as error:
        # One outcome fewer only delays the level. It must not cost the rollout its reward.
        _segments.pop(writer, None)
        logger.warning("adaptive: an outcome was not recorded in %s: %s", folder, error)


class OutcomeReader:
    """Reads each whole line of one entry's log once. A line that is torn or damaged is skipped."""

    def __init__(self, folder: Path, offsets: dict[str, int]) -> None:
        self._folder = folder
        self.offsets = offsets
        """How far each segment has been read."""

    def read_new(self) -> Iterator[Outcome]:
        names = [name for name in os.listdir(self._folder) if name.endswith(".log")]  # noqa: PTH208
        self.offsets = {name: self.offsets.get(name, 0) for name in names}
        unfinished = [name for name in names if self.offsets[name] < SEGMENT_BYTES]
        for name, status in _oldest_first(self._folder, unfinished):
            if status.st_size > self.offsets[name]:
                for task, difficulty, solved in _LINE.findall(self._whole_lines(name)):
                    yield Outcome(int(task), float(difficulty), solved == b"1")

    def _whole_lines(self, name: str) -> bytes:
        try:
            with (self._folder / name).open("rb") as file:
                file.seek(self.offsets[name])
                text = file.read(2 * SEGMENT_BYTES)
        except FileNotFoundError:
            return b""
        text = text[: text.rfind(b"\n") + 1]
        self.offsets[name] += len(text)
        return text


def _oldest_first(folder: Path, names: list[str]) -> list[tuple[str, os.stat_result]]:
    found = []
    for name in names:
        with suppress(FileNotFoundError):  # another writer has just dropped it
            found.append((name, os.stat(f"{folder}/{name}")))  # noqa: PTH116
    return sorted(found, key=lambda segment: segment[1].st_mtime_ns)


def _drop_old_segments(folder: Path) -> None:
    full, idle = [], []
    names = [path.name for path in folder.glob("*.log")]
    for name, status in _oldest_first(folder, names):
        if status.st_size >= SEGMENT_BYTES:
            full.append(name)
        elif time.time() - status.st_mtime > IDLE_SECONDS:
            idle.append(name)
    for name in full[:-FULL_SEGMENTS_KEPT] + idle[:-IDLE_SEGMENTS_KEPT]:
        (folder / name).unlink(missing_ok=True)
