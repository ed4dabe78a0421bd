"""Difficulty that follows the model.

Whatever scores a rollout appends its outcome to a folder (`outcomes`). A `teacher` for each entry
reads them, updates a `belief` about the model, and sets the difficulty of the next job (`jobs`).
No file has two writers and nothing is locked, so the folder may be on a shared file system.
"""

from pathlib import Path

MAX_AHEAD = 64
"""How many tasks may be made before they are asked for; each is aimed with older outcomes."""
CHECKPOINT = "checkpoint.json"
CHECKPOINTS = f"entries/*/{CHECKPOINT}"


def is_adaptive_folder(path: str) -> bool:
    return any(Path(path).glob(CHECKPOINTS))
