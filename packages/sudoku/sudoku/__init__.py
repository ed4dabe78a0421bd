"""Sudoku: solve a puzzle that has exactly one solution, or write one."""

from certigym.environment import Environment
from certigym.puzzle import Puzzle
from sudoku import (
    checker,
    crosscheck,
    generator,
    picture,
    policies,
    prompt,
    solver,
    sources,
    traits,
)
from sudoku.model import NAME, Sudoku
from sudoku.options import SudokuGrading, SudokuOptions

PUZZLE = Puzzle(
    name=NAME,
    version=1,
    instance=Sudoku,
    options=SudokuOptions,
    grading=SudokuGrading,
    generator=generator.generate,
    split_key=generator.split_key,
    prompt=prompt.render,
    checker=checker.check,
    weights=checker.weights,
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
ENVIRONMENT = Environment.of(PUZZLE, "Solve a sudoku that has exactly one solution, or write one")

load_environment = ENVIRONMENT.load_environment
load_dataset = ENVIRONMENT.load_dataset
grade = PUZZLE.grade
solve = PUZZLE.solve
__getattr__ = ENVIRONMENT.verifiers_class

__all__ = [
    "Env",
    "Harness",
    "Sudoku",
    "Taskset",
    "grade",
    "load_dataset",
    "load_environment",
    "solve",
]
