"""Replays the text of a worked solution from the rules. Shares no code with the package.

Every line must parse, and every claim in it must follow from the task and the lines before it.
"""

import re
from collections import Counter
from itertools import pairwise, product
from math import isqrt

from tests.packages.sudoku import oracle

UNIT = r"(?:[Rr]ow|[Cc]olumn|[Bb]ox) \d+"
CELL = r"r\d+c\d+"
CELLS = rf"{CELL}(?:(?:, | and ){CELL})*"
DIGIT = r"[1-9A-G]"
DIGITS = rf"{DIGIT}(?: {DIGIT})*"
LACKS = "(?:lacks|needs|is missing)"
SENTENCE = r"(.*), (?:so|hence) (.*)\."
OPTIONS = rf"{CELL} \({DIGITS}\)"


class FalseStep(Exception):
    pass


def require(truth):
    if not truth:
        raise FalseStep


def parse(pattern, text):
    match = re.fullmatch(pattern, text)
    require(match)
    return match.groups()


def check(task, text):
    """Raises `FalseStep` with the first line that fails; else counts the kinds of step."""
    replay = Replay(task)
    *working, answer = text.split("\n")
    for line, read in [*((line, replay.read) for line in working), (answer, replay.answer)]:
        try:
            read(line)
        except FalseStep:
            raise FalseStep(line) from None
    return replay.kinds


class Replay:
    def __init__(self, task):
        self.task, self.grid = task, list(task["puzzle"])
        self.size = size = isqrt(len(self.grid))
        self.symbols = set(oracle.digits(size))
        height, width = oracle.BOXES[size]
        self.units = {}
        for cell in range(len(self.grid)):
            row, column = divmod(cell, size)
            box = row // height * (size // width) + column // width
            for name in (f"row {row + 1}", f"column {column + 1}", f"box {box + 1}"):
                self.units.setdefault(name, set()).add(cell)
        self.cell_named = {oracle.name_of(cell, size): cell for cell in range(len(self.grid))}
        self.ruled_out = set()
        self.guesses = []
        self.stuck = False
        self.kinds = Counter()

    def read(self, line):
        if match := re.fullmatch(r"Undo the guess (\S+) and all since, and rule out (.*)\.", line):
            return self.undo(*match.groups())
        require(not self.stuck)
        if match := re.fullmatch(r"(Row \d+): ([.1-9A-G](?: [.1-9A-G])*)(.*)", line):
            return self.row(*match.groups())
        if "uess" in line:
            return self.guess(line)
        reason, conclusion = parse(SENTENCE, line)
        if reason.startswith("The "):
            return self.marking(reason, conclusion)
        if reason.startswith("In "):
            return self.elimination(reason, conclusion)
        if " must take " in reason:
            return self.only_place(reason, conclusion)
        return self.only_digit(reason, conclusion)

    def answer(self, line):
        [rows] = parse(r"\\boxed\{(.*)\}", line)
        require(not self.stuck and re.split(",? ", rows) == self.grid)
        require(oracle.solves(self.task, "".join(self.grid)))

    def row(self, name, shown, rest):
        cells = sorted(self.unit(name))
        require(shown.split() == [self.grid[cell] for cell in cells])
        if match := re.fullmatch(rf" {LACKS} ({DIGITS})", rest):
            require(set(match[1].split()) == self.symbols - self.held(cells))
        elif match := re.fullmatch(rf"( {LACKS} ({DIGIT})), (?:so|hence) it is (.*)", rest):
            require(shown.count(".") == 1 and match[3] == shown.replace(".", match[2]))
            blank = oracle.name_of(cells[shown.split().index(".")], self.size)
            self.only_digit(name + match[1], f"{blank}={match[2]}")
        elif rest:
            self.only_digit(*parse(SENTENCE, name + rest))

    def only_digit(self, reason, conclusion):
        unit, lacks, causes = parse(rf"({UNIT}) {LACKS} ({DIGITS})(?:, but (.*))?", reason)
        [name] = parse(rf"(?:nothing fits )?({CELL})(?:={DIGIT})?", conclusion)
        cell, left = self.blank(name), set(lacks.split())
        require(cell in self.unit(unit) and left == self.symbols - self.held(self.unit(unit)))
        for cause in re.split(", | and ", causes) if causes else ():
            other, digits = parse(rf"(?:({UNIT}) (?:has|holds)|we ruled out) ({DIGITS})", cause)
            if other:
                require(cell in self.unit(other))
                require(set(digits.split()) <= self.held(self.unit(other)))
            else:
                require({(cell, digit) for digit in digits.split()} <= self.ruled_out)
            left -= set(digits.split())
        if not left:
            return self.contradiction(conclusion == f"nothing fits {name}")
        require(len(left) == 1 and conclusion == f"{name}={min(left)}")
        return self.place(cell, min(left), "only digit")

    def only_place(self, reason, conclusion):
        unit, digit, blockers, ruled_out = parse(
            rf"({UNIT}) must take ({DIGIT}), which is (?:in ({UNIT}(?:(?:, | and ){UNIT})*))?"
            rf"(?:, and )?(?:ruled out of ({CELLS}))?",
            reason,
        )
        require(digit in self.symbols - self.held(self.unit(unit)))
        places = {cell for cell in self.unit(unit) if self.grid[cell] == "."}
        for other in map(self.unit, re.findall(UNIT, blockers or "")):
            require(digit in self.held(other))
            places -= other
        for cell in self.blanks(ruled_out or ""):
            require((cell, digit) in self.ruled_out)
            places.discard(cell)
        if not places:
            return self.contradiction(conclusion == "it has no place")
        require(len(places) == 1)
        require(conclusion == f"{oracle.name_of(min(places), self.size)}={digit}")
        return self.place(min(places), digit, "only place")

    def elimination(self, reason, conclusion):
        name, claim = parse(rf"In ({UNIT}), (.*)", reason)
        unit = self.unit(name)
        if match := re.fullmatch(rf"({CELLS}) can only be ({DIGITS})", claim):
            cells, digits = self.blanks(match[1]), set(match[2].split())
            require(cells <= unit and len(cells) == len(digits))
            require(set().union(*map(self.candidates, cells)) == digits)
            return self.rule_out(conclusion, product(unit - cells, digits), "naked subset")
        listed, names, other = parse(
            rf"({DIGITS}) fits? only ({CELLS})(?:, within ({UNIT}))?", claim
        )
        cells, digits = self.blanks(names), set(listed.split())
        require(digits <= self.symbols - self.held(unit))
        require(cells == {cell for cell in unit if self.candidates(cell) & digits})
        if other:
            require(cells <= self.unit(other))
            return self.rule_out(conclusion, product(self.unit(other) - unit, digits), "locked")
        require(len(cells) == len(digits))
        return self.rule_out(conclusion, product(cells, self.symbols - digits), "hidden subset")

    def marking(self, reason, conclusion):
        listed = re.findall(rf"({CELL}) \(({DIGITS})\)", reason)
        names, options = [name for name, _ in listed], [digits.split() for _, digits in listed]
        kind, keeps = self.rule_of(reason, names)
        cells = [self.cell_named[name] for name in names]
        for cell, digits in zip(cells, options, strict=True):
            require(set(digits) == (self.candidates(cell) or {self.grid[cell]}))
        ways = [way for way in product(*options) if keeps([int(digit, 17) for digit in way])]
        if conclusion == "no choice of those works":
            return self.contradiction(not ways)
        used = {pair for way in ways for pair in zip(cells, way, strict=True)}
        return self.rule_out(conclusion, set(product(cells, self.symbols)) - used, kind)

    def rule_of(self, reason, names):
        if reason.startswith("The cage"):
            pattern = rf"The cage needs {OPTIONS}(?: \+ {OPTIONS})* to make (\d+), all different"
            total = int(*parse(pattern, reason))
            require({"cells": names, "sum": total} in self.task.get("cages", ()))
            return "cage", lambda way: sum(way) == total and len(set(way)) == len(way)
        if reason.startswith("The thermometer"):
            parse(rf"The thermometer needs {OPTIONS}(?: < {OPTIONS})+", reason)
            require(names in self.task.get("thermos", ()))
            return "thermo", lambda way: all(low < high for low, high in pairwise(way))
        parse(rf"The arrow needs {OPTIONS} to equal {OPTIONS}(?: \+ {OPTIONS})*", reason)
        require(names in self.task.get("arrows", ()))
        return "arrow", lambda way: way[0] == sum(way[1:])

    def guess(self, line):
        name, options, digit = parse(
            rf"({CELL}) can be ({DIGITS})\. (?:Guess|As a guess, try) \1=({DIGIT})\.", line
        )
        cell = self.blank(name)
        require(digit in options and set(options.split()) == self.candidates(cell))
        self.guesses.append((name, digit, self.grid.copy(), self.ruled_out.copy()))
        self.place(cell, digit, "guess")

    def undo(self, guess, ruled_out):
        require(self.stuck)
        name, digit, self.grid, self.ruled_out = self.guesses.pop()
        require((guess, ruled_out) == (f"{name}={digit}", f"{digit} from {name}"))
        self.ruled_out.add((self.blank(name), digit))
        self.stuck = False
        self.kinds["undo"] += 1

    def contradiction(self, stated):
        require(stated and self.guesses)
        self.stuck = True

    def place(self, cell, digit, kind):
        self.grid[cell] = digit
        self.kinds[kind] += 1

    def rule_out(self, conclusion, justified, kind):
        found = set()
        for part in parse("rule out (.*)", conclusion)[0].split("; "):
            digits, cells = parse(rf"({DIGITS}) from ({CELLS})", part)
            found.update(product(self.blanks(cells), digits.split()))
        require(found <= set(justified))
        require(all(digit in self.candidates(cell) for cell, digit in found))
        self.ruled_out |= found
        self.kinds[kind] += 1

    def unit(self, name):
        require(name.lower() in self.units)
        return self.units[name.lower()]

    def blank(self, name):
        require(name in self.cell_named and self.grid[self.cell_named[name]] == ".")
        return self.cell_named[name]

    def blanks(self, names):
        return set(map(self.blank, re.findall(CELL, names)))

    def held(self, cells):
        return {self.grid[cell] for cell in cells} - {"."}

    def candidates(self, cell):
        if self.grid[cell] != ".":
            return set()
        unseen = self.symbols - self.held(oracle.peers(len(self.grid))[cell])
        return {digit for digit in unseen if (cell, digit) not in self.ruled_out}
