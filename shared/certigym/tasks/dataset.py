"""Tasks as Arrow tables and `datasets.Dataset`s."""

from collections.abc import Iterable, Iterator
from itertools import islice
from operator import attrgetter
from typing import Any, TypeVar

import pyarrow
from xxhash import xxh3_64

from certigym.tasks.task import Task

T = TypeVar("T")

BATCH_ROWS = 2000
MESSAGES = pyarrow.list_(pyarrow.struct({"role": pyarrow.string(), "content": pyarrow.string()}))
SCHEMA = pyarrow.schema(
    {
        "id": pyarrow.string(),
        "env": pyarrow.string(),
        "difficulty": pyarrow.float64(),
        "prompt": MESSAGES,
        "instance": pyarrow.string(),
    }
)
CARRIED = {"scoring": pyarrow.string()}
"""Columns that are there only where a task needs them."""


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    items = iter(items)
    while batch := list(islice(items, BATCH_ROWS)):
        yield batch


def to_dataset(tasks: Iterable[Task]) -> Any:
    import datasets

    schema = pyarrow.schema([*SCHEMA, *CARRIED.items()])
    tables = []
    # Left alone, datasets would pickle the whole table to fingerprint it.
    content = xxh3_64()
    for batch in batches(tasks):
        columns = [list(map(attrgetter(name), batch)) for name in SCHEMA.names]
        scoring = [task.row()["scoring"] if task.scoring else None for task in batch]
        table = pyarrow.record_batch([*columns, scoring], schema=schema)
        content.update(table.serialize())
        tables.append(table)
    whole = pyarrow.Table.from_batches(tables, schema)
    unused = [name for name in CARRIED if whole[name].null_count == len(whole)]
    return datasets.Dataset(whole.drop_columns(unused), fingerprint=content.hexdigest())
