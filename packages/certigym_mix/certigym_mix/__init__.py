"""A weighted mix of the installed certigym environments."""

from certigym.environment import Environment
from certigym.grading import grade, solve
from certigym_mix.options import MixOptions
from certigym_mix.stream import stream

ENVIRONMENT = Environment(
    "certigym-mix", "A weighted mix of the installed environments", MixOptions, stream
)

load_environment = ENVIRONMENT.load_environment
load_dataset = ENVIRONMENT.load_dataset
__getattr__ = ENVIRONMENT.verifiers_class

__all__ = ["Env", "Harness", "Taskset", "grade", "load_dataset", "load_environment", "solve"]
