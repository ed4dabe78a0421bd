"""Bimanual chore scheduling: finish a two-arm robot's chores as early as possible."""

from bimanual_chore_scheduling import (
    checker,
    crosscheck,
    generator,
    picture,
    policies,
    prompt,
    rubric,
    solver,
    traits,
)
from bimanual_chore_scheduling.model import Chores
from bimanual_chore_scheduling.options import ChoreOptions
from certigym import Environment, Puzzle

PUZZLE = Puzzle(
    summary="Finish a two-arm robot's chores as early as possible",
    version=1,
    instance=Chores,
    options=ChoreOptions,
    generator=generator.generate,
    prover=solver.prove,
    prompt=prompt.render,
    reader=checker.read_schedule,
    judge=checker.judge,
    rubric=rubric.RUBRIC,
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
ENVIRONMENT = Environment.of(PUZZLE)
__getattr__, __dir__, __all__ = ENVIRONMENT.exports("Chores")
