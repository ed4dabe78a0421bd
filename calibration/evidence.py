"""What the docs claim of the tasks themselves, measured."""

import json
import subprocess
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

import typer

from calibration.markdown import publish
from certigym.analysis.calibration.policies import calibrate_policies
from certigym.analysis.tables import Table
from certigym.environment import installed
from certigym.puzzle.spec import AnyPuzzle
from certigym.tasks import registry
from certigym.tasks.generation import Entry, GeneratedJob, generated_jobs

SEED = 7301


def validation() -> Iterator[Table]:
    counts = ("tasks", "agreed", "disagreed", "unchecked", "refutations")
    for count, low, high in ((2000, -1, 0), (2000, 0, 1), (200, 1, 2), (100, 2.01, 3)):
        words = f"validate -n {count} --min-difficulty {low} --max-difficulty {high} --json"
        program = Path(sys.executable).with_name("certigym")
        report = json.loads(
            subprocess.run([program, *words.split()], stdout=subprocess.PIPE).stdout
        )
        rows = [
            [env, *(f"{tally[name]:,}" for name in counts)]
            for env, tally in report["environments"].items()
        ]
        problems = [
            f"- {problem['found']['outcome']}: `{problem['command']}`"
            for tally in report["environments"].values()
            for problem in tally["problems"]
        ]
        yield Table(f"`certigym {words}`", ["environment", *counts], rows, "\n".join(problems))


def lazy_policies() -> Iterator[Table]:
    """What `certigym calibrate -n 30` prints."""
    environments = [installed(puzzle.name) for puzzle in registry.puzzles()]
    given = {"split": "eval", "num_examples": 30}
    yield from calibrate_policies([(one, one.configure(given)) for one in environments]).tables


def splits() -> Iterator[Table]:
    yield Table(
        "Repeats and overlap between the splits",
        [
            "environment",
            "difficulty",
            "repeats",
            "repeats up to renaming",
            "eval in train",
            "eval in train up to renaming",
        ],
        [
            _overlap_row(puzzle, level)
            for puzzle in registry.puzzles()
            for level in (-1, -0.5, 0, 0.25)
        ],
        "5,000 train tasks; the last two columns are shares of 500 eval tasks from the same seed.",
        label_columns=2,
    )


def _jobs(puzzle: AnyPuzzle, count: int, difficulty: float, **more: Any) -> list[GeneratedJob]:
    level = {"min_difficulty": difficulty, "max_difficulty": difficulty}
    config = installed(puzzle.name).configure({"seed": SEED, **level, **more})
    return list(islice(generated_jobs(Entry(puzzle.name, puzzle, config), 0), count))


def _overlap_row(puzzle: AnyPuzzle, difficulty: float) -> list[str]:
    def forms(count: int, split: str) -> Iterator[tuple[str, ...]]:
        drawn = (job.generate(job.draw()) for job in _jobs(puzzle, count, difficulty, split=split))
        return zip(
            *((puzzle.prompt(task), (puzzle.skeleton or puzzle.prompt)(task)) for task in drawn),
            strict=True,
        )

    train, held_out = list(forms(5000, "train")), forms(500, "eval")
    known = [set(form) for form in train]
    repeats = [1 - len(distinct) / len(train[0]) for distinct in known]
    shared = [
        fmean(map(seen.__contains__, form)) for seen, form in zip(known, held_out, strict=True)
    ]
    return [puzzle.name, f"{difficulty:g}", *(f"{share:.1%}" for share in repeats + shared)]


SECTIONS = {"validation": validation, "lazy-policies": lazy_policies, "splits": splits}


def main(section: Annotated[str, typer.Argument(help=", ".join(SECTIONS))]) -> None:
    """Rewrite calibration/results/SECTION.md."""
    if section not in SECTIONS:
        raise typer.BadParameter(f"no section {section}")
    publish(section, f"uv run python -m calibration.evidence {section}", SECTIONS[section]())


if __name__ == "__main__":
    typer.run(main)
