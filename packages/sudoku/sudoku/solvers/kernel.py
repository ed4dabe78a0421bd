"""The compiled solver for plain sudokus: deduction, search, and digging a puzzle out of a grid.

A band is a row of boxes, and its cells fit one 64-bit word. `board[digit, band]` has a bit for
each cell where the digit may still go, and `board[size, band]` one for each cell not yet filled.
So each technique works on whole bands at once, and two boards combine with `&`.

This is one file because numba refreshes a cached function only when its own file changes. It
keeps no state between calls, so threads may share it. `sudoku.solvers.engine` is its Python face.
"""

from collections.abc import Callable
from typing import cast

import numpy as np
from numpy.typing import NDArray

from certigym.puzzle.compiled import inner, outer
from sudoku.solvers.bits import count_bits

Word = np.uint64
Words = NDArray[np.uint64]
Cells = NDArray[np.int64]
Box = tuple[tuple[bool, ...], tuple[bool, ...]]
"""Tuples as long as a box is high and wide. A tuple's length is part of its numba type, so each
size is compiled on first use with all its masks and loop bounds as constants."""
Progress = tuple[int, int, int]
"""A search's solutions so far, its guesses, and its depth on the stack."""

SINGLES, LOCKED_CANDIDATES, SUBSETS, TRIAL = range(4)
BROKEN, STUCK, SOLVED = range(3)
GAVE_UP = -1
START = (0, 0, 0)

LARGEST_SUBSET = 4
MAX_GROUPS = 697
"""The sets of up to three among sixteen."""
PATIENCE = 2000
"""Guesses after which a search also looks for subsets, which end most hopeless searches."""
DIG_GUESSES = 200
"""Guesses that digging spends on one question."""
GUESSES_PER_CALL = 2000
"""Python takes Ctrl-C only between calls of compiled code."""
MAX_SWAPS = 200
"""How far a grid may wander in search of a family."""
CERTAIN = 1 << 40
"""A chance of 1. Chances are whole numbers, so that every machine agrees on them."""

NONE, ONE = Word(0), Word(1)
signed = cast(Callable[[Word], int], np.int64)


@inner
def _dimensions(box: Box) -> tuple[int, int]:
    """The size, and the number of bands, which is also the width of a box."""
    return len(box[0]) * len(box[1]), len(box[1])


@inner
def _masks(box: Box) -> tuple[Word, Word, Word, Word]:
    """A whole band, its first row, its first column, and each box's first cell in that row."""
    size, width = _dimensions(box)
    band, row = ~NONE >> (64 - size * len(box[0])), ~NONE >> (64 - size)
    return band, row, band // row, row // (~NONE >> (64 - width))


@inner
def _locate(box: Box, cell: int) -> tuple[int, Word]:
    band_cells = _dimensions(box)[0] * len(box[0])
    return cell // band_cells, ONE << cell % band_cells


@inner
def _flood(bits: Word, starts: Word, width: int) -> Word:
    """Every bit of each field that has any. Fields begin at `starts` and are `width` wide."""
    tops = starts << (width - 1)
    lows = tops - starts
    hit = (((bits & lows) + lows) | bits) & tops
    return hit | (hit - (hit >> (width - 1)))


@inner
def _gaps(bits: Word, starts: Word, width: int) -> Word:
    """Not zero if some field is empty."""
    return (bits - starts) & ~bits & starts << (width - 1)


@inner
def _alone(bits: Word, starts: Word, width: int) -> Word:
    """The bits that are alone in their field, given that no field is empty."""
    return bits & ~_flood(bits & (bits - starts), starts, width)


@inner
def _columns(box: Box, bits: Word) -> tuple[Word, Word]:
    """The columns of a band that hold at least one of these cells, and at least two."""
    size, row = _dimensions(box)[0], _masks(box)[1]
    once = twice = NONE
    for line in range(len(box[0])):
        cells = bits >> line * size & row
        twice |= once & cells
        once |= cells
    return once, twice


@inner
def _fill(box: Box, board: Words, digit: int, band: int, bit: Word) -> None:
    """Put the digit in a cell, and rule it out of that cell's row, column and box."""
    size, bands = _dimensions(box)
    _, _, down, boxes = _masks(box)
    column = _columns(box, bit)[0]
    seen = _flood(bit, down, size) | _flood(column, boxes, bands) * down
    places = board[digit, band]
    for other in range(size + 1):
        board[other, band] &= ~bit
    for other in range(bands):
        board[digit, other] &= ~(column * down)
    board[digit, band] = (places & ~seen) | bit


@inner
def _naked_singles(box: Box, board: Words) -> bool:
    """Fill each cell that has one candidate, until none has. False if a cell has none."""
    size, bands = _dimensions(box)
    progress = True
    while progress:
        progress = False
        for band in range(bands):
            once = twice = NONE
            for digit in range(size):
                twice |= once & board[digit, band]
                once |= board[digit, band]
            if once != _masks(box)[0]:
                return False
            singles = board[size, band] & ~twice
            while singles:
                bit = singles & (~singles + ONE)
                singles ^= bit
                only = -1
                for digit in range(size):
                    only = digit if board[digit, band] & bit else only
                if only < 0:
                    return False
                _fill(box, board, only, band, bit)
                progress = True
    return True


@inner
def _singles(box: Box, board: Words) -> int:
    """Fill naked and hidden singles until there are none."""
    size, bands = _dimensions(box)
    _, row, down, boxes = _masks(box)
    digit = idle = 0
    if not _naked_singles(box, board):
        return BROKEN
    while idle < size:
        somewhere = repeated = unfilled = NONE
        for band in range(bands):
            once, twice = _columns(box, board[digit, band])
            repeated |= twice | (somewhere & once)
            somewhere |= once
            unfilled |= board[size, band]
        if not unfilled:
            return SOLVED
        if somewhere != row:
            return BROKEN
        idle += 1
        for band in range(bands):
            places = board[digit, band]
            once, twice = _columns(box, places)
            if _gaps(places, down, size) | _gaps(once, boxes, bands):
                return BROKEN
            hidden = (_alone(once, boxes, bands) & ~twice) | (row & ~repeated)
            found = (_alone(places, down, size) | hidden * down) & places & board[size, band]
            while found:
                bit = found & (~found + ONE)
                found ^= bit
                if not board[digit, band] & bit:
                    return BROKEN
                _fill(box, board, digit, band, bit)
                idle = 0
        if not idle and not _naked_singles(box, board):
            return BROKEN
        digit = digit + 1 if digit + 1 < size else 0
    return STUCK


@inner
def _locked_candidates(box: Box, board: Words) -> bool:
    """A digit confined to where a box and a line cross leaves the rest of both."""
    size, bands = _dimensions(box)
    _, _, down, boxes = _masks(box)
    progress = NONE
    for digit in range(size):
        somewhere = repeated = pointed = NONE
        for band in range(bands):
            columns = _columns(box, board[digit, band])[0]
            repeated |= somewhere & columns
            somewhere |= columns
            pointed |= _alone(columns, boxes, bands)
        for band in range(bands):
            places = board[digit, band]
            crossings = _flood(places, boxes * down, bands)
            pointing = crossings & ~(_columns(box, crossings)[1] * down)
            claiming = _flood(_alone(crossings & boxes * down, down, size), boxes * down, bands)
            out = _flood(pointing, down, size) & ~pointing
            out |= _columns(box, claiming)[0] * down & ~claiming
            columns = _columns(box, places)[0]
            claimed = columns & ~repeated
            out |= (pointed & ~_alone(columns, boxes, bands)) * down
            out |= (_flood(claimed, boxes, bands) & ~claimed) * down
            progress |= places & out
            board[digit, band] = places & ~out
    return bool(progress)


@inner
def _lowest(bits: Word) -> int:
    return count_bits(signed(~bits & (bits - ONE)))


@inner
def _closed_group(choices: Cells, groups: Cells) -> tuple[int, int]:
    """Some k items that have only k choices between them, of which another item also has one."""
    groups[0, 0] = groups[0, 1] = 0
    known = 1
    for item in range(len(choices)):
        for group in range(known if choices[item] else 0):
            members, used = groups[group, 0] | 1 << item, groups[group, 1] | choices[item]
            if count_bits(used) > LARGEST_SUBSET:
                continue
            if count_bits(members) < count_bits(used):
                groups[known, 0], groups[known, 1] = members, used
                known += 1
                continue
            for other in range(len(choices)):
                if choices[other] & used and not members >> other & 1:
                    return members, used
    return 0, 0


@inner
def _unit_cell(box: Box, unit: int, place: int) -> int:
    """Units are numbered rows first, then columns, then boxes."""
    size, width = _dimensions(box)
    kind, number, height = unit // size, unit % size, len(box[0])
    row = number // height * height + place // width
    column = number % height * width + place % width
    return (number * size + place, place * size + number, row * size + column)[kind]


@inner
def _subsets(box: Box, board: Words) -> bool:
    """Use one naked or hidden pair, triple or quad."""
    size = _dimensions(box)[0]
    digits_at, places_of = np.empty(size, np.int64), np.empty(size, np.int64)
    groups = np.empty((MAX_GROUPS, 2), np.int64)
    for unit in range(3 * size):
        for place in range(size):
            digits_at[place] = places_of[place] = 0
        for place in range(size):
            band, bit = _locate(box, _unit_cell(box, unit, place))
            for digit in range(size if board[size, band] & bit else 0):
                possible = int(board[digit, band] & bit != NONE)
                digits_at[place] |= possible << digit
                places_of[digit] |= possible << place
        places, digits = _closed_group(digits_at, groups)
        if not places:
            digits, places = _closed_group(places_of, groups)
        if places:
            for place in range(size):
                band, bit = _locate(box, _unit_cell(box, unit, place))
                for digit in range(size):
                    if places >> place & 1 != digits >> digit & 1:
                        board[digit, band] &= ~bit
            return True
    return False


@inner
def _deduce(box: Box, board: Words, technique: int) -> int:
    """Go as far as this technique and the easier ones lead."""
    while True:
        state = _singles(box, board)
        if state != STUCK or technique == SINGLES:
            return state
        if not (_locked_candidates(box, board) or (technique == SUBSETS and _subsets(box, board))):
            return state


@inner
def _new_boards(box: Box, count: int) -> Words:
    """Room for `count` boards, of which the first is an empty grid."""
    size, bands = _dimensions(box)
    boards = np.empty((count, size + 1, bands), np.uint64)
    for digit in range(size + 1):
        for band in range(bands):
            boards[0, digit, band] = _masks(box)[0]
    return boards


@inner
def _meet(box: Box, target: Words, one: Words, other: Words) -> None:
    """Set `target` to all that is known on either board."""
    size, bands = _dimensions(box)
    for digit in range(size + 1):
        for band in range(bands):
            target[digit, band] = one[digit, band] & other[digit, band]


@inner
def _write(box: Box, board: Words, cell: int, digit: int) -> None:
    band, bit = _locate(box, cell)
    for other in range(_dimensions(box)[0]):
        board[other, band] &= ~bit if other != digit else ~NONE


@inner
def _load(box: Box, board: Words, grid: bytearray) -> None:
    for cell in range(len(grid)):
        if grid[cell]:
            _write(box, board, cell, grid[cell] - 1)


@inner
def _read(box: Box, board: Words, grid: bytearray) -> None:
    size, bands = _dimensions(box)
    for digit in range(size):
        for band in range(bands):
            places = board[digit, band]
            while places:
                grid[band * size * len(box[0]) + _lowest(places)] = digit + 1
                places &= places - ONE


@inner
def _narrowest_cell(box: Box, board: Words) -> int:
    """The first unfilled cell with two candidates, or else with three, or else any."""
    size, bands = _dimensions(box)
    best, fewest = 0, 5
    for band in range(bands):
        one = two = three = four = NONE
        for digit in range(size):
            places = board[digit, band]
            four |= three & places
            three |= two & places
            two |= one & places
            one |= places
        for count, cells in ((2, two & ~three), (3, three & ~four), (4, four)):
            if cells and count < fewest:
                best, fewest = band * size * len(box[0]) + _lowest(cells), count
    return best


@inner
def _search(
    box: Box, stack: Words, grid: bytearray, wanted: int, technique: int, budget: int, at: Progress
) -> tuple[int, Progress]:
    """Find up to `wanted` solutions of `stack[0]`, trying the digits of `grid` first.

    Returns how many (or GAVE_UP), and the progress, from which a search that gave up can go on.
    The last solution lies at that depth. A search for several writes the first to `grid`.
    """
    size = _dimensions(box)[0]
    found, guesses, depth = at
    while depth >= 0:
        board = stack[depth]
        state = _deduce(box, board, technique if guesses < PATIENCE else SUBSETS)
        if state == SOLVED:
            found += 1
            if found == wanted:
                break
            _read(box, board, grid)
        if state != STUCK:
            depth -= 1
            continue
        if guesses == budget:
            return GAVE_UP, (found, guesses, depth)
        guesses += 1
        cell = _narrowest_cell(box, board)
        band, bit = _locate(box, cell)
        digit = max(grid[cell] - 1, 0)
        while not board[digit, band] & bit:
            digit = (digit + 1) % size
        depth += 1
        _meet(box, stack[depth], board, board)
        _write(box, stack[depth], cell, digit)
        board[digit, band] &= ~bit
    return found, (found, guesses, depth)


@inner
def _scrambled(word: Word) -> Word:
    """SplitMix64: integer arithmetic, so the same on every machine."""
    mixed = (word ^ word >> 30) * Word(0xBF58476D1CE4E5B9)
    return (mixed ^ mixed >> 27) * Word(0x94D049BB133111EB)


@inner
def _below(random: Words, stop: int) -> int:
    random[0] += Word(0x9E3779B97F4A7C15)
    return signed((_scrambled(random[0]) >> 32) * Word(stop) >> 32)


@inner
def _shuffled_cells(random: Words, puzzle: bytearray) -> Cells:
    """The clues in random order, then the blanks in random order."""
    order = np.empty(len(puzzle), np.int64)
    count = 0
    for blank in (False, True):
        first = count
        for cell in range(len(puzzle)):
            if (puzzle[cell] == 0) == blank:
                swap = first + _below(random, count - first + 1)
                order[count] = order[swap]
                order[swap] = cell
                count += 1
    return order


@inner
def _homes(box: Box, solution: bytearray) -> Cells:
    """The cell of each digit in each unit."""
    size = _dimensions(box)[0]
    homes = np.empty((3 * size, size), np.int64)
    for unit in range(3 * size):
        for place in range(size):
            cell = _unit_cell(box, unit, place)
            homes[unit, solution[cell] - 1] = cell
    return homes


@inner
def _can_swap(box: Box, puzzle: bytearray, homes: Cells, cell: int, digit: int) -> bool:
    """Whether a blank's digit can trade places with another, in some rows, and move no clue.

    That is a second solution, found far faster than by search.
    """
    size, width = _dimensions(box)
    height = len(box[0])
    for other in range(size):
        rows = waiting = ONE << cell // size
        while waiting and other != digit:
            row = _lowest(waiting)
            if puzzle[homes[row, digit]] or puzzle[homes[row, other]]:
                break
            column = homes[row, digit] % size
            in_column = homes[size + column, other]
            in_box = homes[2 * size + row // height * height + column // width, other]
            linked = ONE << in_column // size | ONE << in_box // size
            waiting = waiting & (waiting - ONE) | linked & ~rows
            rows |= linked
        if not waiting:
            return True
    return False


@inner
def _seeded(seed: int) -> Words:
    random = np.empty(1, np.uint64)
    random[0] = seed
    return random


@inner
def _line_map(solution: bytearray, size: int, one: int, other: int, step: int) -> Word:
    """For each digit of a line, four bits that hold the digit beside it in a parallel line."""
    beside = NONE
    for place in range(size):
        digit = solution[one + place * step] - 1
        beside |= Word(solution[other + place * step] - 1) << 4 * digit
    return beside


@inner
def _short_cycles(beside: Word, size: int) -> Word:
    """How many digits the map brings back in two steps, and in three. Names do not change this."""
    returns = 1
    for digit in range(size):
        second = signed(beside >> 4 * signed(beside >> 4 * digit & Word(15)) & Word(15))
        third = signed(beside >> 4 * second & Word(15))
        returns += 32 * (second == digit) + 1024 * (third == digit)
    return Word(returns)


@inner
def _family(box: Box, solution: bytearray) -> int:
    """One of 64, from how the lines of each band and stack map onto each other."""
    size, total = _dimensions(box)[0], NONE
    if size == 4:  # all 4x4 grids are symmetries of two, so each is taken as it stands
        for cell in range(len(solution)):
            total = _scrambled(total + Word(solution[cell]))
        return signed(total >> 58)
    for lines, across, along in ((len(box[0]), size, 1), (len(box[1]), 1, size)):
        for first in range(0, size, lines):
            group = NONE
            for one in range(first + 1, first + lines):
                for other in range(first, one):
                    beside = _line_map(solution, size, one * across, other * across, along)
                    group += _scrambled(_short_cycles(beside, size))
            total += _scrambled(group)
    return signed(total >> 58)


@inner
def _swap_cycle(box: Box, solution: bytearray, random: Words) -> None:
    """Move to a nearby grid: two lines of a band or stack trade cells until neither repeats."""
    size, width = _dimensions(box)
    lines, across, along = (len(box[0]), size, 1) if _below(random, 2) else (width, 1, size)
    line = _below(random, size)
    partner = line - line % lines + (line + 1 + _below(random, lines - 1)) % lines
    one, other, place = line * across, partner * across, _below(random, size)
    missing = solution[one + place * along]
    while True:
        gained = solution[other + place * along]
        twin = 0
        for candidate in range(size):
            twin = candidate if solution[one + candidate * along] == gained else twin
        solution[other + place * along] = solution[one + place * along]
        solution[one + place * along] = gained
        if gained == missing:
            return
        place = twin


@inner
def _shuffle_digits(digits: Cells, random: Words) -> None:
    for digit in range(len(digits)):
        swap = _below(random, digit + 1)
        digits[digit] = digits[swap]
        digits[swap] = digit


@inner
def _fill_diagonal(box: Box, board: Words, random: Words) -> None:
    """Boxes that share no line need no search, which halves the guesses that fill a grid."""
    size, height = _dimensions(box)[0], len(box[0])
    digits = np.empty(size, np.int64)
    for band in range(height):
        _shuffle_digits(digits, random)
        for place in range(size):
            cell = _unit_cell(box, 2 * size + band * (height + 1), place)
            _fill(box, board, digits[place], band, _locate(box, cell)[1])


@inner
def _settle(box: Box, solution: bytearray, families: int, random: Words) -> bool:
    """Rename the digits at random, then wander until the grid is of one of these families."""
    names = np.empty(_dimensions(box)[0], np.int64)
    _shuffle_digits(names, random)
    for cell in range(len(solution)):
        solution[cell] = names[solution[cell] - 1] + 1
    for _ in range(MAX_SWAPS):
        if families >> _family(box, solution) & 1:
            return True
        _swap_cycle(box, solution, random)
    return False


@outer()
def family(box: Box, solution: bytearray) -> int:
    """A number below 64 that no symmetry of a full grid changes, unless it is a 4x4."""
    return _family(box, solution)


@outer()
def luck(box: Box, puzzle: bytearray, solution: bytearray, runs: int, seed: int) -> int:
    """The chance, out of CERTAIN, that singles and blind guesses solve the puzzle in one go.

    A run guesses in a random one of the narrowest cells. It always guesses right, and keeps count
    of the odds against that, which measures a small chance far sooner than failing runs would.
    """
    size, random, total = _dimensions(box)[0], _seeded(seed), 0
    boards = _new_boards(box, 2)
    start, board = boards[0], boards[1]
    _load(box, start, puzzle)
    _singles(box, start)
    for _ in range(runs):
        _meet(box, board, start, start)
        chance = CERTAIN
        while _singles(box, board) == STUCK:
            chosen, fewest, ties = 0, size, 0
            for cell in range(len(puzzle)):
                band, bit = _locate(box, cell)
                count = 0
                for digit in range(size):
                    count += board[digit, band] & bit != NONE
                if 1 < count <= fewest:
                    ties, fewest = ties + 1 if count == fewest else 1, count
                    chosen = chosen if _below(random, ties) else cell
            chance //= fewest
            _write(box, board, chosen, solution[chosen] - 1)
        total += chance
    return total // runs


@outer()
def _solve_from(
    box: Box,
    puzzle: bytearray,
    stack: Words,
    solution: bytearray,
    wanted: int,
    budget: int,
    at: Progress,
) -> tuple[int, Progress]:
    if not at[1]:
        empty = _new_boards(box, 1)[0]
        _meet(box, stack[0], empty, empty)
        _load(box, stack[0], puzzle)
    return _search(box, stack, solution, wanted, LOCKED_CANDIDATES, budget, at)


def solve(
    box: Box, puzzle: bytearray, solution: bytearray, wanted: int, budget: int
) -> tuple[int, int]:
    """Count solutions up to `wanted`, with singles and locked candidates between guesses."""
    size, bands = _dimensions(box)
    stack, at = np.empty((len(puzzle) + 1, size + 1, bands), Word), START
    while True:
        pause = min(at[1] + GUESSES_PER_CALL, budget)
        found, at = _solve_from(box, puzzle, stack, solution, wanted, pause, at)
        if found != GAVE_UP or pause == budget:
            return found, at[1]


@outer()
def rate(box: Box, puzzle: bytearray) -> int:
    """The hardest technique that a puzzle with one solution needs."""
    board = _new_boards(box, 1)[0]
    _load(box, board, puzzle)
    for technique in range(TRIAL):
        if _deduce(box, board, technique) == SOLVED:
            return technique
    return TRIAL


@outer()
def dig(
    box: Box, puzzle: bytearray, solution: bytearray, blanks: int, families: int, seed: int
) -> bool:
    """Complete `puzzle` at random, then blank cells, up to `blanks`, while it stays unique.

    The clues that it came with are the last to go. An empty puzzle may come with `families`: a bit
    for each family that its solution may be of. False if no completion was found.
    """
    size, cells, random = _dimensions(box)[0], len(puzzle), _seeded(seed)
    stack, before = _new_boards(box, cells + 1), _new_boards(box, cells + 1)
    _load(box, stack[0], puzzle)
    if families:
        _fill_diagonal(box, stack[0], random)
    for cell in range(cells):
        solution[cell] = 1 + _below(random, size)
    found, (_, _, depth) = _search(box, stack, solution, 1, SINGLES, DIG_GUESSES, START)
    if found != 1:
        return False
    _read(box, stack[depth], solution)
    if families and not _settle(box, solution, families, random):
        return False

    # Give the cells one by one. Those that singles have already filled can go without a test.
    order = _shuffled_cells(random, puzzle)
    given = 0
    for cell in order:
        band, bit = _locate(box, cell)
        puzzle[cell] = solution[cell]
        if before[given, size, band] & bit:
            order[given] = cell
            given += 1
            _meet(box, before[given], before[given - 1], before[given - 1])
            _write(box, before[given], cell, solution[cell] - 1)
            _singles(box, before[given])
        elif blanks:
            puzzle[cell] = 0
            blanks -= 1

    # Take the others back, last first. A clue can go if nothing solves with its digit banned.
    kept, homes = _new_boards(box, 1)[0], _homes(box, solution)
    while given and blanks:
        given -= 1
        cell = order[given]
        digit, (band, bit) = solution[cell] - 1, _locate(box, cell)
        puzzle[cell] = 0
        _meet(box, stack[0], before[given], kept)
        stack[0, digit, band] &= ~bit
        if (
            _can_swap(box, puzzle, homes, cell, digit)
            or _search(box, stack, solution, 1, SINGLES, DIG_GUESSES, START)[0]
        ):
            puzzle[cell] = solution[cell]
            _write(box, kept, cell, digit)
        else:
            blanks -= 1
    return True


@outer()
def ease(box: Box, puzzle: bytearray, solution: bytearray, technique: int, seed: int) -> bool:
    """Add clues until `technique` solves the puzzle and the easier ones still do not."""
    size = _dimensions(box)[0]
    boards = _new_boards(box, 3)
    easier, trial, harder = boards[0], boards[1], boards[2]
    _load(box, easier, puzzle)
    if _deduce(box, easier, technique - 1) == SOLVED:
        return False
    _meet(box, harder, easier, easier)
    if _deduce(box, harder, technique) == SOLVED:
        return True
    for cell in _shuffled_cells(_seeded(seed), puzzle):
        band, bit = _locate(box, cell)
        if not harder[size, band] & bit:
            continue
        _meet(box, trial, easier, easier)
        _write(box, trial, cell, solution[cell] - 1)
        if _deduce(box, trial, technique - 1) == SOLVED:
            continue
        puzzle[cell] = solution[cell]
        easier, trial = trial, easier
        _meet(box, harder, harder, easier)
        if _deduce(box, harder, technique) == SOLVED:
            return True
    return False
