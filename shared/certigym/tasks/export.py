"""Frozen datasets: Parquet or JSON Lines, written in bounded memory and never left half done."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow
import pyarrow.parquet

from certigym.errors import BadInput, located
from certigym.puzzle.validation import confirm
from certigym.tasks.dataset import CARRIED, MESSAGES, SCHEMA, batches
from certigym.tasks.saving import whole_file
from certigym.tasks.task import Job

Record = dict[str, Any]

SUFFIXES = (".parquet", ".jsonl")
TEXT = pyarrow.string()
OPTIONAL_COLUMNS = {
    **CARRIED,
    "reply": TEXT,
    "completion": MESSAGES,
    "data_source": TEXT,
    "reward_model": pyarrow.struct({"style": TEXT, "ground_truth": TEXT}),
    "extra_info": pyarrow.struct({"index": pyarrow.int64()}),
}


def make_record(job: Job, *, with_solutions: bool) -> Record:
    task = job.make()
    puzzle = job.puzzle
    if job.config.work.cross_check or puzzle.cross_check_builds:
        confirm(puzzle, task.instance, task.id)
    record = task.row()
    if with_solutions:
        with located(f"task {task.id}"):
            reply = puzzle.solve(task.instance).reply
        record |= {"reply": reply, "completion": [{"role": "assistant", "content": reply}]}
    return record


def for_verl(records: Iterable[Record]) -> Iterator[Record]:
    """verl's columns beside ours, so that the file still loads as a `source`."""
    for index, record in enumerate(records):
        yield record | {
            "data_source": record["env"],
            "reward_model": {"style": "rule", "ground_truth": record["instance"]},
            "extra_info": {"index": index},
        }


def write_records(records: Iterable[Record], path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise BadInput(f"{path}: the name must end in .parquet or .jsonl")
    with whole_file(path) as file:
        if suffix == ".parquet":
            _write_parquet(records, file)
        else:
            file.writelines(f"{json.dumps(record)}\n".encode() for record in records)


def _write_parquet(records: Iterable[Record], file: BinaryIO) -> None:
    writer = None
    try:
        for batch in batches(records):
            if writer is None:
                extra = [column for column in OPTIONAL_COLUMNS.items() if column[0] in batch[0]]
                schema = pyarrow.schema([*SCHEMA, *extra])
                # Statistics would hold two whole prompts in memory for every row group.
                writer = pyarrow.parquet.ParquetWriter(
                    file, schema, compression="zstd", write_statistics=False
                )
            writer.write_table(pyarrow.Table.from_pylist(batch, writer.schema))
    finally:
        if writer:
            writer.close()
