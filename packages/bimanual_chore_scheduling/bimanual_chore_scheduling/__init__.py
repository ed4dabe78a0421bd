"""Bimanual chore scheduling: finish a two-arm robot's chores as early as possible."""

from bimanual_chore_scheduling import (
    checker,
    crosscheck,
    moves,
    picture,
    policies,
    prompt,
    rubric,
    traits,
    worked,
)
from bimanual_chore_scheduling.generation import generator, splits
from bimanual_chore_scheduling.model import Chores
from bimanual_chore_scheduling.options import ChoreOptions
from bimanual_chore_scheduling.solvers import exact
from certigym import Environment, Puzzle

PUZZLE = Puzzle(
    summary="Finish a two-arm robot's chores as early as possible",
    version=2,
    instance=Chores,
    options=ChoreOptions,
    generator=generator.generate,
    split_key=splits.split_key,
    settles_split=True,
    prompt=prompt.render,
    reader=checker.read_schedule,
    judge=checker.judge,
    rubric=rubric.RUBRIC,
    violation_kinds=checker.VIOLATION_KINDS,
    solver=exact.solve,
    moves=moves.MOVES,
    explainer=worked.explain,
    cross_check=crosscheck.cross_check,
    cross_check_builds=True,
    policies=policies.POLICIES,
    blind_policies=policies.BLIND_POLICIES,
    blind_rate=policies.blind_rate,
    greedy="critical_path_first",
    traits=traits.traits,
    skeleton=traits.skeleton,
    picture=picture.draw,
)
ENVIRONMENT = Environment.of(PUZZLE)
__getattr__, __dir__, __all__ = ENVIRONMENT.exports("Chores")
