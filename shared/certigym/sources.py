"""Tasks that come from a file in place of a generator."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from certigym import registry
from certigym.errors import BadInput, explain
from certigym.options import MAX_DIFFICULTY, Options
from certigym.puzzle import AnyPuzzle
from certigym.rows import Row, located, read_rows
from certigym.seeding import fingerprint
from certigym.task import Message, Task

_SPLIT_IN_ID = re.compile(r".+-(?:v\d+|file)-(train|eval)-[-\d]+-[0-9a-f]{8}")


class Columns(BaseModel):
    """What a row may say beside its instance."""

    model_config = ConfigDict(defer_build=True, coerce_numbers_to_str=True)

    id: str | None = None
    difficulty: float | None = Field(default=None, ge=0, le=MAX_DIFFICULTY)
    prompt: list[Message] | None = Field(default=None, min_length=1)


@dataclass(frozen=True, slots=True)
class StoredJob:
    puzzle: AnyPuzzle
    options: Options
    index: int
    row: Row

    @property
    def origin(self) -> str:
        return self.row.where

    @property
    def difficulty(self) -> float | None:
        with located(self.origin):
            return self._columns().difficulty

    def make(self) -> Task:
        with located(self.origin):
            columns, puzzle = self._columns(), self.puzzle
            instance = puzzle.with_truth(self.row.instance)
        prompt = puzzle.prompt(instance)
        return Task(
            id=columns.id
            or f"{puzzle.name}-file-{self.options.split}-{self.index}-{fingerprint(prompt)}",
            env=puzzle.name,
            difficulty=columns.difficulty,
            prompt=columns.prompt or [{"role": "user", "content": prompt}],
            instance=instance.to_json(),
        )

    def _columns(self) -> Columns:
        try:
            return Columns.model_validate(self.row.fields if "instance" in self.row.fields else {})
        except ValidationError as error:
            raise BadInput(explain(error, "field")) from None


def stored_jobs(puzzle: AnyPuzzle | None, options: Options, source: str) -> Iterator[StoredJob]:
    """The source's tasks that lie in the options' difficulty range, from `seed_offset` on.

    Without a `puzzle`, each row names its own.
    """
    own_rows = puzzle.source_reader(options) if puzzle and puzzle.source_reader else None
    found = 0
    for row in read_rows(source) if own_rows is None else own_rows:
        _refuse_other_split(row, options)
        with located(row.where):
            job = StoredJob(puzzle or registry.puzzle_of(row.instance), options, found, row)
        if options.narrows_difficulty() and not _in_range(job):
            continue
        found += 1
        if found > options.seed_offset:
            yield job
    if found <= options.seed_offset:
        skipped = f" past seed_offset {options.seed_offset}" if found else ""
        narrowed = " in that difficulty range" if options.narrows_difficulty() else ""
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
    return job.options.min_difficulty <= difficulty <= job.options.max_difficulty
