"""A weighted mix of the installed certigym environments."""

from certigym import Environment
from certigym.tasks.config import OptionGroups
from certigym_mix.entries import entries
from certigym_mix.options import MixOptions
from certigym_mix.stream import stream

ENVIRONMENT = Environment(
    name="certigym-mix",
    summary="A weighted mix of the installed environments",
    groups=OptionGroups(MixOptions),
    entries=entries,
    stream=stream,
)
__getattr__, __dir__, __all__ = ENVIRONMENT.exports()
