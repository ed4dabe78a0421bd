"""Is a task's ground truth right?"""

import json
import shlex
from dataclasses import dataclass

from certigym import registry
from certigym.errors import GenerationFailed, Unproved, Unsolvable, WrongInstance
from certigym.options import COUNTS
from certigym.puzzle import DEFAULT_TIME_LIMIT
from certigym.task import Job, Task
from certigym.verdict import CrossCheck

MAX_UNCHECKED_SHARE = 0.02


@dataclass(frozen=True, slots=True)
class Validated:
    env: str
    origin: str
    found: CrossCheck
    command: str
    """Reproduces the task, unless it agreed."""


def validate_job(job: Job, time_limit: float) -> Validated:
    env = job.puzzle.name
    try:
        found = validate(env, job.make().instance, time_limit)
    except (Unsolvable, WrongInstance) as error:
        found = CrossCheck("disagreed", str(error).removeprefix(f"{job.origin}: "))
    except (Unproved, GenerationFailed) as error:
        found = CrossCheck("unchecked", str(error).removeprefix(f"{job.origin}: "))
    command = "" if found.outcome == "agreed" else _command(job, time_limit)
    return Validated(env, job.origin, found, command)


def _command(job: Job, time_limit: float) -> str:
    options = job.options.model_dump(
        mode="json",
        exclude_defaults=True,
        exclude={"seed_offset", "workers", "curriculum", *COUNTS},
    )
    # Options that are not the puzzle's own belong to a file of any tasks.
    own = isinstance(job.options, job.puzzle.options)
    target = job.puzzle.name if own else options.pop("source")
    if job.options.source:
        options["max_difficulty"] = job.options.max_difficulty  # its default differs there
    words = ["certigym", "validate", target, "-n", "1", "--seed-offset", str(job.index)]
    if time_limit != DEFAULT_TIME_LIMIT:
        words += ["--time-limit", f"{time_limit:g}"]
    return shlex.join([*words, "-a", json.dumps(options)] if options else words)


def validate(env: str, instance: str, time_limit: float = DEFAULT_TIME_LIMIT) -> CrossCheck:
    """Cross-check the ground truth, then see that the reference earns 1 and an empty reply 0."""
    puzzle = registry.puzzle(env)
    try:
        task = puzzle.parse(instance)
        found = puzzle.cross_check(task, time_limit)
        if found.outcome != "agreed":
            return found
        reference = puzzle.grade(task, puzzle.solve(task, time_limit=time_limit).reply)
    except (Unsolvable, WrongInstance) as error:
        return CrossCheck("disagreed", str(error))
    except Unproved as error:
        return CrossCheck("unchecked", str(error))
    if reference.reward != 1:
        return CrossCheck("disagreed", f"the reference reply earns {reference.reward:g}, not 1")
    if (empty := puzzle.grade(task, "").reward) != 0:
        return CrossCheck("disagreed", f"an empty reply earns {empty:g}, not 0")
    return found


def confirm(task: Task) -> None:
    """Raise unless the cross-check agrees with the task's ground truth."""
    puzzle = registry.puzzle(task.env)
    found = puzzle.cross_check(puzzle.parse(task.instance), DEFAULT_TIME_LIMIT)
    if found.outcome == "disagreed":
        raise WrongInstance(f"task {task.id} failed its cross-check: {found.detail}")
    if found.outcome == "unchecked":
        raise Unproved(f"task {task.id} could not be cross-checked: {found.detail}")
