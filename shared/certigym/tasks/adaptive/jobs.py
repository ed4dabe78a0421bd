"""An environment's usual stream, with each job's difficulty set by its entry's teacher."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from certigym.errors import BadInput
from certigym.puzzle.seeding import digest
from certigym.tasks.adaptive.teacher import Teacher
from certigym.tasks.generation import Entry, GeneratedJob
from certigym.tasks.task import Job

INDICES_PER_STREAM = 10**10
"""Each start takes its own block of indices, so a restart or a second rank has fresh tasks."""


def open_teachers(folder: str, entries: Sequence[Entry]) -> dict[str, Teacher]:
    try:
        return {entry.name: Teacher.of(entry) for entry in entries}
    except OSError as error:
        raise BadInput(f"adaptive: cannot use the folder {folder}: {error.strerror}") from None


def adaptive_jobs(
    folder: str, entries: Sequence[Entry], stream: Callable[[int], Iterator[Job]]
) -> Iterator[Job]:
    """`stream` gives the jobs from some number of tasks further on."""
    teachers = open_teachers(folder, entries)
    for job in stream(_claim_block(Path(folder)) * INDICES_PER_STREAM):
        assert isinstance(job, GeneratedJob), "adaptive refuses a source"
        chance = digest(f"aim of {job.origin}") % 10_001 / 10_000
        yield GeneratedJob(job.entry, job.index, teachers[job.entry.name].aim(chance))


def _claim_block(folder: Path) -> int:
    claims = folder / "streams"
    claims.mkdir(exist_ok=True)
    for block in itertools.count(len(list(claims.iterdir()))):
        try:
            (claims / str(block)).touch(exist_ok=False)
        except FileExistsError:
            continue
        break
    return block
