"""What the sudoku README claims of generated tasks, measured."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean, median
from typing import Annotated, Any

import typer

from calibration.markdown import publish
from calibration.speed.timing import figure
from certigym.analysis.tables import Table
from certigym.puzzle.seeding import Rng
from certigym.testing.samples import make_tasks
from sudoku import PUZZLE, crosscheck
from sudoku.grid import BLANK, BY_CELLS, clue_count
from sudoku.model import FREE, Sudoku

SEED = 7301
SIZES = (4, 6, 9, 16)
REFINEMENTS = 4
CONFLICT_SECONDS = 600
TRAIN_TASKS = 3000


def shape(grid: str) -> int:
    """Equal for two grids that a symmetry or relabelling relates, and seldom for sparse others.

    Each cell is described, in rounds, by the cells that share a line, box, band or digit with it.
    The splits are decided another way, so this can test them.
    """
    geometry = BY_CELLS[len(grid)]
    marked = [cell for cell, symbol in enumerate(grid) if symbol != BLANK]
    groups: dict[tuple[int, object], list[int]] = defaultdict(list)
    for cell in marked:
        row, column = divmod(cell, geometry.size)
        band, stack = row // geometry.box_rows, column // geometry.box_columns
        lines = [(0, (0, row)), (0, (1, column)), (1, (0, band)), (1, (1, stack))]
        for group in [*lines, (2, (band, stack)), (3, grid[cell])]:
            groups[group].append(cell)
    colours = {cell: int(grid[cell] == FREE) for cell in marked}
    for _ in range(REFINEMENTS):
        around: dict[int, list[int]] = {cell: [] for cell in marked}
        for (kind, _), cells in groups.items():
            colour = hash((kind, *sorted(colours[cell] for cell in cells)))
            for cell in cells:
                around[cell].append(colour)
        colours = {cell: hash(tuple(sorted(around[cell]))) for cell in marked}
    return hash(tuple(sorted(colours.values())))


def variants(count: int) -> Table:
    rows = []
    for difficulty in (2.01, 2.25, 2.5, 2.75, 3):
        _tasks(1, difficulty)
        began = time.process_time()
        tasks = _tasks(count, difficulty)
        speed = count / (time.process_time() - began)
        conflicts = [crosscheck.refutation_conflicts(task, CONFLICT_SECONDS) for task in tasks]
        medians = [
            median(clue_count(task.puzzle) for task in tasks),
            median(len(task.markings) for task in tasks),
            median(_guesses(task) for task in tasks),
            median(conflicts),
        ]
        rows.append(
            [f"{difficulty:g}", *map(figure, medians), figure(min(conflicts)), figure(speed)]
        )
    header = ["givens", "markings", "our guesses", "CP-SAT conflicts", "fewest conflicts"]
    return Table(
        "Variants at the frontier",
        ["difficulty", *header, "tasks/s"],
        rows,
        f"Medians of {count} tasks. Guesses and conflicts are those needed to show that there is "
        "no second solution; CP-SAT has one worker and its default settings. Speed is CPU time on "
        "one core. The targets at 3 are 2,000 conflicts and 2 tasks a second.",
    )


def bank(count: int) -> Table:
    rows = []
    for difficulty in (1, 1.01, 1.25, 1.5, 1.75, 2):
        tasks = _tasks(max(count, TRAIN_TASKS), difficulty)
        distinct = len({shape(task.puzzle) for task in tasks[:TRAIN_TASKS]})
        rows.append(
            [
                f"{difficulty:g}",
                f"{_solved('singles_and_guesses', tasks[:count]):.1%}",
                figure(fmean(map(_guesses, tasks))),
                f"{1 - distinct / TRAIN_TASKS:.1%}",
            ]
        )
    return Table(
        "Plain 9x9 puzzles from 1 to 2",
        ["difficulty", "singles and blind guesses solve", "mean guesses", "repeats"],
        rows,
        f"The policy has one try at each of {count:,} tasks. Guesses are those of our backtracking "
        f"solver. Repeats are up to symmetry, among {TRAIN_TASKS:,} train tasks.",
    )


def writing(count: int) -> Table:
    ranges = [(-1, 0), (0, 0), (0, 1), (1, 2)]
    rows = []
    for size in SIZES:
        share = count // 10 if size == 16 else count
        samples = (_tasks(share, *ends, size=size, eval_type="generate") for ends in ranges)
        rows.append([str(size), *(f"{_solved('even_spread', tasks):.1%}" for tasks in samples)])
    return Table(
        "Writing a puzzle: how often evenly spread clues win",
        ["size", "-1 to 0", "0", "0 to 1", "1 to 2"],
        rows,
        f"The `even_spread` policy on {count:,} tasks a cell, and a tenth as many at size 16. "
        "The target from 0 to 1 is at most 25%.",
    )


def blind_floor(count: int) -> Table:
    difficulties = (-1, -0.9, -0.75, -0.6, -0.5, -0.25)
    cases: dict[str, dict[str, Any]] = {f"size {size}": {"size": size} for size in SIZES}
    cases["size 9, killer"] = {"variants": ["killer"]}
    cases["size 4, writing"] = {"size": 4, "eval_type": "generate"}
    rows = []
    for name, options in cases.items():
        samples = (_tasks(count, difficulty, **options) for difficulty in difficulties)
        best = (max(_solved(blind, tasks) for blind in PUZZLE.blind_policies) for tasks in samples)
        rows.append([name, *(f"{share:.1%}" for share in best)])
    return Table(
        "The on-ramp: how often the best blind policy wins",
        ["tasks", *(f"{difficulty:g}" for difficulty in difficulties)],
        rows,
        f"{count:,} tasks a cell. The policies are {', '.join(PUZZLE.blind_policies)}.",
    )


def splits(count: int) -> Table:
    cases: list[tuple[str, dict[str, Any]]] = [
        ("9x9, 0 to 1", {}),
        ("9x9, 45 blanks", {"blanks": 45}),
        ("9x9, 1 to 2", {"min_difficulty": 1, "max_difficulty": 2}),
        ("6x6, 0 to 1", {"size": 6}),
        ("9x9, writing", {"eval_type": "generate"}),
        ("6x6, writing", {"size": 6, "eval_type": "generate"}),
    ]
    rows = []
    for name, options in cases:
        train, held_out = (
            [shape(task.pins or task.puzzle) for task in _tasks(size, split=split, **options)]
            for split, size in (("train", count), ("eval", count // 3))
        )
        known = set(train)
        overlap = sum(form in known for form in held_out)
        rows.append([name, str(overlap)])
    return Table(
        "Splits",
        ["tasks", "eval in train"],
        rows,
        f"Of {count // 3:,} eval tasks, those that match one of {count:,} train tasks up to "
        "symmetry.",
    )


def _tasks(count: int, *difficulties: float, **options: Any) -> list[Sudoku]:
    if difficulties:
        options |= {"min_difficulty": difficulties[0], "max_difficulty": difficulties[-1]}
    tasks = make_tasks("sudoku", count, seed=SEED, **options)
    return [PUZZLE.parse(task.instance) for task in tasks]


def _guesses(task: Sudoku) -> float:
    return float(PUZZLE.traits(task)["guesses"])


def _solved(policy: str, tasks: Sequence[Sudoku]) -> float:
    rng, play = Rng(policy), PUZZLE.policies[policy]
    return fmean(PUZZLE.grade(task, play(task, rng)).solved for task in tasks)


def main(
    tasks: Annotated[int, typer.Option(min=30, help="Tasks for each rate.")] = 3000,
    frontier: Annotated[int, typer.Option(min=1, help="Tasks for each CP-SAT median.")] = 101,
) -> None:
    def tables() -> Iterator[Table]:
        yield variants(frontier)
        for measure in (bank, writing, blind_floor, splits):
            yield measure(tasks)

    command = f"uv run python -m calibration.sudokus --tasks {tasks} --frontier {frontier}"
    publish("sudokus", command, tables())


if __name__ == "__main__":
    typer.run(main)
