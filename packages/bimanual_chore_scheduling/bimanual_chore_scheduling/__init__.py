"""Bimanual chore scheduling: finish a two-arm robot's chores as early as possible."""

from bimanual_chore_scheduling import (
    checker,
    crosscheck,
    generator,
    picture,
    policies,
    prompt,
    solver,
    traits,
)
from bimanual_chore_scheduling.model import NAME, Chores
from bimanual_chore_scheduling.options import ChoreOptions
from certigym.environment import Environment
from certigym.options import Grading
from certigym.puzzle import Puzzle

PUZZLE = Puzzle(
    name=NAME,
    version=1,
    instance=Chores,
    options=ChoreOptions,
    grading=Grading,
    generator=generator.generate,
    prover=solver.prove,
    prompt=prompt.render,
    checker=checker.check,
    weights=checker.weights,
    violation_kinds=checker.VIOLATION_KINDS,
    solver=solver.solve,
    cross_check=crosscheck.cross_check,
    cross_check_builds=True,
    policies=policies.POLICIES,
    greedy="critical_path_first",
    traits=traits.traits,
    skeleton=traits.skeleton,
    picture=picture.draw,
)
ENVIRONMENT = Environment.of(PUZZLE, "Finish a two-arm robot's chores as early as possible")

load_environment = ENVIRONMENT.load_environment
load_dataset = ENVIRONMENT.load_dataset
grade = PUZZLE.grade
solve = PUZZLE.solve
__getattr__ = ENVIRONMENT.verifiers_class

__all__ = [
    "Chores",
    "Env",
    "Harness",
    "Taskset",
    "grade",
    "load_dataset",
    "load_environment",
    "solve",
]
