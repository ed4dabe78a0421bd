"""Spatio-temporal simulation: follow agents that block one another and pass packages on a grid."""

from certigym import Environment, Puzzle
from spatio_temporal import (
    checker,
    crosscheck,
    generator,
    layout,
    picture,
    policies,
    prompt,
    reading,
    second_opinion,
    solver,
    traits,
)
from spatio_temporal.model import World
from spatio_temporal.options import WorldOptions

PUZZLE = Puzzle(
    summary="Follow agents that block one another and pass packages on a grid",
    version=1,
    instance=World,
    options=WorldOptions,
    generator=generator.generate,
    split_key=layout.split_key,
    prompt=prompt.render,
    reader=reading.read_claims,
    judge=checker.judge,
    observer=second_opinion.OBSERVER,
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
ENVIRONMENT = Environment.of(PUZZLE)
__getattr__, __dir__, __all__ = ENVIRONMENT.exports("World")
