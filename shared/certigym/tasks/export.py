"""Frozen datasets: Parquet or JSON Lines, written in bounded memory and never left half done."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

import pyarrow
import pyarrow.parquet

from certigym.errors import BadInput
from certigym.puzzle.validation import confirm
from certigym.tasks.dataset import CARRIED, MESSAGES, SCHEMA, batches
from certigym.tasks.saving import whole_file
from certigym.tasks.solutions import reference_reply
from certigym.tasks.task import Job

BuiltRow = dict[str, Any]

SUFFIXES = (".parquet", ".jsonl")
TEXT = pyarrow.string()
VERL_CARRIED = ("id", "scoring", "adaptive")
"""verl shows a reward function no columns but those in `extra_info`."""
OPTIONAL_COLUMNS = {
    **CARRIED,
    "reply": TEXT,
    "completion": MESSAGES,
    "data_source": TEXT,
    "reward_model": pyarrow.struct({"style": TEXT, "ground_truth": TEXT}),
    "extra_info": pyarrow.struct({"index": pyarrow.int64(), **dict.fromkeys(VERL_CARRIED, TEXT)}),
}


def built_row(job: Job, *, with_solutions: bool, worked: bool) -> BuiltRow:
    task, puzzle = job.make(), job.puzzle
    if job.config.work.cross_check or puzzle.cross_check_builds:
        confirm(puzzle, task.instance, task.id)
    if not with_solutions:
        return task.row()
    reply = reference_reply(puzzle, task, worked=worked)
    return task.row() | {"reply": reply, "completion": [{"role": "assistant", "content": reply}]}


def for_verl(rows: Iterable[BuiltRow]) -> Iterator[BuiltRow]:
    """verl's columns beside ours, so that the file still loads as a `source`."""
    for index, row in enumerate(rows):
        yield row | {
            "data_source": row["env"],
            "reward_model": {"style": "rule", "ground_truth": row["instance"]},
            "extra_info": {"index": index, **{name: row.get(name) for name in VERL_CARRIED}},
        }


def write_rows(rows: Iterable[BuiltRow], path: Path, *, with_scoring: bool) -> None:
    """Parquet fixes its columns first, so it must be told whether any row may have `scoring`."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise BadInput(f"{path}: the name must end in .parquet or .jsonl")
    with whole_file(path) as file:
        if suffix == ".parquet":
            _write_parquet(rows, file, with_scoring)
        else:
            file.writelines(f"{json.dumps(row)}\n".encode() for row in rows)


def _write_parquet(rows: Iterable[BuiltRow], file: IO[bytes], with_scoring: bool) -> None:
    writer = None
    try:
        for batch in batches(rows):
            if writer is None:
                present = {*batch[0], *(CARRIED if with_scoring else ())}
                extra = [column for column in OPTIONAL_COLUMNS.items() if column[0] in present]
                schema = pyarrow.schema([*SCHEMA, *extra])
                # Statistics would hold two whole prompts in memory for every row group.
                writer = pyarrow.parquet.ParquetWriter(
                    file, schema, compression="zstd", write_statistics=False
                )
            writer.write_table(pyarrow.Table.from_pylist(batch, writer.schema))
    finally:
        if writer:
            writer.close()
