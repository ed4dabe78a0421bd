"""Shoot scheduling: give every scene of a film shoot a day that breaks no rule."""

from certigym import Environment, Puzzle
from certigym.puzzle.rubric import all_or_nothing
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
from shoot_scheduling.model import Shoot
from shoot_scheduling.options import ShootOptions

PUZZLE = Puzzle(
    summary="Give every scene of a film shoot a day that breaks no rule",
    version=1,
    instance=Shoot,
    options=ShootOptions,
    generator=generator.generate,
    prompt=prompt.render,
    reader=checker.read_plan,
    judge=checker.judge,
    rubric=all_or_nothing("valid_plan"),
    violation_kinds=checker.VIOLATION_KINDS,
    solver=solver.solve,
    cross_check=crosscheck.cross_check,
    policies=policies.POLICIES,
    greedy="first_fit",
    traits=traits.traits,
    skeleton=traits.skeleton,
    picture=picture.draw,
)
ENVIRONMENT = Environment.of(PUZZLE)
__getattr__, __dir__, __all__ = ENVIRONMENT.exports("Shoot")
