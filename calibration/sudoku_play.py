"""What the sudoku README claims of rewards, moves and worked solutions, measured."""

import time
from contextlib import suppress
from statistics import fmean, median
from typing import Annotated, Any

import typer

from calibration.markdown import publish
from certigym import BadInput, Rng
from certigym.analysis.tables import Table
from certigym.puzzle.episode import MoveEpisode, play
from certigym.testing.samples import make_tasks
from sudoku import PUZZLE
from sudoku.model import Sudoku

SEED = 7301
TURNS = 20
BLIND_FILLS = ("ones", "clues_plus_ones", "random", "commonest_missing", "shuffled_rows")
COSTLY_SHARE = 10
"""Tasks that are slow to make or to explain are sampled this many times less."""
ALL_VARIANTS = "killer,thermo,arrow"


def blind_fills(count: int) -> Table:
    streams: list[dict[str, Any]] = [{"size": size} for size in (4, 6, 9, 16)]
    streams += [{"size": size, "blanks": blanks} for size in (4, 9) for blanks in (1, 2, 4, 10)]
    rows = []
    for options in [*streams, {"variants": ALL_VARIANTS}]:
        tasks, cells = _tasks(count, **options), []
        for name in BLIND_FILLS:
            rng, fill = Rng(name), PUZZLE.policies[name]
            grades = [PUZZLE.grade(task, fill(task, rng)) for task in tasks]
            unsolved = fmean(grade.reward * (not grade.solved) for grade in grades)
            cells.append(f"{unsolved:.4f} + {fmean(grade.solved for grade in grades):.3f}")
        rows.append([_label(options), str(len(tasks)), *cells])
    return Table(
        "Mean shaped reward of blind fills",
        ["options", "tasks", *BLIND_FILLS],
        rows,
        "Each cell is what wrong grids earn, plus the share that happen to be the solution.",
    )


def moves(count: int) -> Table:
    rows = []
    for options in (
        {},
        _at(0),
        _at(0.5),
        _at(1),
        _at(1) | {"size": 6},
        _at(1) | {"size": 4},
        _at(-1),
    ):
        steps, looks, solved = [], [], []
        for task in _tasks(count, **options):
            episode, rng = play(PUZZLE, task, max_turns=TURNS), Rng(task.puzzle)
            assert isinstance(episode, MoveEpisode)
            while not episode.done:
                move = episode.moves.probe(task, episode.placed, episode.progress, rng)
                began = time.process_time()
                episode.step(move)
                steps.append(time.process_time() - began)
            solved.append(episode.finish().solved)
            # The prober's grids break rules, which answers `on_track` at once.
            episode = play(PUZZLE, task, max_turns=TURNS)
            began = time.process_time()
            episode.on_track()
            looks.append(time.process_time() - began)
        costs = (f"{1000 * seconds:.3f}" for seconds in (fmean(steps), median(looks)))
        rows.append([_label(options), str(len(solved)), f"{fmean(solved):.1%}", *costs])
    return Table(
        f"Moves: shuffled rows, shuffled again where the feedback names them, for {TURNS} turns",
        ["options", "tasks", "solved", "mean step, CPU ms", "median on_track, CPU ms"],
        rows,
    )


def worked(count: int) -> Table:
    streams = [{}, _at(-1), _at(1), _at(2), _at(2.5), _at(3), {"size": 4}, {"size": 6}]
    streams += [{"size": 16}, _at(1) | {"size": 16}]
    streams += [{"variants": ALL_VARIANTS}, _at(1) | {"variants": ALL_VARIANTS}]
    rows = []
    for options in streams:
        instances, texts = [task.to_json() for task in _tasks(count, **options)], []
        began = time.process_time()
        for instance in instances:
            with suppress(BadInput):
                texts.append(PUZZLE.explain(instance))
        speed = len(instances) / (time.process_time() - began)
        lengths = [len(text) for text in texts] or [0]
        guesses = sum(text.count(" can be ") for text in texts)
        undone = sum(text.count("Undo") for text in texts)
        numbers = (len(instances), len(instances) - len(texts), median(lengths), max(lengths))
        rows.append([_label(options), *(f"{n:,.0f}" for n in (*numbers, guesses, undone, speed))])
    lengths_header = ["median characters", "most characters"]
    return Table(
        "Worked solutions",
        ["options", "tasks", "refused", *lengths_header, "guesses", "undone", "a CPU second"],
        rows,
    )


def _at(difficulty: float) -> dict[str, Any]:
    return {"min_difficulty": difficulty, "max_difficulty": difficulty}


def _label(options: dict[str, Any]) -> str:
    named = [f"{name}={value}" for name, value in options.items() if name != "max_difficulty"]
    return " ".join(named).replace("min_difficulty=", "difficulty ") or "default"


def _tasks(count: int, **options: Any) -> list[Sudoku]:
    if options.get("size") == 16 or "variants" in options or options.get("min_difficulty", 0) > 1:
        count //= COSTLY_SHARE
    return [PUZZLE.parse(t.instance) for t in make_tasks("sudoku", count, seed=SEED, **options)]


def main(tasks: Annotated[int, typer.Option(min=10, help="Tasks for each row.")] = 2000) -> None:
    tables = (measure(tasks) for measure in (blind_fills, moves, worked))
    publish("sudoku-play", f"uv run python -m calibration.sudoku_play --tasks {tasks}", tables)


if __name__ == "__main__":
    typer.run(main)
