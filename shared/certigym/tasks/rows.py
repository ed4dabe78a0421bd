"""Files of tasks, read one row at a time. The suffix chooses the reader."""

import gzip
import json
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import StringIO
from itertools import chain, count
from pathlib import PurePath
from typing import Any, TextIO

from certigym.errors import BadInput
from certigym.puzzle.row import Row
from certigym.tasks import registry

STANDARD_INPUT = "-"
TASK_SUFFIXES = (".jsonl", ".ndjson", ".json", ".parquet")
MAX_LINE_CHARS = 32_000_000
"""Of one line, and of a `.json` file that must be read whole."""

_UNDECODED = re.compile("[\udc80-\udcff]")
_LAYOUTS = (
    "write one object a line, or one array or object in a .json file; "
    "for a format of one puzzle's own, give that environment the file as its source"
)


def suffix_of(file: str) -> str:
    """In lower case, and looking through `.gz`."""
    return PurePath(file.lower().removesuffix(".gz")).suffix


def holds_tasks(source: str) -> bool:
    """Whether `source` is in the format that every environment shares."""
    if source == STANDARD_INPUT or source in registry.named_sources():
        return True
    if suffix_of(source) == ".parquet":
        return not {"instance", "env"}.isdisjoint(parquet_columns(source))
    return suffix_of(source) in TASK_SUFFIXES


def read_rows(source: str) -> Iterator[Row]:
    file = registry.source_file(source)
    reader = {".parquet": _parquet_rows, ".json": _json_rows}.get(suffix_of(file))
    return reader(file) if reader else _json_lines(file, enumerate(read_lines(file), 1))


def read_lines(file: str) -> Iterator[str]:
    """The lines of a UTF-8 file, whatever its line ends."""
    try:
        with _open_text(file) as text:
            for number in count(1):
                line = text.readline(MAX_LINE_CHARS + 1)
                if len(line) > MAX_LINE_CHARS:
                    raise BadInput(
                        f"{file}, line {number}: a line may have at most "
                        f"{MAX_LINE_CHARS:,} characters; write one task a line"
                    )
                if not line:
                    return
                if not line.isascii() and _UNDECODED.search(line):
                    raise BadInput(f"{file}, line {number}: not UTF-8 text; save it as UTF-8")
                yield line
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise BadInput(f"cannot read {file}: {reason}") from None


def parquet_columns(file: str) -> list[str]:
    with _parquet_file(file) as table:
        return list(table.schema_arrow.names)


def _open_text(file: str) -> TextIO:
    """Bad bytes are kept, so that the lines before them are not lost and theirs can be named."""
    encoding, errors = "utf-8-sig", "surrogateescape"
    if file.lower().endswith(".gz"):
        return gzip.open(file, "rt", encoding=encoding, errors=errors)
    standard_input = file == STANDARD_INPUT
    return open(
        0 if standard_input else file, encoding=encoding, errors=errors, closefd=not standard_input
    )


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"duplicate key {key!r}")
    return fields


# The standard decoder, unlike jiter, takes the lone surrogates that a cut-off reply may hold.
_DECODER = json.JSONDecoder(object_pairs_hook=_without_duplicates)


def _decode(file: str, first_line: int, text: str) -> Any:
    try:
        return _DECODER.decode(text.rstrip())
    except json.JSONDecodeError as error:
        line, reason = first_line + error.lineno - 1, f"{error.msg}, column {error.colno}"
    except (ValueError, RecursionError) as error:
        line, reason = first_line, str(error)
    raise BadInput(f"{file}, line {line}: not JSON ({reason}); {_LAYOUTS}")


def _row(file: str, number: int, fields: object, unit: str = "line") -> Row:
    if not isinstance(fields, dict):
        raise BadInput(f"{file}, {unit} {number}: not a JSON object; {_LAYOUTS}")
    return Row(file, number, fields, unit)


def _json_lines(file: str, lines: Iterator[tuple[int, str]]) -> Iterator[Row]:
    for number, line in lines:
        if not line.isspace():
            yield _row(file, number, _decode(file, number, line))


def _json_rows(file: str) -> Iterator[Row]:
    """One array or object; or JSON Lines, which `datasets` also saves under this suffix."""
    lines: Iterator[tuple[int, str]] = enumerate(read_lines(file), 1)
    start, first = next((pair for pair in lines if not pair[1].isspace()), (1, " "))
    lines = chain([(start, first)], lines)
    if first.isspace() or _is_whole_object(first.strip()):
        yield from _json_lines(file, lines)
        return
    document = _decode(file, start, _whole_text(file, lines))
    if isinstance(document, list):
        yield from (_row(file, number, item, "item") for number, item in enumerate(document, 1))
    else:
        yield _row(file, start, document)


def _is_whole_object(line: str) -> bool:
    return line.startswith("{") and line.endswith("}") and line.count("{") <= line.count("}")


def _whole_text(file: str, lines: Iterator[tuple[int, str]]) -> str:
    text = StringIO()
    for _, line in lines:
        if text.tell() + len(line) > MAX_LINE_CHARS:
            raise BadInput(
                f"{file}: one JSON document may have at most {MAX_LINE_CHARS:,} characters; "
                "write one task a line"
            )
        text.write(line)
    return text.getvalue()


@contextmanager
def _parquet_file(file: str) -> Iterator[Any]:
    import pyarrow
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(file) as table:
            yield table
    except (OSError, OverflowError, UnicodeError, pyarrow.ArrowException) as error:
        raise BadInput(f"cannot read {file}: {error}") from None


def _parquet_rows(file: str) -> Iterator[Row]:
    with _parquet_file(file) as table:
        # pandas saves the index of a filtered frame as a column.
        fields = [field for field in table.schema_arrow if not field.name.startswith("__index_")]
        readers = {field.name: _json_reader(field.type) for field in fields}
        batches = table.iter_batches(1024, columns=list(readers))
        records = (row for batch in batches for row in batch.to_pylist(maps_as_pydicts="lossy"))
        for number, record in enumerate(records, 1):
            try:
                values = {name: read(record[name]) for name, read in readers.items()}
            except (ValueError, RecursionError) as error:
                raise BadInput(f"{file}, line {number}: not JSON ({error})") from None
            yield Row(file, number, values)


def _json_reader(arrow_type: Any) -> Callable[[Any], Any]:
    """`datasets` stores objects with varying keys as Arrow's JSON type, which is read as text."""
    if "arrow.json" not in str(arrow_type):
        return lambda value: value
    if hasattr(arrow_type, "extension_name"):
        return lambda text: text and _DECODER.decode(text)
    if hasattr(arrow_type, "value_type"):
        read_item = _json_reader(arrow_type.value_type)
        return lambda items: items and list(map(read_item, items))
    readers = {field.name: _json_reader(field.type) for field in arrow_type}
    return lambda fields: fields and {name: read(fields[name]) for name, read in readers.items()}
