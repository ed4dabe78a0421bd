"""Validation of a stream's tasks, with a command that reproduces each one that fails."""

import json
import shlex
from dataclasses import dataclass, field

from certigym.errors import GenerationFailed, Unproved, Unsolvable, WrongInstance
from certigym.puzzle.spec import DEFAULT_TIME_LIMIT
from certigym.puzzle.validation import validate
from certigym.puzzle.verdict import CrossCheck
from certigym.tasks.sources import StoredJob
from certigym.tasks.task import Job

MAX_UNCHECKED_SHARE = 0.02


@dataclass(frozen=True, slots=True)
class Validated:
    env: str
    origin: str
    found: CrossCheck
    command: str
    """Reproduces the task, unless it agreed."""


@dataclass
class Tally:
    tasks: int = 0
    agreed: int = 0
    disagreed: int = 0
    unchecked: int = 0
    refutations: int = 0
    problems: list[Validated] = field(default_factory=list)

    def add(self, result: Validated) -> None:
        outcome = result.found.outcome
        self.tasks += 1
        self.agreed += outcome == "agreed"
        self.disagreed += outcome == "disagreed"
        self.unchecked += outcome == "unchecked"
        self.refutations += result.found.refutations
        if outcome != "agreed":
            self.problems.append(result)

    def passes(self) -> bool:
        return not self.disagreed and self.unchecked <= MAX_UNCHECKED_SHARE * self.tasks


def validate_job(job: Job, time_limit: float) -> Validated:
    env = job.puzzle.name
    try:
        task = job.make(time_limit) if isinstance(job, StoredJob) else job.make()
        found = validate(job.puzzle, task.instance, time_limit)
    except (Unsolvable, WrongInstance) as error:
        found = CrossCheck("disagreed", str(error).removeprefix(f"{job.origin}: "))
    except (Unproved, GenerationFailed) as error:
        found = CrossCheck("unchecked", str(error).removeprefix(f"{job.origin}: "))
    command = "" if found.outcome == "agreed" else _command(job, time_limit)
    return Validated(env, job.origin, found, command)


def _command(job: Job, time_limit: float) -> str:
    left_out = {"seed_offset", "workers", "curriculum", *job.config.tasks.COUNT_OPTIONS}
    options = {name: value for name, value in job.config.given().items() if name not in left_out}
    # Options that are not the puzzle's own belong to a file of any tasks.
    own = type(job.config.tasks) is job.puzzle.options
    target = job.puzzle.name if own else options.pop("source")
    words = ["certigym", "validate", target, "-n", "1", "--seed-offset", str(job.index)]
    if time_limit != DEFAULT_TIME_LIMIT:
        words += ["--time-limit", f"{time_limit:g}"]
    return shlex.join([*words, "-a", json.dumps(options)] if options else words)
