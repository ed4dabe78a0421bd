"""Shoot scheduling: give every scene of a film shoot a day that breaks no rule."""

from certigym.environment import Environment
from certigym.options import Grading
from certigym.puzzle import Puzzle
from shoot_scheduling import (
    checker,
    crosscheck,
    generator,
    picture,
    policies,
    prompt,
    solver,
    traits,
)
from shoot_scheduling.model import NAME, Shoot
from shoot_scheduling.options import ShootOptions

PUZZLE = Puzzle(
    name=NAME,
    version=1,
    instance=Shoot,
    options=ShootOptions,
    grading=Grading,
    generator=generator.generate,
    prompt=prompt.render,
    checker=checker.check,
    weights=checker.weights,
    violation_kinds=checker.VIOLATION_KINDS,
    solver=solver.solve,
    cross_check=crosscheck.cross_check,
    policies=policies.POLICIES,
    greedy="first_fit",
    traits=traits.traits,
    skeleton=traits.skeleton,
    picture=picture.draw,
)
ENVIRONMENT = Environment.of(PUZZLE, "Give every scene of a film shoot a day that breaks no rule")

load_environment = ENVIRONMENT.load_environment
load_dataset = ENVIRONMENT.load_dataset
grade = PUZZLE.grade
solve = PUZZLE.solve
__getattr__ = ENVIRONMENT.verifiers_class

__all__ = [
    "Env",
    "Harness",
    "Shoot",
    "Taskset",
    "grade",
    "load_dataset",
    "load_environment",
    "solve",
]
