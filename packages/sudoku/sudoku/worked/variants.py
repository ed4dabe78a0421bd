"""What one cage, thermometer or arrow rules out by itself."""

from collections.abc import Iterable
from functools import lru_cache

from sudoku.markings import Marking
from sudoku.worked.board import Board, each_digit, spell
from sudoku.worked.steps import Contradiction, Elimination

MOST_BLANKS = 5
"""A marking with more blanks than this is too much to take in at one step."""


def narrow(board: Board, markings: Iterable[Marking]) -> Elimination | None:
    for marking in markings:
        usable = _usable(marking, *_options(board, marking))
        if unusable := {
            cell: digits
            for cell, kept in zip(marking.cells, usable, strict=True)
            if (digits := board.candidates[cell] & ~kept)
        }:
            return Elimination(_demand(board, marking), unusable)
    return None


def cannot_be_kept(board: Board, markings: Iterable[Marking]) -> Contradiction | None:
    for marking in markings:
        if not any(_usable(marking, *_options(board, marking))):
            return Contradiction(_demand(board, marking), "no choice of those works")
    return None


def _options(board: Board, marking: Marking) -> tuple[tuple[int, ...], int]:
    """The digits that each cell has or may take, and how many cells are blank."""
    options = tuple([board.digits[cell] or board.candidates[cell] for cell in marking.cells])
    return options, sum([not board.digits[cell] for cell in marking.cells])


@lru_cache(maxsize=4096)
def _usable(marking: Marking, options: tuple[int, ...], blanks: int) -> tuple[int, ...]:
    """For each cell, the digits that it has in some way of keeping the rule."""
    if blanks > MOST_BLANKS:
        return options
    # Forwards, every state that the cells so far can reach; backwards, those that end well.
    layers, states = [], {0}
    for position, digits in enumerate(options):
        moves = [
            (state, digit, after)
            for state in states
            for digit in each_digit(digits)
            if (after := _advance(marking, position, state, digit)) is not None
        ]
        layers.append(moves)
        states = {after for _, _, after in moves}
    states = {state for state in states if _ends_well(marking, state)}
    usable = []
    for moves in reversed(layers):
        usable.append(sum({digit for _, digit, after in moves if after in states}))
        states = {state for state, _, after in moves if after in states}
    return tuple(reversed(usable))


def _advance(marking: Marking, position: int, state: int, digit: int) -> int | None:
    """The state is a cage's digits, a thermometer's last digit, or what an arrow still lacks."""
    if marking.variant == "killer":
        return None if state & digit else state | digit
    if marking.variant == "thermo":
        return digit if digit > state else None
    value = digit.bit_length()
    if position == 0:
        return value
    return state - value if value <= state else None


def _ends_well(marking: Marking, state: int) -> bool:
    if marking.variant == "killer":
        return sum(map(int.bit_length, each_digit(state))) == marking.total
    return marking.variant == "thermo" or state == 0


def _demand(board: Board, marking: Marking) -> str:
    names = board.geometry.names
    options, _ = _options(board, marking)
    cells = [f"{names[at]} ({spell(own)})" for at, own in zip(marking.cells, options, strict=True)]
    if marking.variant == "killer":
        return f"The cage needs {' + '.join(cells)} to make {marking.total}, all different"
    if marking.variant == "thermo":
        return f"The thermometer needs {' < '.join(cells)}"
    return f"The arrow needs {cells[0]} to equal {' + '.join(cells[1:])}"
