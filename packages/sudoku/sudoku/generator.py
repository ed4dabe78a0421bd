"""Make a puzzle of the kind asked for, then name its digits so that it falls in the right split."""

from collections.abc import Callable, Iterator

from certigym.puzzle.seeding import Draw, Rng
from sudoku import bank, engine
from sudoku.checker import GRADING_GUESSES
from sudoku.difficulty import BANK_SIZE, SCALES, clue_cap_at, singles_blanks_at, technique_at
from sudoku.engine import Filled
from sudoku.grid import BLANK, BY_SIZE, Geometry
from sudoku.model import FREE, Sudoku, Technique
from sudoku.options import SudokuOptions
from sudoku.symmetry import Symmetry, rearrangement, relabelling

MAX_TRIES = 100_000
"""The rarest puzzle, a 6x6 that needs subsets, comes about once in 1,500 tries."""
MAX_RELABELLINGS = 40
PINNED_SHARE_OF_BLANKS = 0.5


def generate(draw: Draw, options: SudokuOptions) -> Sudoku:
    geometry = BY_SIZE[options.size]
    if options.eval_type == "generate":
        return _task_to_write(draw, geometry)
    if options.blanks is None:
        technique = technique_at(draw.difficulty, geometry.size)
        filled = _needing(technique, draw, geometry)
    else:
        filled = _with_blanks(options.blanks, draw, geometry)
        technique = engine.technique(filled.puzzle)
    relabel = _into_split(filled.solution, draw, geometry)
    return Sudoku.model_construct(
        puzzle=relabel(filled.puzzle), solution=relabel(filled.solution), technique=technique
    )


def split_key(sudoku: Sudoku) -> str:
    """In solve mode the solution, so that no answer seen in training is an answer in eval."""
    return sudoku.pins or sudoku.solution or sudoku.puzzle


def _needing(technique: Technique, draw: Draw, geometry: Geometry) -> Filled:
    if draw.difficulty > 1 and geometry.size == BANK_SIZE:
        puzzle = rearrangement(geometry, draw.rng)(bank.pick(draw))
        return Filled(puzzle, engine.census(puzzle, GRADING_GUESSES).solution)
    if technique == "singles":
        blanks = singles_blanks_at(draw.difficulty, geometry.size)
        return _with_blanks(blanks, draw, geometry, lambda p: engine.technique(p) == technique)
    minimal = _dug(None, draw, geometry, f"a puzzle that needs {technique}")
    if technique == "trial":
        return next(filled for filled in minimal if engine.technique(filled.puzzle) == technique)
    return next(filter(None, (engine.ease(filled, technique, draw.rng) for filled in minimal)))


def _with_blanks(
    blanks: int, draw: Draw, geometry: Geometry, fits: Callable[[str], bool] = bool
) -> Filled:
    dug = _dug(blanks, draw, geometry, f"a puzzle with {blanks} blanks")
    return next(f for f in dug if f.puzzle.count(BLANK) == blanks and fits(f.puzzle))


def _dug(blanks: int | None, draw: Draw, geometry: Geometry, wanted: str) -> Iterator[Filled]:
    for _ in draw.tries(MAX_TRIES, wanted):
        if filled := engine.dig(geometry.empty, draw.rng, blanks):
            yield filled


def _task_to_write(draw: Draw, geometry: Geometry) -> Sudoku:
    """The pins are read off a puzzle that meets the cap, so the task can always be met."""
    cap = clue_cap_at(draw.difficulty, geometry.size)
    witness = _with_blanks(geometry.cells - cap, draw, geometry, _passes_grading)
    pins = _pins(witness.puzzle, SCALES[geometry.size].pinned_digits, draw.rng)
    relabel = _into_split(pins, draw, geometry)
    return Sudoku.model_construct(
        puzzle=relabel(witness.puzzle),
        solution=relabel(witness.solution),
        pins=relabel(pins),
        max_clues=cap,
    )


def _passes_grading(puzzle: str) -> bool:
    # Relabelling changes the order in which the check guesses, hence the room to spare.
    return engine.census(puzzle, GRADING_GUESSES // 20).solutions == "one"


def _pins(witness: str, digits: int, rng: Rng) -> str:
    clues = [cell for cell, symbol in enumerate(witness) if symbol != BLANK]
    blanks = [cell for cell, symbol in enumerate(witness) if symbol == BLANK]
    kept_blank = int(len(blanks) * PINNED_SHARE_OF_BLANKS)
    pinned = {*rng.sample(clues, digits), *rng.sample(blanks, kept_blank)}
    return "".join([symbol if cell in pinned else FREE for cell, symbol in enumerate(witness)])


def _into_split(key: str, draw: Draw, geometry: Geometry) -> Symmetry:
    """A relabelling that puts `key` in the draw's split, which is far cheaper than a new puzzle.

    On a 4x4 there may be none; the core then discards the task and draws again.
    """
    for _ in range(MAX_RELABELLINGS):
        relabel = relabelling(geometry, draw.rng)
        if draw.owns(relabel(key)):
            break
    return relabel
