"""Make a variant: cover a grid with markings, then take away givens and markings while the
solution stays unique and the proof of that stays within the difficulty's budget of guesses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from certigym.puzzle.seeding import Draw, Rng
from sudoku.difficulty import VARIANT_SCALES
from sudoku.generation.splits import families_of
from sudoku.grid import BLANK, Geometry
from sudoku.markings import Marking, Variant
from sudoku.model import Sudoku
from sudoku.solvers import engine
from sudoku.variants.layout import lay_out

MAX_TRIES = 10_000
MAX_DRAFTS = 4
"""If none of this many is hard enough, the hardest of them is taken."""


@dataclass(slots=True)
class _Draft:
    solution: str
    puzzle: str
    markings: list[Marking]
    budget: int
    guesses: int = 0

    def take(self, puzzle: str, markings: list[Marking]) -> bool:
        """Become this puzzle, if it has one solution and the budget is enough to show it."""
        census = engine.variant_census(puzzle, markings, self.budget, likely=self.solution)
        if census.solutions == "one":
            self.puzzle, self.markings, self.guesses = puzzle, markings, census.guesses
        return census.solutions == "one"

    def blank(self, cells: Sequence[int]) -> bool:
        grid = list(self.puzzle)
        for cell in cells:
            grid[cell] = BLANK
        return self.take("".join(grid), self.markings)

    def is_hard_enough(self) -> bool:
        return 3 * self.guesses >= self.budget


def generate(draw: Draw, geometry: Geometry, variants: Sequence[Variant]) -> Sudoku:
    drafts = []
    for draft in islice(_drafts(draw, geometry, variants), MAX_DRAFTS):
        drafts.append(draft)
        if draft.is_hard_enough():
            break
    best = max(drafts, key=lambda draft: draft.guesses)
    return Sudoku.marked(best.puzzle, best.solution, best.markings)


def _drafts(draw: Draw, geometry: Geometry, variants: Sequence[Variant]) -> Iterator[_Draft]:
    scale, difficulty, rng = VARIANT_SCALES[geometry.size], draw.difficulty, draw.rng
    budget = round(2 ** scale.budget_bits.at(difficulty)) - 1
    for _ in draw.tries(MAX_TRIES, f"a puzzle with {', '.join(variants)}"):
        grid = engine.dig(geometry.empty, rng, 0, families_of(draw.split))
        layout = grid and lay_out(grid.solution, variants, scale.longest(difficulty), rng)
        if not grid or not layout:
            continue
        draft = _Draft(grid.solution, grid.solution, layout.markings, budget)
        if draft.blank(layout.blanks):
            _remove_givens(draft, scale.blanks.whole(difficulty), rng)
            _remove_markings(draft, rng)
            yield draft


def _remove_givens(draft: _Draft, blanks: int, rng: Rng) -> None:
    """In batches, which halve whenever one cannot go."""
    untried = rng.shuffled(cell for cell, given in enumerate(draft.puzzle) if given != BLANK)
    batch = len(untried)
    while untried and (wanted := blanks - draft.puzzle.count(BLANK)) > 0:
        batch = min(batch, wanted, len(untried))
        if draft.blank(untried[:batch]) or batch == 1:
            del untried[:batch]
        else:
            batch //= 2


def _remove_markings(draft: _Draft, rng: Rng) -> None:
    for marking in rng.shuffled(draft.markings):
        if draft.budget and draft.is_hard_enough():
            return
        draft.take(draft.puzzle, [other for other in draft.markings if other is not marking])
