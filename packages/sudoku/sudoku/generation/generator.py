"""Make a task of the kind asked for, in the split asked for."""

from collections.abc import Iterator

from certigym.puzzle.seeding import Draw, Rng
from sudoku.checker import GRADING_GUESSES
from sudoku.difficulty import BANK_SIZE, SCALES, singles_blanks_at, technique_at
from sudoku.generation import bank
from sudoku.generation.splits import families_of, spread_key
from sudoku.grid import BLANK, BY_SIZE, Geometry
from sudoku.model import FREE, Sudoku, Technique
from sudoku.options import SudokuOptions
from sudoku.solvers import engine
from sudoku.solvers.engine import Filled
from sudoku.symmetry import rearrangement, relabelling
from sudoku.variants import generator as variant_generator

MAX_TRIES = 100_000
"""The rarest puzzle, a 6x6 that needs subsets, comes about once in 2,000 tries."""
SHUFFLES_PER_WITNESS = 4
PINNED_SHARE_OF_BLANKS = 0.5


def generate(draw: Draw, options: SudokuOptions) -> Sudoku:
    geometry = BY_SIZE[options.size]
    if options.eval_type == "generate":
        return _task_to_write(draw, geometry)
    if options.blanks is not None:
        filled = next(_with_blanks(options.blanks, draw, geometry))
        technique = engine.technique(filled.puzzle)
    elif variants := options.variants_at(draw.difficulty):
        return variant_generator.generate(draw, geometry, variants)
    else:
        technique = technique_at(draw.difficulty, geometry.size)
        filled = _needing(technique, draw, geometry)
    return Sudoku.unchecked(puzzle=filled.puzzle, solution=filled.solution, technique=technique)


def _needing(technique: Technique, draw: Draw, geometry: Geometry) -> Filled:
    if draw.difficulty > 1 and geometry.size == BANK_SIZE:
        rearrange, relabel = rearrangement(geometry, draw.rng), relabelling(geometry, draw.rng)
        puzzle = relabel(rearrange(bank.pick(draw)))
        return Filled(puzzle, engine.census(puzzle, GRADING_GUESSES).solution)
    if technique == "singles":
        dug = _with_blanks(singles_blanks_at(draw.difficulty, geometry.size), draw, geometry)
    else:
        dug = _dug(None, draw, geometry, f"a puzzle that needs {technique}")
    if technique in ("singles", "trial"):
        return next(filled for filled in dug if engine.technique(filled.puzzle) == technique)
    return next(filter(None, (engine.ease(filled, technique, draw.rng) for filled in dug)))


def _with_blanks(blanks: int, draw: Draw, geometry: Geometry) -> Iterator[Filled]:
    dug = _dug(blanks, draw, geometry, f"a puzzle with {blanks} blanks")
    return (filled for filled in dug if filled.puzzle.count(BLANK) == blanks)


def _dug(blanks: int | None, draw: Draw, geometry: Geometry, wanted: str) -> Iterator[Filled]:
    families = families_of(draw.split)
    for _ in draw.tries(MAX_TRIES, wanted):
        if filled := engine.dig(geometry.empty, draw.rng, blanks, families):
            yield filled


def _task_to_write(draw: Draw, geometry: Geometry) -> Sudoku:
    """The pins are read off a puzzle that meets the cap, so the task can always be met."""
    cap = SCALES[geometry.size].clue_cap.whole(draw.difficulty)
    witnesses = filter(_passes_grading, _with_blanks(geometry.cells - cap, draw, geometry))
    witness, pins = next((w, pins) for w in witnesses if (pins := _pins(w.puzzle, draw, geometry)))
    return Sudoku.unchecked(
        puzzle=witness.puzzle, solution=witness.solution, pins=pins, max_clues=cap
    )


def _passes_grading(witness: Filled) -> bool:
    # With room to spare, so that the witness is not the only answer that the check can prove.
    return engine.census(witness.puzzle, GRADING_GUESSES // 20).solutions == "one"


def _pins(witness: str, draw: Draw, geometry: Geometry) -> str | None:
    """None if no choice of pinned digits turns up that belongs to the draw's split."""
    clues = [cell for cell, symbol in enumerate(witness) if symbol != BLANK]
    blanks = [cell for cell, symbol in enumerate(witness) if symbol == BLANK]
    for digits in _choices(clues, SCALES[geometry.size].pinned_digits, draw.rng):
        if draw.owns(spread_key(digits, geometry)):
            pinned = {*digits, *draw.rng.sample(blanks, int(len(blanks) * PINNED_SHARE_OF_BLANKS))}
            return "".join([pin if cell in pinned else FREE for cell, pin in enumerate(witness)])
    return None


def _choices(cells: list[int], count: int, rng: Rng) -> Iterator[list[int]]:
    """Random choices of `count` cells. Sliding along one shuffle is far cheaper than a new one."""
    for _ in range(SHUFFLES_PER_WITNESS):
        ring = rng.shuffled(cells) * 2
        for start in range(len(cells)):
            yield ring[start : start + count]
