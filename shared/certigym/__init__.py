"""The shared core of the certigym environments: what users and puzzle authors import."""

from certigym.environment import Environment
from certigym.errors import (
    BadInput,
    GenerationFailed,
    Unproved,
    Unreadable,
    Unsolvable,
    WrongInstance,
)
from certigym.puzzle.dial import Dial
from certigym.puzzle.episode import Episode, Step
from certigym.puzzle.instance import FrozenDict, Instance
from certigym.puzzle.moves import Moves, Progress
from certigym.puzzle.options import Options, Span
from certigym.puzzle.rubric import RewardOptions, Rubric
from certigym.puzzle.seeding import Draw, Rng
from certigym.puzzle.spec import Puzzle
from certigym.puzzle.verdict import CrossCheck, Grade, Solved, Verdict, Violation
from certigym.tasks.dispatch import explain, grade, play, solve

__all__ = [
    "BadInput",
    "CrossCheck",
    "Dial",
    "Draw",
    "Environment",
    "Episode",
    "FrozenDict",
    "GenerationFailed",
    "Grade",
    "Instance",
    "Moves",
    "Options",
    "Progress",
    "Puzzle",
    "RewardOptions",
    "Rng",
    "Rubric",
    "Solved",
    "Span",
    "Step",
    "Unproved",
    "Unreadable",
    "Unsolvable",
    "Verdict",
    "Violation",
    "WrongInstance",
    "explain",
    "grade",
    "play",
    "solve",
]
