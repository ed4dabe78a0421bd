"""What a grid earns."""

import math
from collections.abc import Mapping
from operator import ne

from pydantic import Field

from certigym import RewardOptions, Rubric, Verdict
from sudoku.blind import wrong_when_blind
from sudoku.model import Sudoku
from sudoku.reader import Answer

DECAY_CELLS = 81
SOLVING = {"correctness": 0.5, "validity": 0.25, "formatting": 0.25}
WRITING = {"valid_puzzle": 1.0}


class SudokuRewardOptions(RewardOptions):
    correctness_decay: float = Field(default=8.0, gt=0)
    """Correctness halves for every this many wrong cells in 81; other sizes scale by cell count."""


def weights(sudoku: Sudoku, options: SudokuRewardOptions) -> Mapping[str, float]:
    return SOLVING if sudoku.pins is None else WRITING


def scores(
    sudoku: Sudoku, answer: Answer, verdict: Verdict, options: SudokuRewardOptions
) -> Mapping[str, float]:
    solved, boxed = float(verdict.status == "solved"), float(answer.boxed)
    if sudoku.pins is not None:
        return {"valid_puzzle": solved}
    if solved:
        return {"correctness": 1.0, "validity": 1.0, "formatting": boxed}

    def halvings(wrong_cells: int) -> float:
        return wrong_cells * DECAY_CELLS / len(answer.grid) / options.correctness_decay

    assert sudoku.solution, "only a solved instance is graded"
    wrong = sum(map(ne, answer.grid, sudoku.solution))
    if options.reward == "additive":
        return {"correctness": 0.5 ** halvings(wrong), "validity": 0.0, "formatting": boxed}
    blind = wrong_when_blind(sudoku.puzzle, sudoku.solution)
    credit = 1 - _lost(halvings(wrong)) / _lost(halvings(blind)) if wrong < blind else 0.0
    return {"correctness": credit, "validity": 0.0, "formatting": boxed * credit}


def _lost(halvings: float) -> float:
    """`1 - 0.5 ** halvings`, without rounding to 0 when the decay is very slow."""
    return -math.expm1(-halvings * math.log(2))


RUBRIC = Rubric(
    options=SudokuRewardOptions, parts=(*SOLVING, *WRITING), weights=weights, scores=scores
)
