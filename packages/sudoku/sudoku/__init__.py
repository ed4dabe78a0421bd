"""Sudoku: solve a puzzle that has exactly one solution, or write one."""

from certigym import Environment, Puzzle
from sudoku import (
    checker,
    crosscheck,
    generator,
    picture,
    policies,
    prompt,
    rubric,
    solver,
    sources,
    traits,
)
from sudoku.model import Sudoku
from sudoku.options import SudokuOptions

PUZZLE = Puzzle(
    summary="Solve a sudoku that has exactly one solution, or write one",
    version=2,
    instance=Sudoku,
    options=SudokuOptions,
    generator=generator.generate,
    split_key=generator.split_key,
    prompt=prompt.render,
    reader=checker.read_grid,
    judge=checker.judge,
    rubric=rubric.RUBRIC,
    violation_kinds=checker.VIOLATION_KINDS,
    solver=solver.solve,
    cross_check=crosscheck.cross_check,
    policies=policies.POLICIES,
    greedy="singles",
    traits=traits.traits,
    skeleton=traits.skeleton,
    picture=picture.draw,
    source_reader=sources.read,
)
ENVIRONMENT = Environment.of(PUZZLE)
__getattr__, __dir__, __all__ = ENVIRONMENT.exports("Sudoku")
