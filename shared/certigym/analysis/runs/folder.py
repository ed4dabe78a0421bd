"""A run's folder, which one process holds at a time and only an unfinished run gives again."""

import fcntl
import json
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any

from certigym.errors import BadInput
from certigym.puzzle.seeding import digest
from certigym.tasks.saving import save

STATE_FILE = "run.json"
LOCK_FILE = ".lock"


class Start(Enum):
    """What to do about the latest run of the same command."""

    RESUME = auto()
    """Take it up if it was interrupted."""
    FRESH = auto()
    RETRY_ERRORS = auto()
    """Take it up even if it finished."""


@dataclass(frozen=True)
class RunFolder:
    path: Path
    signature: str
    """The same for two commands that play the same tasks with the same players."""
    began: int
    resumed: bool = False

    def mark(self, *, finished: bool) -> None:
        state = {"signature": self.signature, "began": self.began, "finished": finished}
        save(self.path / STATE_FILE, json.dumps(state).encode())


@contextmanager
def claim(output_dir: Path, command: str, identity: object, start: Start) -> Iterator[RunFolder]:
    """A folder of this process's own. `identity` is all that decides the run's results, as JSON."""
    signature = f"{digest(json.dumps(identity, sort_keys=True)):032x}"
    # Only the latest: an earlier one may be of weights that have since been replaced.
    latest = max(_runs(output_dir, command, signature), key=lambda run: run.began, default=None)
    with ExitStack() as locks:
        # The state is read under the lock, since its holder may just have finished.
        if start is not Start.FRESH and latest and _lock(latest.path, locks):
            finished = _state(latest.path).get("finished")
            if start is Start.RETRY_ERRORS or not finished:
                latest.mark(finished=False)
                yield latest
                return
            locks.close()
        if start is Start.RETRY_ERRORS:
            cause = f"{latest.path} is still running" if latest else "it has not run before"
            raise BadInput(f"--retry-errors needs this same command's run in {output_dir}: {cause}")
        output_dir.mkdir(parents=True, exist_ok=True)
        prefix = time.strftime(f"{command}-%Y%m%d-%H%M%S-")
        run = RunFolder(
            output_dir / Path(tempfile.mkdtemp(prefix=prefix, dir=output_dir)).name,
            signature,
            time.time_ns(),
        )
        _lock(run.path, locks)
        run.mark(finished=False)
        yield run


def run_of(traces: Path) -> Path:
    """The run that a file of traces belongs to. For `vf-eval`'s, that is the file's own folder."""
    leg = traces.absolute().parent
    return leg.parent if (leg.parent / STATE_FILE).exists() else leg


def is_unfinished(run: Path) -> bool:
    return _state(run).get("finished") is False


def _runs(output_dir: Path, command: str, signature: str) -> Iterator[RunFolder]:
    for path in output_dir.glob(f"{command}-*"):
        state = _state(path)
        if state.get("signature") == signature:
            yield RunFolder(path, signature, state["began"], resumed=True)


def _state(run: Path) -> dict[str, Any]:
    try:
        return dict(json.loads((run / STATE_FILE).read_bytes()))
    except (OSError, ValueError, TypeError):  # someone else's folder
        return {}


def _lock(run: Path, locks: ExitStack) -> bool:
    """Whether the run was free. The system frees it again however this process ends."""
    file = locks.enter_context((run / LOCK_FILE).open("a"))
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
