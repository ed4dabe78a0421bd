"""PyJobShop proving chores, run as a script in an environment of its own.

Reads one instance a line; writes for each its CPU seconds and the optimum (null if unproved).
"""

import json
import sys
import time
from typing import Any

from pyjobshop import Model, SolveStatus

ARMS_OF = {"left": ["left"], "right": ["right"], "both": ["left", "right"], "none": []}


def optimum(chores: dict[str, Any], time_limit: float) -> int | None:
    model = Model()
    arms = {arm: model.add_machine() for arm in ARMS_OF["both"]}
    capacities = chores["stations"]
    stations = {
        name: model.add_machine() if capacity == 1 else model.add_renewable(capacity)
        for name, capacity in capacities.items()
    }
    tasks = {t["id"]: model.add_task(latest_start=chores["start_cap"]) for t in chores["tasks"]}
    for task in chores["tasks"]:
        # A machine takes no demand.
        held = [(stations[s], n if capacities[s] > 1 else 0) for s, n in task["stations"].items()]
        for label, minutes in task["minutes"].items():
            needs = held + [(arms[arm], 0) for arm in ARMS_OF[label]]
            resources, demands = [need[0] for need in needs], [need[1] for need in needs]
            model.add_mode(tasks[task["id"]], resources, minutes, demands)
        for earlier in task["after"]:
            model.add_end_before_start(tasks[earlier], tasks[task["id"]])
    result = model.solve(time_limit=time_limit, display=False, num_workers=1)
    return round(result.objective) if result.status == SolveStatus.OPTIMAL else None


if __name__ == "__main__":
    instances = [json.loads(line) for line in sys.stdin]
    optimum(instances[0], 0.01)  # Its first call imports the solver.
    for instance in instances:
        began = time.process_time()
        found = optimum(instance, float(sys.argv[1]))
        print(json.dumps([time.process_time() - began, found]))
