"""Tasks that come from a file in place of a generator."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from certigym.errors import BadInput, describe, located
from certigym.puzzle.dial import MAX_DIFFICULTY, MIN_DIFFICULTY
from certigym.puzzle.episode import Message, play
from certigym.puzzle.options import Options
from certigym.puzzle.row import Row
from certigym.puzzle.seeding import fingerprint
from certigym.puzzle.spec import DEFAULT_TIME_LIMIT, AnyPuzzle
from certigym.puzzle.turns import options_taken_by
from certigym.tasks import registry
from certigym.tasks.config import Config
from certigym.tasks.generation import Entry, generated_jobs
from certigym.tasks.rows import read_rows
from certigym.tasks.scoring import agreed, read_scoring
from certigym.tasks.task import Job, Task, framed

_SPLIT_IN_ID = re.compile(r".+?-(?:v\d+|file)-(train|eval)-[-\d]+-[0-9a-f]{8}(?:@.+)?")


class Columns(BaseModel):
    """What a row may say beside its instance."""

    model_config = ConfigDict(defer_build=True, coerce_numbers_to_str=True)

    id: str | None = None
    difficulty: float | None = Field(default=None, ge=MIN_DIFFICULTY, le=MAX_DIFFICULTY)
    prompt: list[Message] | None = Field(default=None, min_length=1)
    scoring: object = None


@dataclass(frozen=True, slots=True)
class StoredJob:
    puzzle: AnyPuzzle
    config: Config
    index: int
    row: Row

    @property
    def origin(self) -> str:
        return self.row.where

    @property
    def difficulty(self) -> float | None:
        with located(self.origin):
            return self._columns().difficulty

    def make(self, time_limit: float = DEFAULT_TIME_LIMIT) -> Task:
        """`time_limit` is for solving a task whose ground truth is missing."""
        puzzle, options = self.puzzle, self.config.tasks
        with located(self.origin):
            columns = self._columns()
            instance = puzzle.with_truth(self.row.instance, time_limit)
            carried = read_scoring(columns.scoring)
            scoring = agreed(carried, options_taken_by(puzzle, self.config.scoring))
            if scoring:
                play(puzzle, instance, **scoring)  # refuse them now, not in the middle of a run
        text = puzzle.prompt(instance)
        explains_moves = columns.prompt is not None and "max_turns" in carried
        return Task(
            id=columns.id or f"{puzzle.name}-file-{options.split}-{self.index}-{fingerprint(text)}",
            env=puzzle.name,
            difficulty=columns.difficulty,
            prompt=framed(
                columns.prompt or [{"role": "user", "content": text}],
                puzzle,
                instance,
                options.system_prompt,
                1 if explains_moves else scoring.get("max_turns", 1),
            ),
            instance=instance.to_json(),
            scoring=scoring,
        )

    def _columns(self) -> Columns:
        try:
            return Columns.model_validate(
                {name: self.row.column(name) for name in Columns.model_fields} | {"id": self.row.id}
            )
        except ValidationError as error:
            raise BadInput(describe(error, "field")) from None


def entry_jobs(entry: Entry, start: int) -> Iterator[Job]:
    """An entry's jobs from task `start` on: those of its source, or else generated ones."""
    if entry.config.tasks.source:
        return stored_jobs(entry.puzzle, entry.config, start)
    return generated_jobs(entry, start)


def stored_jobs(puzzle: AnyPuzzle | None, config: Config, start: int) -> Iterator[StoredJob]:
    """The source's tasks that lie in the difficulty range, from task `start` on.

    Without a `puzzle`, each row names its own.
    """
    options = config.tasks.model_copy(update={"seed_offset": start})
    source = str(options.source)
    own_rows = puzzle.source_reader(options) if puzzle and puzzle.source_reader else None
    rows = read_rows(source) if own_rows is None else own_rows
    if puzzle and source in registry.named_sources():  # a shipped file holds several puzzles
        rows = (row for row in rows if row.column("env") == puzzle.name)
    found = 0
    for row in rows:
        _refuse_other_split(row, options)
        with located(row.where):
            job = StoredJob(puzzle or registry.puzzle_of(row.instance), config, found, row)
        if options.bounds_difficulty() and not _in_range(job):
            continue
        found += 1
        if found > start:
            yield job
    if found <= start:
        skipped = f" past seed_offset {start}" if found else ""
        narrowed = " in that difficulty range" if options.bounds_difficulty() else ""
        raise BadInput(f"{source} holds no tasks{narrowed}{skipped}")


def _refuse_other_split(row: Row, options: Options) -> None:
    built = _SPLIT_IN_ID.fullmatch(str(row.fields.get("id")))
    if built and built[1] != options.split and options.GUARDS_SPLIT:
        raise BadInput(
            f"{row.where}: this task was built for the {built[1]} split, so using it for "
            f"{options.split} would leak; pass split={built[1]}, or build a file with "
            f"--split {options.split}"
        )


def _in_range(job: StoredJob) -> bool:
    difficulty = job.difficulty
    if difficulty is None:
        raise BadInput(
            f"{job.origin}: field difficulty: min_difficulty and max_difficulty need one to pick by"
        )
    low, high = job.config.difficulty_range
    return low <= difficulty <= high
