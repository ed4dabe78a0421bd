"""The shared core of the certigym environments."""

from certigym.errors import BadInput, GenerationFailed, Unproved, Unsolvable, WrongInstance
from certigym.verdict import Grade, Solved, Violation

__all__ = [
    "BadInput",
    "GenerationFailed",
    "Grade",
    "Solved",
    "Unproved",
    "Unsolvable",
    "Violation",
    "WrongInstance",
]
