"""Prints a digest of each generator's output. tests/golden.json is this module's output."""

import json
from hashlib import sha256

from certigym import registry

FRONTIER = {"min_difficulty": 1, "max_difficulty": 2}
CASES = {
    "shoot-scheduling": [{}, FRONTIER, {"scenes": 4, "days": 6, "sets": 3}],
    "bimanual-chore-scheduling": [
        {},
        {"min_difficulty": 1.1, "max_difficulty": 1.3, "num_examples": 2},
    ],
    "sudoku": [
        {},
        FRONTIER,
        {"size": 4},
        {"size": 6},
        {"size": 16, "num_examples": 2},
        {"eval_type": "generate"},
    ],
    "spatio-temporal": [{}, FRONTIER],
    "certigym-mix": [{"envs": {"shoot-scheduling": 3, "spatio-temporal": 2}}],
}


def digests():
    found = {}
    for name in registry.names():
        environment, digest = registry.environment(name), sha256()
        for case in CASES[name]:
            for split in ("train", "eval"):
                options = {"num_examples": 20, "workers": 1, "split": split, **case}
                for task in environment.tasks(environment.options.parse(options)):
                    digest.update(json.dumps(task.columns()).encode())
        version = f"-v{environment.puzzle.version}" if environment.puzzle else ""
        found[name + version] = digest.hexdigest()
    return found


if __name__ == "__main__":
    print(json.dumps(digests(), indent=2))
