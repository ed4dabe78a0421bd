"""Players that do not search."""

from collections.abc import Callable

from certigym import Dial
from certigym.puzzle.seeding import Rng
from sudoku.blind import chance_of_guessing
from sudoku.difficulty import singles_blanks_at
from sudoku.model import Sudoku
from sudoku.options import SudokuOptions
from sudoku.policies import solving, writing
from sudoku.prompt import reply_for

Policy = Callable[[Sudoku, Rng], str | None]


def _by_mode(to_solve: Policy | None = None, to_write: Policy | None = None) -> Policy:
    def policy(sudoku: Sudoku, rng: Rng) -> str | None:
        own = to_solve if sudoku.pins is None else to_write
        grid = own(sudoku, rng) if own else None
        return grid and reply_for(grid)

    return policy


POLICIES = {
    "constant": _by_mode(solving.constant, writing.constant),
    "random": _by_mode(solving.clues_plus_noise, writing.pins_plus_noise),
    "ones": _by_mode(solving.ones),
    "clues_plus_ones": _by_mode(solving.clues_plus_ones),
    "commonest_missing": _by_mode(solving.commonest_missing),
    "shuffled_rows": _by_mode(solving.shuffled_rows),
    "guessed_rows": _by_mode(solving.guessed_rows),
    "singles": _by_mode(solving.singles, writing.singles),
    "singles_and_guesses": _by_mode(solving.singles_and_guesses),
    "ignore_variants": _by_mode(solving.ignore_variants),
    "even_spread": _by_mode(to_write=writing.even_spread),
    "relabel_and_shuffle": _by_mode(to_write=writing.relabel_and_shuffle),
}
BLIND_POLICIES = ("constant", "random", "ones", "clues_plus_ones", "guessed_rows")
_NOISE_WRITES_A_4X4 = Dial({-0.4: 0.01, 0: 0.13})
_LUCK_FOR_EACH_VARIANT = Dial({-1: 0.26, -0.75: 0.1, -0.5: 0.02, -0.25: 0})


def blind_rate(difficulty: float, options: SudokuOptions) -> float:
    """How often the best blind policy is right."""
    if options.eval_type == "generate":
        return _NOISE_WRITES_A_4X4.at(difficulty) if options.size == 4 else 0.0
    if variants := options.variants_at(difficulty):
        return _LUCK_FOR_EACH_VARIANT.at(difficulty) ** len(variants)
    blanks = options.blanks or singles_blanks_at(difficulty, options.size)
    return chance_of_guessing(blanks, options.size)
