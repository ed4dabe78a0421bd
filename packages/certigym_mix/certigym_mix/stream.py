"""The entries' own streams, interleaved."""

from collections.abc import Iterator

from certigym.errors import BadInput
from certigym.tasks.config import Config
from certigym.tasks.sources import entry_jobs, stored_jobs
from certigym.tasks.task import Job
from certigym_mix.entries import entries
from certigym_mix.rota import Rota


def stream(config: Config, start: int) -> Iterator[Job]:
    if config.tasks.source:
        yield from stored_jobs(None, config, start)
        return
    mixed = entries(config)
    rota = Rota([entry.weight for entry in mixed], start)
    streams = [entry_jobs(entry, taken) for entry, taken in zip(mixed, rota.taken, strict=True)]
    for position in rota:
        job = next(streams[position], None)
        if job is None:
            raise BadInput(
                f"envs ({mixed[position].name}): its source ran out after "
                f"{rota.taken[position] - 1} tasks; lower its weight or num_examples"
            )
        yield job
