"""Small worlds, written briefly."""

import json


def agent(name, at, moves, speed=1):
    return {"id": name, "at": at, "speed": speed, "moves": moves.split()}


def world(agents, kind, /, *, size=10, obstacles=(), packages=(), **question):
    """`packages` gives each one's carrier or cell; they are named package_1, package_2, ..."""
    return {
        "env": "spatio-temporal",
        "size": size,
        "obstacles": obstacles,
        "agents": agents,
        "packages": [
            {"id": f"package_{n}", "carrier" if isinstance(start, str) else "at": start}
            for n, start in enumerate(packages, 1)
        ],
        "question": {"kind": kind, **question},
    }


def relay(kind, **question):
    """B ends on (3, 0) and takes package_1 from A at t=2. C and package_2 are left alone."""
    agents = [
        agent("A", (0, 0), "E NE"),
        agent("B", (5, 2), "stay SW", speed=2),
        agent("C", (9, 9), "N W"),
    ]
    return json.dumps(world(agents, kind, obstacles=[(3, 2)], packages=["A", (5, 0)], **question))
