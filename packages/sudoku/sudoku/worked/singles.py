"""A cell with one digit left or a digit with one place left, and the same with none left."""

from collections.abc import Iterable

from certigym.text import listing
from sudoku.worked.board import Board, each_digit, spell
from sudoku.worked.steps import Contradiction, Placement, Wording


def only_digit_in_row(board: Board, row: int, subject: str, words: Wording) -> Placement | None:
    """The reason starts with `subject`, in place of the row's name."""
    for cell in board.blanks(row):
        if (digit := board.candidates[cell]).bit_count() == 1:
            return Placement(f"{subject} {_lack(board, row, cell, words)}", cell, digit)
    return None


def only_digit(board: Board, cells: Iterable[int], words: Wording) -> Placement | None:
    """Of the cells with one digit left, the one with the shortest reason."""
    candidates = board.candidates
    forced = [cell for cell in cells if candidates[cell].bit_count() == 1]
    if not forced:
        return None
    cell = max(forced, key=lambda cell: board.held[_fullest_unit(board, cell)].bit_count())
    reason = _why_no_other_digit(board, cell, words)
    return Placement(reason, cell, candidates[cell])


def only_place(board: Board, units: Iterable[int], words: Wording) -> Placement | None:
    for unit in units:
        somewhere, twice = _spread(board, unit)
        if once := somewhere & ~twice:
            digit = each_digit(once)[0]
            [cell] = [cell for cell in board.blanks(unit) if board.candidates[cell] & digit]
            return Placement(_why_no_other_place(board, unit, digit), cell, digit)
    return None


def nothing_fits(board: Board, words: Wording) -> Contradiction | None:
    for cell, candidates in enumerate(board.candidates):
        if not candidates and not board.digits[cell]:
            reason = _why_no_other_digit(board, cell, words)
            return Contradiction(reason, f"nothing fits {board.geometry.names[cell]}")
    for unit in range(len(board.held)):
        if (missing := board.missing(unit)) and (homeless := missing & ~_spread(board, unit)[0]):
            digit = each_digit(homeless)[0]
            return Contradiction(_why_no_other_place(board, unit, digit), "it has no place")
    return None


def _spread(board: Board, unit: int) -> tuple[int, int]:
    """The digits that fit somewhere in a unit, and those that fit in two places or more."""
    somewhere = twice = 0
    for candidates in board.geometry.units[unit].pick(board.candidates):
        twice |= somewhere & candidates
        somewhere |= candidates
    return somewhere, twice


def _fullest_unit(board: Board, cell: int) -> int:
    return max(board.units_of[cell], key=lambda unit: board.held[unit].bit_count())


def _why_no_other_digit(board: Board, cell: int, words: Wording) -> str:
    unit = _fullest_unit(board, cell)
    return f"{board.geometry.units[unit].name} {_lack(board, unit, cell, words)}"


def _lack(board: Board, unit: int, cell: int, words: Wording) -> str:
    """What the unit lacks, and why the cell cannot take those that are not its candidates."""
    missing = board.missing(unit)
    unexplained, causes = missing & ~board.candidates[cell], []
    for other in board.units_of[cell]:
        if seen := board.held[other] & unexplained:
            causes.append(f"{board.unit_name(other)} {words.has} {spell(seen)}")
            unexplained &= ~seen
    if unexplained:
        causes.append(f"we ruled out {spell(unexplained)}")
    lack = f"{words.lacks} {spell(missing)}"
    return f"{lack}, but {listing(causes)}" if causes else lack


def _why_no_other_place(board: Board, unit: int, digit: int) -> str:
    """Why the digit cannot go in those blanks of the unit that do not have it as a candidate."""
    blockers: list[int] = []
    ruled_out = []
    for cell in board.blanks(unit):
        crossing = [other for other in board.units_of[cell] if board.held[other] & digit]
        if not crossing and not board.candidates[cell] & digit:
            ruled_out.append(cell)
        elif crossing and not any(other in blockers for other in crossing):
            blockers.append(crossing[-1])  # a box covers more cells than a line does
    causes = []
    if names := [board.unit_name(other) for other in sorted(blockers)]:
        causes.append(f"in {listing(names, limit=len(names))}")
    if ruled_out:
        causes.append(f"ruled out of {board.cell_names(ruled_out)}")
    need = f"{board.geometry.units[unit].name} must take {spell(digit)}"
    return f"{need}, which is {', and '.join(causes)}"
