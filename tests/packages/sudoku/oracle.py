"""The rules and rewards of sudoku in plain Python. Shares no code with the package."""

from collections import defaultdict
from functools import cache
from itertools import combinations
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


def name_of(cell, size):
    return f"r{cell // size + 1}c{cell % size + 1}"


@cache
def cell_of(name, size):
    row, column = map(int, name[1:].split("c"))
    return (row - 1) * size + column - 1


def broken_markings(task, grid):
    """The kinds of violation among the cages, thermometers and arrows. A blank breaks nothing."""
    size, kinds = isqrt(len(grid)), set()

    def placed(names):
        held = (grid[cell_of(name, size)] for name in names)
        return [int(digit, 17) for digit in held if digit != "."]

    def misses(names, total):
        made = sum(placed(names))
        return made > total or (made < total and len(placed(names)) == len(names))

    for cage in task.get("cages") or ():
        if any(a == b for a, b in combinations(placed(cage["cells"]), 2)):
            kinds.add("cage_repeat")
        if misses(cage["cells"], cage["sum"]):
            kinds.add("cage_sum")
    for thermo in task.get("thermos") or ():
        if placed(thermo) != sorted(set(placed(thermo))):
            kinds.add("thermo_order")
    for arrow in task.get("arrows") or ():
        if any(misses(arrow[1:], total) for total in placed(arrow[:1])):
            kinds.add("arrow_sum")
    return kinds


def count_solutions(puzzle, markings=None):
    """0, 1, or 2 for several, by backtracking on the cell with fewest candidates.

    `markings` holds the cages, thermometers and arrows, as a task does.
    """
    grid, markings = list(puzzle), markings or {}
    if has_clash(puzzle) or broken_markings(markings, grid):
        return 0
    around, symbols = peers(len(puzzle)), digits(isqrt(len(puzzle)))

    def count(candidates, wanted):
        if not candidates:
            return 1
        cell = min(candidates, key=lambda each: len(candidates[each]))
        found = 0
        for digit in candidates.pop(cell):
            grid[cell] = digit
            if broken_markings(markings, grid):
                continue
            rest = dict(candidates)
            for other in around[cell] & rest.keys():
                rest[other] = rest[other].replace(digit, "")
            found += count(rest, wanted - found)
            if found == wanted:
                break
        grid[cell] = "."
        return found

    seen = {c: {puzzle[p] for p in around[c]} for c, clue in enumerate(puzzle) if clue == "."}
    return count({c: "".join(d for d in symbols if d not in seen[c]) for c in seen}, 2)


def solves(task, grid):
    """Judged by the rules alone, without the stored solution."""
    keeps_clues = all(clue in (".", cell) for clue, cell in zip(task["puzzle"], grid, strict=True))
    return "." not in grid and keeps_clues and not (has_clash(grid) or broken_markings(task, grid))


def additive_reward(task, grid):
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


def random_markings(solution, rng, count):
    """That many each of cages, thermometers and arrows that `solution` keeps, on any cells."""
    size = isqrt(len(solution))
    value = {name_of(cell, size): int(digit, 17) for cell, digit in enumerate(solution)}
    found = {"cages": [], "thermos": [], "arrows": []}
    while any(len(markings) < count for markings in found.values()):
        names = rng.sample(list(value), rng.randint(2, 4))
        values = [value[name] for name in names]
        if values[0] == sum(values[1:]):
            found["arrows"].append(names)
        elif values == sorted(set(values)):
            found["thermos"].append(names)
        elif len(set(values)) == len(values):
            found["cages"].append({"cells": names, "sum": sum(values)})
    return {field: markings[:count] for field, markings in found.items()}


def random_variant(size, rng, blanks):
    """A task with one solution and up to that many blanks, made without the package."""
    solution = random_symmetry(size, rng)(full_grid(size))
    markings, puzzle = random_markings(solution, rng, size // 2), solution
    for cell in rng.sample(range(size * size), blanks):
        dug = f"{puzzle[:cell]}.{puzzle[cell + 1 :]}"
        if count_solutions(dug, markings) == 1:
            puzzle = dug
    return {"env": "sudoku", "puzzle": puzzle, "solution": solution, **markings}
