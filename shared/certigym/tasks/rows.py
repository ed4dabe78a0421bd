"""Files of tasks, read one row at a time: JSON Lines and Parquet."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from certigym.errors import BadInput
from certigym.puzzle.row import Row

STANDARD_INPUT = "-"


def read_rows(file: str) -> Iterator[Row]:
    return _parquet_rows(file) if file.lower().endswith(".parquet") else _json_rows(file)


def read_lines(file: str) -> Iterator[str]:
    """The lines of a UTF-8 file, whatever its line ends."""
    standard_input = file == STANDARD_INPUT
    try:
        target = 0 if standard_input else file
        with open(target, encoding="utf-8-sig", closefd=not standard_input) as lines:
            yield from lines
    except UnicodeDecodeError:
        raise BadInput(f"{file} is not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise BadInput(f"cannot read {file}: {error.strerror}") from None


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"duplicate key {key!r}")
    return fields


# The standard decoder, unlike jiter, takes the lone surrogates that a cut-off reply may hold.
_DECODER = json.JSONDecoder(object_pairs_hook=_without_duplicates)


def _json_rows(file: str) -> Iterator[Row]:
    for number, line in enumerate(read_lines(file), 1):
        if line.isspace():
            continue
        try:
            fields = _DECODER.decode(line)
        except (ValueError, RecursionError) as error:
            reason = (
                f"{error.msg}, column {error.colno}"
                if isinstance(error, json.JSONDecodeError)
                else error
            )
            raise BadInput(
                f"{file}, line {number}: not JSON ({reason}); write one object a line"
            ) from None
        if not isinstance(fields, dict):
            raise BadInput(f"{file}, line {number}: not a JSON object; write one object a line")
        yield Row(file, number, fields)


def _parquet_rows(file: str) -> Iterator[Row]:
    import pyarrow
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(file) as table:
            if "instance" not in table.schema_arrow.names:
                raise BadInput(f"{file} has no instance column")
            records = (row for batch in table.iter_batches(1024) for row in batch.to_pylist())
            for number, fields in enumerate(records, 1):
                yield Row(file, number, fields)
    except (OSError, pyarrow.ArrowException) as error:
        raise BadInput(f"cannot read {file}: {error}") from None
