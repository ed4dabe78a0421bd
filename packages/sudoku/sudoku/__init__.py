"""Sudoku: solve a puzzle that has exactly one solution, or write one."""

from certigym import Environment, Puzzle
from sudoku import (
    checker,
    crosscheck,
    moves,
    picture,
    policies,
    prompt,
    reader,
    rubric,
    sources,
    traits,
    worked,
)
from sudoku.generation import generator, splits
from sudoku.model import Sudoku
from sudoku.options import SudokuOptions
from sudoku.solvers import solver

PUZZLE = Puzzle(
    summary="Solve a sudoku that has exactly one solution, or write one",
    version=2,
    instance=Sudoku,
    options=SudokuOptions,
    generator=generator.generate,
    split_key=splits.split_key,
    settles_split=True,
    prompt=prompt.render,
    reader=reader.read_answer,
    judge=checker.judge,
    rubric=rubric.RUBRIC,
    violation_kinds=checker.VIOLATION_KINDS,
    moves=moves.MOVES,
    explainer=worked.explainer,
    solver=solver.solve,
    cross_check=crosscheck.cross_check,
    policies=policies.POLICIES,
    blind_policies=policies.BLIND_POLICIES,
    blind_rate=policies.blind_rate,
    greedy="singles",
    traits=traits.traits,
    skeleton=traits.skeleton,
    picture=picture.draw,
    source_reader=sources.read,
)
ENVIRONMENT = Environment.of(PUZZLE)
__getattr__, __dir__, __all__ = ENVIRONMENT.exports("Sudoku")
