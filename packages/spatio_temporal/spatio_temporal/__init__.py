"""Spatio-temporal simulation: follow agents that block one another and pass packages on a grid."""

from certigym.environment import Environment
from certigym.options import Grading
from certigym.puzzle import Puzzle
from spatio_temporal import (
    checker,
    crosscheck,
    generator,
    layout,
    picture,
    policies,
    prompt,
    solver,
    traits,
)
from spatio_temporal.model import NAME, World
from spatio_temporal.options import WorldOptions

PUZZLE = Puzzle(
    name=NAME,
    version=1,
    instance=World,
    options=WorldOptions,
    grading=Grading,
    generator=generator.generate,
    split_key=layout.split_key,
    prompt=prompt.render,
    checker=checker.check,
    weights=checker.weights,
    violation_kinds=checker.VIOLATION_KINDS,
    repairable=False,
    solver=solver.solve,
    cross_check=crosscheck.cross_check,
    policies=policies.POLICIES,
    greedy="ignore_blocking",
    traits=traits.traits,
    skeleton=traits.skeleton,
    picture=picture.draw,
)
ENVIRONMENT = Environment.of(
    PUZZLE, "Follow agents that block one another and pass packages on a grid"
)

load_environment = ENVIRONMENT.load_environment
load_dataset = ENVIRONMENT.load_dataset
grade = PUZZLE.grade
solve = PUZZLE.solve
__getattr__ = ENVIRONMENT.verifiers_class

__all__ = [
    "Env",
    "Harness",
    "Taskset",
    "World",
    "grade",
    "load_dataset",
    "load_environment",
    "solve",
]
