"""Digests of each generator's output, pinned in tests/packages/<package>/golden.json.

`python -m tests.golden` prints them; `python -m tests.golden ENV` rewrites that one's file.
"""

import json
import sys
from hashlib import sha256
from pathlib import Path

from certigym.testing.samples import make_tasks

FILES = {
    file.parent.name.replace("_", "-"): file
    for file in sorted(Path(__file__).parent.glob("packages/*/golden.json"))
}


def pinned(env):
    """Maps options, as JSON, to the digest of their tasks. A task's id holds its version."""
    return json.loads(FILES[env].read_text())


def digests(env):
    return {case: _digest(env, json.loads(case)) for case in pinned(env)}


def _digest(env, options):
    count, digest = options.pop("num_examples", 20), sha256()
    for split in ("train", "eval"):
        for task in make_tasks(env, count, split=split, **options):
            digest.update(json.dumps(task.row()).encode())
    return digest.hexdigest()[:16]


if __name__ == "__main__":
    for name in sys.argv[1:]:
        FILES[name].write_text(json.dumps(digests(name), indent=2) + "\n")
    if not sys.argv[1:]:
        print(json.dumps({name: digests(name) for name in FILES}))
