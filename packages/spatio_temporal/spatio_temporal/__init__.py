"""Spatio-temporal simulation: follow agents that block one another and pass packages on a grid."""

from certigym import Environment, Puzzle
from spatio_temporal import (
    checker,
    crosscheck,
    generation,
    picture,
    policies,
    prompt,
    reading,
    second_opinion,
    solver,
    splits,
    traits,
    worked,
)
from spatio_temporal.model import World
from spatio_temporal.options import WorldOptions

PUZZLE = Puzzle(
    summary="Follow agents that block one another and pass packages on a grid",
    version=2,
    instance=World,
    options=WorldOptions,
    generator=generation.generate,
    split_key=splits.split_key,
    settles_split=True,
    prompt=prompt.render,
    reader=reading.read,
    judge=checker.judge,
    observer=second_opinion.OBSERVER,
    violation_kinds=checker.VIOLATION_KINDS,
    repairable=False,
    solver=solver.solve,
    explainer=worked.lines,
    cross_check=crosscheck.cross_check,
    policies=policies.POLICIES,
    blind_policies=policies.BLIND_POLICIES,
    blind_rate=policies.blind_rate,
    greedy="ignore_blocking",
    traits=traits.traits,
    skeleton=traits.skeleton,
    picture=picture.draw,
)
ENVIRONMENT = Environment.of(PUZZLE)
__getattr__, __dir__, __all__ = ENVIRONMENT.exports("World")
