"""Task number i of a puzzle's stream."""

from dataclasses import dataclass
from typing import Any

from certigym.errors import GenerationFailed, Unproved
from certigym.options import Options
from certigym.puzzle import AnyPuzzle
from certigym.seeding import Draw, Rng, digest, fingerprint
from certigym.task import Task

# One draw in eight is an eval task, so only a tiny task space can use these up.
MAX_SPLIT_DRAWS = 500


@dataclass(frozen=True, slots=True)
class GeneratedJob:
    puzzle: AnyPuzzle
    options: Options
    index: int

    @property
    def origin(self) -> str:
        puzzle, options = self.puzzle, self.options
        return f"{puzzle.name}-v{puzzle.version}-{options.split}-{options.seed}-{self.index}"

    @property
    def difficulty(self) -> float:
        low, high = self.options.difficulty_range()
        if low == high:
            return low
        share = digest(f"difficulty of {self.origin}") % 1001 / 1000
        return min(max(round(low + (high - low) * share, 4), low), high)

    def draw(self) -> Draw:
        # With the difficulty in the key, an easy and a hard stream of one seed are unrelated.
        difficulty = self.difficulty
        return Draw(Rng(f"{self.origin} at {difficulty:.4f}"), difficulty, self.options.split)

    def generate(self, draw: Draw) -> tuple[Any, str]:
        """The instance, with its ground truth, and its prompt."""
        puzzle = self.puzzle
        try:
            for _ in range(MAX_SPLIT_DRAWS):
                instance = puzzle.generator(draw, self.options)
                prompt = puzzle.prompt(instance)
                if draw.owns(puzzle.split_key(instance) if puzzle.split_key else prompt):
                    return puzzle.prover(instance) if puzzle.prover else instance, prompt
            raise GenerationFailed(f"these options leave no task for the {draw.split} split")
        except (GenerationFailed, Unproved) as error:
            raise GenerationFailed(f"task {self.origin}: {error}") from None

    def make(self) -> Task:
        draw = self.draw()
        instance, prompt = self.generate(draw)
        return Task(
            id=f"{self.origin}-{fingerprint(prompt)}",
            env=self.puzzle.name,
            difficulty=draw.difficulty,
            prompt=[{"role": "user", "content": prompt}],
            instance=instance.to_json(),
        )
