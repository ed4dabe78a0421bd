"""Task number i of a puzzle's stream, at a given difficulty."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from certigym.errors import GenerationFailed, Unproved
from certigym.puzzle.dial import DECIMALS
from certigym.puzzle.seeding import Draw, Rng, digest, fingerprint
from certigym.puzzle.spec import AnyPuzzle
from certigym.tasks.adaptive.outcomes import id_suffix
from certigym.tasks.config import Config
from certigym.tasks.task import Task, framed

# One draw in eight is an eval task, so only a tiny task space can use these up.
MAX_SPLIT_DRAWS = 500


@dataclass(frozen=True)
class Entry:
    """One puzzle with its options: a whole stream, or one strand of a mix."""

    name: str
    puzzle: AnyPuzzle
    config: Config

    @cached_property
    def id_prefix(self) -> str:
        puzzle, options = self.puzzle, self.config.tasks
        return f"{puzzle.name}-v{puzzle.version}-{options.split}-{options.seed}"


@dataclass(slots=True)
class GeneratedJob:
    entry: Entry
    index: int
    difficulty: float

    @property
    def puzzle(self) -> AnyPuzzle:
        return self.entry.puzzle

    @property
    def config(self) -> Config:
        return self.entry.config

    @property
    def origin(self) -> str:
        return f"{self.entry.id_prefix}-{self.index}"

    def draw(self) -> Draw:
        # With the difficulty in the key, an easy and a hard stream of one seed are unrelated.
        key = f"{self.origin} at {self.difficulty + 0.0:.{DECIMALS}f}"  # + 0.0 turns -0.0 into 0.0
        return Draw(Rng(key), self.difficulty, self.config.tasks.split)

    def generate(self, draw: Draw) -> Any:
        """The instance, with its ground truth."""
        puzzle, options = self.puzzle, self.config.tasks
        split_key = puzzle.split_key or puzzle.prompt
        try:
            for _ in range(MAX_SPLIT_DRAWS):
                instance = puzzle.generator(draw, options)
                if puzzle.settles_split or draw.owns(split_key(instance)):
                    return puzzle.prover(instance) if puzzle.prover else instance
            raise GenerationFailed(f"these options leave no task for the {draw.split} split")
        except (GenerationFailed, Unproved) as error:
            raise GenerationFailed(f"task {self.origin}: {error}") from None

    def make(self) -> Task:
        return self.task_of(self.generate(self.draw()))

    def task_of(self, instance: Any) -> Task:
        puzzle, config = self.puzzle, self.config
        prompt = puzzle.prompt(instance)
        adaptive = config.tasks.adaptive
        suffix = id_suffix(puzzle.name, self.entry.name, self.difficulty) if adaptive else ""
        return Task(
            id=f"{self.origin}-{fingerprint(prompt)}{suffix}",
            env=puzzle.name,
            difficulty=self.difficulty,
            prompt=framed(
                [{"role": "user", "content": prompt}],
                puzzle,
                instance,
                config.tasks.system_prompt,
                config.turns.max_turns,
            ),
            instance=instance.to_json(),
            scoring=config.scoring,
            adaptive=adaptive,
        )


def generated_jobs(entry: Entry, start: int) -> Iterator[GeneratedJob]:
    """The entry's endless stream from task `start` on, spread evenly over its difficulty range."""
    low, high = entry.config.difficulty_range
    for index in itertools.count(start):
        difficulty = low
        if low < high:
            share = digest(f"difficulty of {entry.id_prefix}-{index}") % 1001 / 1000
            difficulty = min(max(round(low + (high - low) * share, DECIMALS), low), high)
        yield GeneratedJob(entry, index, difficulty)
