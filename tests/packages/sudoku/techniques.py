"""The solving techniques on plain sets, slow and obvious, to test the kernel's ratings."""

from itertools import combinations, permutations

from sudoku.grid import BY_CELLS


def hardest_technique(puzzle):
    units = [set(unit.cells) for unit in BY_CELLS[len(puzzle)].units]
    symbols = BY_CELLS[len(puzzle)].symbols
    marks = [set(symbols) if clue == "." else {clue} for clue in puzzle]
    rules = []
    for name, rule in [
        ("singles", lambda: _subsets(marks, units, symbols, [1])),
        ("locked_candidates", lambda: _locked(marks, units, symbols)),
        ("subsets", lambda: _subsets(marks, units, symbols, [2, 3, 4])),
    ]:
        rules.append(rule)
        while any(_strike(marks, known()) for known in rules):
            pass
        if all(len(digits) == 1 for digits in marks):
            return name
    return "trial"


def _strike(marks, eliminations):
    before = sum(map(len, marks))
    for cells, digits in list(eliminations):
        for cell in cells:
            marks[cell] -= digits
    return sum(map(len, marks)) < before


def _subsets(marks, units, symbols, sizes):
    for unit in units:
        for size in sizes:
            cells = [cell for cell in unit if size == 1 or len(marks[cell]) > 1]
            places = {d: {cell for cell in cells if d in marks[cell]} for d in symbols}
            for group in combinations(cells, size):
                if len(digits := set().union(*(marks[cell] for cell in group))) == size:
                    yield unit - set(group), digits
            for digits in combinations([d for d in symbols if places[d]], size):
                if len(group := set().union(*(places[d] for d in digits))) == size:
                    yield group, set(symbols) - set(digits)


def _locked(marks, units, symbols):
    for one, other in permutations(units, 2):
        if len(one & other) > 1:
            for digit in symbols:
                if not any(digit in marks[cell] for cell in one - other):
                    yield other - one, {digit}
