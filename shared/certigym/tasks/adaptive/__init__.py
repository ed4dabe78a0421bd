"""Difficulty that follows the model.

Whatever scores a rollout appends its outcome to a folder (`outcomes`). A `teacher` for each entry
reads them, updates a `belief` about the model, and sets the difficulty of the next job (`jobs`).
No file has two writers and nothing is locked, so the folder may be on a shared file system.
"""

MAX_AHEAD = 64
"""How many tasks may be made before they are asked for; each is aimed with older outcomes."""
