"""The rules and rewards of sudoku in plain Python. Shares no code with the package."""

from collections import defaultdict
from functools import cache
from math import isqrt

BOXES = {4: (2, 2), 6: (2, 3), 9: (3, 3), 16: (4, 4)}


def digits(size):
    return "123456789ABCDEFG"[:size]


@cache
def units(cells):
    """The cells of each row, column and box."""
    size = isqrt(cells)
    height, width = BOXES[size]
    found = defaultdict(list)
    for cell in range(cells):
        row, column = divmod(cell, size)
        for unit in (("row", row), ("column", column), (row // height, column // width)):
            found[unit].append(cell)
    return list(found.values())


@cache
def peers(cells):
    return [
        {other for unit in units(cells) if cell in unit for other in unit if other != cell}
        for cell in range(cells)
    ]


def has_clash(grid):
    filled = ([grid[cell] for cell in unit if grid[cell] != "."] for unit in units(len(grid)))
    return any(len(set(each)) < len(each) for each in filled)


def count_solutions(puzzle):
    """0, 1, or 2 for several, by backtracking on the cell with fewest candidates."""
    if has_clash(puzzle):
        return 0
    around, symbols = peers(len(puzzle)), digits(isqrt(len(puzzle)))

    def count(candidates, wanted):
        if not candidates:
            return 1
        cell = min(candidates, key=lambda each: len(candidates[each]))
        found = 0
        for digit in candidates.pop(cell):
            rest = dict(candidates)
            for other in around[cell] & rest.keys():
                rest[other] = rest[other].replace(digit, "")
            found += count(rest, wanted - found)
            if found == wanted:
                break
        return found

    seen = {c: {puzzle[p] for p in around[c]} for c, clue in enumerate(puzzle) if clue == "."}
    return count({c: "".join(d for d in symbols if d not in seen[c]) for c in seen}, 2)


def solves(task, grid):
    """Judged by the rules alone, without the stored solution."""
    keeps_clues = all(clue in (".", cell) for clue, cell in zip(task["puzzle"], grid, strict=True))
    return "." not in grid and keeps_clues and not has_clash(grid)


def solving_reward(task, grid):
    """For a boxed grid with no blank, at the default decay of 8 wrong cells in 81."""
    wrong = sum(a != b for a, b in zip(grid, task["solution"], strict=True))
    return 0.5 * 0.5 ** (wrong / (8 * len(grid) / 81)) + 0.25 * solves(task, grid) + 0.25


def meets_the_terms(task, puzzle):
    keeps_pins = all(pin in ("?", cell) for pin, cell in zip(task["pins"], puzzle, strict=True))
    clues = len(puzzle) - puzzle.count(".")
    return keeps_pins and clues <= task["max_clues"] and count_solutions(puzzle) == 1


def random_symmetry(size, rng):
    """A function on grids that relabels digits, shuffles lines and boxes, and may transpose."""

    def shuffled(count):
        return rng.sample(range(count), count)

    def lines(per_box):
        return [
            box * per_box + line for box in shuffled(size // per_box) for line in shuffled(per_box)
        ]

    height, width = BOXES[size]
    rows, columns = lines(height), lines(width)
    if height == width and rng.random() < 0.5:
        order = [row * size + column for column in columns for row in rows]
    else:
        order = [row * size + column for row in rows for column in columns]
    old = digits(size)
    labels = str.maketrans(old, "".join(rng.sample(old, size)))
    return lambda grid: "".join(grid[cell] for cell in order).translate(labels)


def full_grid(size):
    """Each row is the one above, shifted."""
    height, width = BOXES[size]
    return "".join(
        digits(size)[(row % height * width + row // height + column) % size]
        for row in range(size)
        for column in range(size)
    )
