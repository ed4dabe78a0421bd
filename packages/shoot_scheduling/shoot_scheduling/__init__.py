"""Shoot scheduling: give every scene of a film shoot a day that breaks no rule."""

from certigym import Environment, Puzzle
from certigym.puzzle.rubric import all_or_nothing
from shoot_scheduling import (
    answers,
    checker,
    crosscheck,
    moves,
    picture,
    policies,
    prompt,
    solver,
    traits,
    worked,
)
from shoot_scheduling.generation import generator, splits
from shoot_scheduling.model import Shoot
from shoot_scheduling.options import ShootOptions

PUZZLE = Puzzle(
    summary="Give every scene of a film shoot a day that breaks no rule",
    version=2,
    instance=Shoot,
    options=ShootOptions,
    generator=generator.generate,
    split_key=splits.split_key,
    settles_split=True,
    prompt=prompt.render,
    reader=answers.read_answer,
    judge=checker.judge,
    rubric=all_or_nothing("valid_plan"),
    violation_kinds=checker.VIOLATION_KINDS,
    solver=solver.solve,
    moves=moves.MOVES,
    explainer=worked.explain,
    cross_check=crosscheck.cross_check,
    policies=policies.POLICIES,
    blind_policies=policies.BLIND,
    blind_rate=policies.blind_rate,
    greedy="first_fit",
    traits=traits.traits,
    skeleton=traits.skeleton,
    picture=picture.draw,
)
ENVIRONMENT = Environment.of(PUZZLE)
__getattr__, __dir__, __all__ = ENVIRONMENT.exports("Shoot")
