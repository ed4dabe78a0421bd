"""The compiled solver for variants. One compilation serves every size.

A board holds each cell's candidates, with bit `d` for digit `d`. Each rule narrows its own cells,
and runs again whenever one of them changes. The search guesses where rules have failed most often,
which on these puzzles saves far more than cleverer deduction does.

`sudoku.variants.solver` lays out the tables that this file reads.
"""

import numpy as np
from numpy.typing import NDArray

from certigym.puzzle.compiled import inner, outer
from sudoku.solvers.bits import count_bits

Ints = NDArray[np.int64]
Progress = tuple[int, int, int]
"""A search's solutions so far, its guesses, and its depth on the stack."""

UNIT, CAGE, THERMO, ARROW = range(4)
KIND, LENGTH, FIRST_SET, LAST_SET, CELLS = range(5)
"""The columns of `rules`. A cage's digits are one of `digit_sets[FIRST_SET:LAST_SET]`."""
RULES_PER_WORD = 63
GAVE_UP = -1
NO_RULE = -1
WORK_PER_CALL = 20_000_000
"""Guesses times the size of the tables. Python takes Ctrl-C only between calls of compiled code."""


@inner
def _lowest(bits: int) -> int:
    return count_bits(~bits & (bits - 1))


@inner
def _differ(held: Ints, length: int, required: int) -> bool:
    """Narrow cells whose digits differ, and which hold every digit of `required`."""
    once = twice = placed = clashes = 0
    for place in range(length):
        digits = held[place]
        single = 0 if digits & (digits - 1) else digits
        clashes |= placed & single
        placed |= single
        twice |= once & digits
        once |= digits
    hidden = required & ~twice
    for place in range(length):
        digits = held[place]
        digits = digits & ~placed if digits & (digits - 1) else digits
        forced = digits & hidden
        clashes |= forced & (forced - 1)
        held[place] = forced if forced else digits
    return not clashes | required & ~once


@inner
def _cage(held: Ints, spare: Ints, length: int, digit_sets: Ints, first: int, last: int) -> bool:
    """Keep the candidates that have a place in some set of digits that the cage can still hold."""
    once = twice = placed = 0
    for place in range(length):
        digits = held[place]
        placed |= 0 if digits & (digits - 1) else digits
        twice |= once & digits
        once |= digits
        spare[place] = 0
    for index in range(first, last):
        chosen = digit_sets[index]
        if chosen & ~once | placed & ~chosen:
            continue
        hidden, fits = chosen & ~twice, True
        for place in range(length):
            digits = held[place]
            forced = digits & hidden
            free = digits & chosen & ~placed if digits & (digits - 1) else digits
            fits &= (free != 0) & (forced & (forced - 1) == 0)
            spare[length + place] = forced if forced else free
        for place in range(length if fits else 0):
            spare[place] |= spare[length + place]
    for place in range(length):
        held[place] = spare[place]
    return _differ(held, length, 0)


@inner
def _thermo(held: Ints, length: int) -> None:
    for place in range(1, length):
        below = held[place - 1]
        held[place] &= -2 * (below & -below)
    for place in range(length - 1, 0, -1):
        above = held[place] >> 1
        for shift in (1, 2, 4, 8):
            above |= above >> shift
        held[place - 1] &= above


@inner
def _arrow(held: Ints, sums: Ints, length: int) -> None:
    """Find the sums that the shaft can reach, then go back along it from those that it needs."""
    sums[0] = 1
    for place in range(1, length):
        reached, digits = 0, held[place]
        while digits:
            reached |= sums[place - 1] * (digits & -digits)
            digits &= digits - 1
        sums[place] = reached & 0x1FFFF
    held[0] &= sums[length - 1]
    needed = held[0]
    for place in range(length - 1, 0, -1):
        earlier = kept = 0
        digits = held[place]
        while digits:
            before = needed >> _lowest(digits) & sums[place - 1]
            kept |= digits & -digits if before else 0
            earlier |= before
            digits &= digits - 1
        held[place], needed = kept, earlier


@inner
def _narrow(
    board: Ints, rules: Ints, digit_sets: Ints, watchers: Ints, due: Ints, held: Ints, spare: Ints
) -> int:
    """Apply the rules that are due until none is. Returns one that cannot be kept, or NO_RULE."""
    while True:
        word = 0
        while word < len(due) and not due[word]:
            word += 1
        if word == len(due):
            return NO_RULE
        rule = word * RULES_PER_WORD + _lowest(due[word])
        due[word] &= due[word] - 1
        kind, length = rules[rule, KIND], rules[rule, LENGTH]
        for place in range(length):
            held[place] = board[rules[rule, CELLS + place]]
        kept = True
        if kind == UNIT:
            kept = _differ(held, length, (2 << length) - 2)
        elif kind == CAGE:
            kept = _cage(
                held, spare, length, digit_sets, rules[rule, FIRST_SET], rules[rule, LAST_SET]
            )
        elif kind == THERMO:
            _thermo(held, length)
        else:
            _arrow(held, spare, length)
        if not kept:
            return rule
        for place in range(length):
            cell = rules[rule, CELLS + place]
            if held[place] != board[cell]:
                if not held[place]:
                    return rule
                board[cell] = held[place]
                for word in range(len(due)):
                    due[word] |= watchers[cell, word]


@inner
def _most_troubled_cell(board: Ints, failures: Ints) -> int:
    """The open cell with the most failures for each candidate, or -1 if none is open."""
    best, best_failures, best_count = -1, 0, 1
    for cell in range(len(board)):
        count = count_bits(board[cell])
        if count > 1 and failures[cell] * best_count > best_failures * count:
            best, best_failures, best_count = cell, failures[cell], count
    return best


def search(
    size: int, puzzle: bytearray, rules: Ints, digit_sets: Ints, grid: bytearray, budget: int
) -> tuple[int, int]:
    """Count solutions up to two, trying the digits of `grid` first.

    Returns how many (or GAVE_UP) and the guesses made. The last solution found is left in `grid`.
    """
    cells, at = len(puzzle), (0, 0, 0)
    memory = np.empty((cells + 3, cells), np.int64)
    sets_in_use = int((rules[:, LAST_SET] - rules[:, FIRST_SET]).sum())
    guesses_per_call = 1 + WORK_PER_CALL // (rules.size + size * sets_in_use)
    while True:
        pause = min(at[1] + guesses_per_call, budget)
        found, at = _search_from(size, puzzle, rules, digit_sets, grid, memory, pause, at)
        if found != GAVE_UP or pause == budget:
            return found, at[1]


@outer()
def _search_from(
    size: int,
    puzzle: bytearray,
    rules: Ints,
    digit_sets: Ints,
    grid: bytearray,
    memory: Ints,
    budget: int,
    at: Progress,
) -> tuple[int, Progress]:
    """A search that gave up can go on from its progress and its `memory`."""
    found, guesses, depth = at
    cells, words = len(puzzle), len(rules) // RULES_PER_WORD + 1
    failures, guessed, stack = memory[0], memory[1], memory[2:]
    watchers, due = np.zeros((cells, words), np.int64), np.zeros(words, np.int64)
    held, spare = np.empty(size + 1, np.int64), np.empty(2 * size + 2, np.int64)
    if not guesses:
        for cell in range(cells):
            stack[0, cell] = 1 << puzzle[cell] if puzzle[cell] else (2 << size) - 2
            failures[cell] = 0
    for rule in range(len(rules)):
        word, bit = rule // RULES_PER_WORD, 1 << rule % RULES_PER_WORD
        due[word] |= 0 if guesses else bit
        for place in range(rules[rule, LENGTH]):
            watchers[rules[rule, CELLS + place], word] |= bit
            failures[rules[rule, CELLS + place]] += 0 if guesses else 1

    while True:
        board = stack[depth]
        broken = _narrow(board, rules, digit_sets, watchers, due, held, spare)
        cell = _most_troubled_cell(board, failures) if broken == NO_RULE else -1
        if broken != NO_RULE:
            for place in range(rules[broken, LENGTH]):
                failures[rules[broken, CELLS + place]] += 1
        elif cell < 0:
            found += 1
            for filled in range(cells):
                grid[filled] = _lowest(board[filled])
        if cell < 0:
            depth -= 1
            if depth < 0 or found == 2:
                return found, (found, guesses, depth)
            cell = guessed[depth]
        else:
            if guesses == budget:
                return GAVE_UP, (found, guesses, depth)
            guesses += 1
            digit = board[cell] & 1 << grid[cell] or board[cell] & -board[cell]
            for other in range(cells):
                stack[depth + 1, other] = board[other]
            stack[depth + 1, cell] = digit
            board[cell] &= ~digit
            guessed[depth] = cell
            depth += 1
        for word in range(words):
            due[word] = watchers[cell, word]
