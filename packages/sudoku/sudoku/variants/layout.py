"""Draw markings on a full grid, so that each variant is sure to matter.

Each variant gets a rectangle: four cells whose two digits could trade places in a plain sudoku.
The grid with that trade made is its rival. Only markings of that variant may rule the rival out,
so while the rectangle is blank, the puzzle has a second solution without them.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations

from certigym.puzzle.seeding import Rng
from sudoku.grid import BY_CELLS, Geometry, to_numbers
from sudoku.markings import Marking, Variant

ANCHOR_TRIES = 60
SHORTEST_LINE = 3


@dataclass(frozen=True, slots=True)
class Layout:
    markings: list[Marking]
    blanks: list[int]
    """The rectangles."""


def lay_out(
    solution: str, variants: Sequence[Variant], longest: Mapping[Variant, int], rng: Rng
) -> Layout | None:
    """As many markings as fit, each of up to `longest` cells. None if a variant has no place."""
    geometry, numbers = BY_CELLS[len(solution)], to_numbers(solution)
    rectangles = _separate_rectangles(numbers, geometry, rng)[: len(variants)]
    if len(rectangles) < len(variants):
        return None
    rivals = {v: _traded(numbers, cells) for v, cells in zip(variants, rectangles, strict=True)}
    sketch = _Sketch(geometry, numbers, rivals, longest, rng)
    if not all(map(sketch.anchor, variants, rectangles)):
        return None
    for cell in rng.shuffled(range(geometry.cells)):
        for variant in rng.shuffled(variants):
            if marking := sketch.propose(variant, cell):
                sketch.add(marking)
    return Layout(sketch.markings, [cell for cells in rectangles for cell in cells])


@dataclass
class _Sketch:
    """No two cages share a cell, and no two lines do. A line may run through cages."""

    geometry: Geometry
    numbers: bytearray
    rivals: dict[Variant, bytearray]
    longest: Mapping[Variant, int]
    rng: Rng
    markings: list[Marking] = field(default_factory=list)
    caged: set[int] = field(default_factory=set)
    lined: set[int] = field(default_factory=set)

    def anchor(self, variant: Variant, rectangle: Sequence[int]) -> bool:
        """Add a marking that rules out the variant's own rival, if one turns up."""
        near = [cell for corner in rectangle for cell in (corner, *_around(self.geometry)[corner])]
        for _ in range(ANCHOR_TRIES):
            marking = self.propose(variant, self.rng.choice(near))
            if marking and not marking.is_kept(self.rivals[variant]):
                self.add(marking)
                return True
        return False

    def propose(self, variant: Variant, start: int) -> Marking | None:
        if start in self._taken(variant):
            return None
        draw = {"killer": self._cage, "thermo": self._thermo, "arrow": self._arrow}[variant]
        marking = draw(start)
        others = (rival for owner, rival in self.rivals.items() if owner != variant)
        return marking if marking and all(map(marking.is_kept, others)) else None

    def add(self, marking: Marking) -> None:
        self.markings.append(marking)
        self._taken(marking.variant).update(marking.cells)

    def _taken(self, variant: Variant) -> set[int]:
        return self.caged if variant == "killer" else self.lined

    def _cage(self, start: int) -> Marking | None:
        numbers, beside = self.numbers, _beside(self.geometry)
        cells, digits = [start], [numbers[start]]
        most = self.longest["killer"]
        for _ in range(self.rng.between(max(2, most - 2), most) - 1):
            free = [near for cell in cells for near in beside[cell] if near not in self.caged]
            if fitting := [cell for cell in free if numbers[cell] not in digits]:
                cells.append(self.rng.choice(fitting))
                digits.append(numbers[cells[-1]])
        return Marking("killer", tuple(sorted(cells)), sum(digits)) if len(cells) > 1 else None

    def _thermo(self, bulb: int) -> Marking | None:
        numbers, cells = self.numbers, [bulb]
        for _ in range(self.rng.between(SHORTEST_LINE, self.longest["thermo"]) - 1):
            top = numbers[cells[-1]]
            if higher := [cell for cell in self._steps(cells) if numbers[cell] > top]:
                # The lower of two, since a long climb needs short steps.
                picks = self.rng.choice(higher), self.rng.choice(higher)
                cells.append(min(picks, key=numbers.__getitem__))
        return Marking("thermo", tuple(cells)) if len(cells) >= SHORTEST_LINE else None

    def _arrow(self, circle: int) -> Marking | None:
        arrows = list(self._shafts([circle], self.numbers[circle]))
        return Marking("arrow", self.rng.choice(arrows)) if arrows else None

    def _shafts(self, cells: list[int], rest: int) -> Iterator[tuple[int, ...]]:
        """Every way to carry the line on with digits that add up to `rest`."""
        if rest == 0 and len(cells) >= SHORTEST_LINE:
            yield tuple(cells)
        elif rest > 0 and len(cells) < self.longest["arrow"]:
            for cell in self._steps(cells):
                yield from self._shafts([*cells, cell], rest - self.numbers[cell])

    def _steps(self, line: list[int]) -> list[int]:
        around = _around(self.geometry)[line[-1]]
        return [cell for cell in around if cell not in self.lined and cell not in line]


def _separate_rectangles(numbers: bytearray, geometry: Geometry, rng: Rng) -> list[tuple[int, ...]]:
    """Rectangles whose digits can trade places, of which no two share a cell."""
    tradable = [
        (a, b, c, d)
        for a, b, c, d in _rectangles_in_two_boxes(geometry)
        if numbers[a] == numbers[d] and numbers[b] == numbers[c]
    ]
    chosen: list[tuple[int, ...]] = []
    for corners in rng.shuffled(tradable):
        if all(set(corners).isdisjoint(other) for other in chosen):
            chosen.append(corners)
    return chosen


def _traded(numbers: bytearray, rectangle: Sequence[int]) -> bytearray:
    a, b, c, d = rectangle
    rival = numbers.copy()
    rival[a], rival[b], rival[c], rival[d] = numbers[b], numbers[a], numbers[d], numbers[c]
    return rival


@cache
def _rectangles_in_two_boxes(geometry: Geometry) -> list[tuple[int, int, int, int]]:
    size, height, width = geometry.size, geometry.box_rows, geometry.box_columns
    return [
        (top * size + left, top * size + right, bottom * size + left, bottom * size + right)
        for top, bottom in combinations(range(size), 2)
        for left, right in combinations(range(size), 2)
        if (top // height == bottom // height) != (left // width == right // width)
    ]


@cache
def _around(geometry: Geometry) -> list[list[int]]:
    """For each cell, those that share a side or a corner with it."""
    places = [divmod(cell, geometry.size) for cell in range(geometry.cells)]
    return [
        [near for near, (r, c) in enumerate(places) if max(abs(r - row), abs(c - column)) == 1]
        for row, column in places
    ]


@cache
def _beside(geometry: Geometry) -> list[list[int]]:
    """For each cell, those that share a side with it."""
    return [
        [near for near in around if abs(near - cell) in (1, geometry.size)]
        for cell, around in enumerate(_around(geometry))
    ]
