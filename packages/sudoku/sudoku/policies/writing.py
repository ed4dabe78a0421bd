"""Lazy ways to write a puzzle, with no thought of uniqueness. Each returns a grid."""

from collections import Counter

from certigym.puzzle.seeding import Rng
from sudoku.grid import BLANK, clue_count
from sudoku.model import FREE, Sudoku
from sudoku.policies.sheet import fill
from sudoku.policies.solving import any_completion, memorised
from sudoku.symmetry import rearrangement

SHUFFLES = 200


def constant(sudoku: Sudoku, rng: Rng) -> str:
    return memorised(sudoku.geometry).puzzle


def pins_plus_noise(sudoku: Sudoku, rng: Rng) -> str:
    noise = "".join(rng.choice(sudoku.geometry.symbols) for _ in sudoku.puzzle)
    return _with_clues(sudoku, noise, _free_cells(sudoku, rng))


def singles(sudoku: Sudoku, rng: Rng) -> str:
    """Pins leave few singles, so most of the grid is guessed."""
    return _with_clues(sudoku, fill(_pinned_digits(sudoku), rng), _free_cells(sudoku, rng))


def even_spread(sudoku: Sudoku, rng: Rng) -> str:
    """Complete the pins to any grid, and give each clue where its units and digit have fewest."""
    pinned, units = _pinned_digits(sudoku), sudoku.geometry.units
    grid = any_completion(pinned, rng)
    groups = [[digit] for digit in grid]
    for unit in units:
        for cell in unit.cells:
            groups[cell].append(unit.name)
    clues = Counter(g for cell, pin in enumerate(pinned) if pin != BLANK for g in groups[cell])
    free, order = _free_cells(sudoku, rng), []
    while free:
        order.append(min(free, key=lambda cell: sum(clues[group] for group in groups[cell])))
        free.remove(order[-1])
        clues.update(groups[order[-1]])
    return _with_clues(sudoku, grid, order)


def relabel_and_shuffle(sudoku: Sudoku, rng: Rng) -> str:
    """Shuffle one memorised puzzle until some relabelling fits the pins, and add them to it."""
    known = memorised(sudoku.geometry)
    for _ in range(SHUFFLES):
        if fitted := _fitted(sudoku, *map(rearrangement(sudoku.geometry, rng), known)):
            return fitted
    return known.puzzle


def _pinned_digits(sudoku: Sudoku) -> str:
    return (sudoku.pins or "").replace(FREE, BLANK)


def _free_cells(sudoku: Sudoku, rng: Rng) -> list[int]:
    return rng.shuffled(cell for cell, pin in enumerate(sudoku.pins or "") if pin == FREE)


def _with_clues(sudoku: Sudoku, grid: str, order: list[int]) -> str:
    """The pinned digits, and as many cells of `grid`, in this order, as the cap allows."""
    pinned = _pinned_digits(sudoku)
    chosen = set(order[: (sudoku.max_clues or 0) - clue_count(pinned)])
    return "".join(grid[cell] if cell in chosen else pin for cell, pin in enumerate(pinned))


def _fitted(sudoku: Sudoku, puzzle: str, solution: str) -> str | None:
    pins = sudoku.pins or ""
    pairs = {(old, pin) for old, pin in zip(solution, pins, strict=True) if pin not in FREE + BLANK}
    labels = dict(pairs)
    if len(set(labels.values())) < len(pairs):
        return None
    unused = (digit for digit in sudoku.geometry.symbols if digit not in labels.values())
    for digit in sudoku.geometry.symbols:
        if digit not in labels:
            labels[digit] = next(unused)
    cells = list(zip(puzzle, pins, strict=True))
    if any(clue != BLANK and pin == BLANK for clue, pin in cells):
        return None
    fitted = "".join(labels.get(clue, BLANK) if pin == FREE else pin for clue, pin in cells)
    return fitted if clue_count(fitted) <= (sudoku.max_clues or 0) else None
