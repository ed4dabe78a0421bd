"""What a grid earns."""

from collections.abc import Mapping
from operator import ne

from pydantic import Field

from certigym import RewardOptions, Rubric, Verdict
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
    valid = float(verdict.status == "solved")
    if sudoku.pins is not None:
        return {"valid_puzzle": valid}
    wrong = sum(map(ne, answer.grid, sudoku.solution or "")) * DECAY_CELLS / len(answer.grid)
    return {
        "correctness": 0.5 ** (wrong / options.correctness_decay),
        "validity": valid,
        "formatting": float(answer.boxed),
    }


RUBRIC = Rubric(
    options=SudokuRewardOptions, parts=(*SOLVING, *WRITING), weights=weights, scores=scores
)
