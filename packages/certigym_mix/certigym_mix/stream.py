"""The entries' own streams, interleaved."""

from collections.abc import Iterator

from certigym import registry
from certigym.errors import BadInput
from certigym.task import Job
from certigym_mix.options import MixOptions
from certigym_mix.rota import Rota


def stream(options: MixOptions) -> Iterator[Job]:
    entries = options.entries()
    rota = Rota([entry.weight for entry in entries], options.seed_offset)
    streams = [
        registry.environment(entry.env).jobs(options.entry_options(position, rota.taken[position]))
        for position, entry in enumerate(entries)
    ]
    for position in rota:
        job = next(streams[position], None)
        if job is None:
            raise BadInput(
                f"envs.{position} ({entries[position].env}): its source ran out after "
                f"{rota.taken[position] - 1} tasks; lower its weight or num_examples"
            )
        yield job
