"""Puzzles in named columns: CSV, Parquet and sudoku-extreme."""

import csv
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from math import isnan

from certigym.errors import BadInput, located
from certigym.puzzle.seeding import Split
from certigym.tasks.rows import parquet_columns, read_lines, read_rows
from certigym.text import brief, fold, listing
from sudoku.sources.cells import resembles_grid
from sudoku.sources.record import Record
from sudoku.sources.text import text_records

COLUMN_NAMES = {
    "question": ("question", "questions", "puzzle", "puzzles", "quiz", "quizzes"),
    "answer": ("answer", "answers", "solution", "solutions"),
    "rating": ("rating",),
}
DATASET_COLUMNS = ("source", "question", "answer", "rating")
DELIMITERS = ",;\t|"
HEADER_LINES = 20
"""The header may follow a title and empty rows, within this many lines of the top."""


def csv_records(file: str) -> Iterator[Record]:
    """A file whose header names no puzzle column is read as text."""
    lines = read_lines(file)
    top = list(islice(lines, HEADER_LINES))
    headers = [number for number, line in enumerate(top) if _is_header(line)]
    if not headers:
        return text_records(file, chain(top, lines))
    # A title may read like a header, and so may a line further down.
    first_grid = next((number for number, line in enumerate(top) if _holds_grid(line)), len(top))
    above = max((number for number in headers if number < first_grid), default=headers[0])
    return chain(text_records(file, top[:above]), _table(file, above, top[above:], lines))


def _is_header(line: str) -> bool:
    names_a_puzzle = any(fold(name) in COLUMN_NAMES["question"] for name in _fields(line))
    return names_a_puzzle and not _holds_grid(line)


def _holds_grid(line: str) -> bool:
    return any(map(resembles_grid, _fields(line)))


def _fields(line: str) -> list[str]:
    return line.replace('"', "").split(_delimiter(line))


def _delimiter(header: str) -> str:
    return max(DELIMITERS, key=header.count)


def _table(file: str, above: int, top: list[str], rest: Iterable[str]) -> Iterator[Record]:
    """`top` starts with the header, which has `above` lines over it."""
    table = csv.reader(
        chain(top, rest), delimiter=_delimiter(top[0]), skipinitialspace=True, strict=True
    )
    try:
        header = next(table)
        with located(f"{file}, line {above + 1}"):
            columns = _columns(header)
        for values in table:
            cells = [value.strip() for value in values]
            if any(cells[len(header) :]):
                raise csv.Error(f"{len(cells)} fields, but the header has {len(header)}")
            if any(cells) and values != header:  # joined files repeat it
                row = dict(zip(header, cells, strict=False))
                yield _record(file, above + table.line_num, row, columns)
    except csv.Error as error:
        raise BadInput(f"{file}, line {above + table.line_num}: {error}") from None


def parquet_records(file: str) -> Iterator[Record]:
    header = parquet_columns(file)
    with located(file):
        columns = _columns(header)
    return (_record(file, row.line, row.fields, columns) for row in read_rows(file))


def dataset_records(source: str, split: Split) -> Iterator[Record]:
    import datasets

    name = "train" if split == "train" else "test"
    file, columns = f"{source}/{name}.csv", _columns(DATASET_COLUMNS)
    # Left to itself, pandas would read an 81-digit answer as a number.
    as_text = datasets.Features({column: datasets.Value("string") for column in DATASET_COLUMNS})
    try:
        rows = datasets.load_dataset(
            source, data_files={name: f"{name}.csv"}, split=name, features=as_text, streaming=True
        )
        for number, row in enumerate(rows, 2):
            yield _record(file, number, row, columns)
    except (OSError, KeyError, ValueError) as error:
        wanted = ", ".join(DATASET_COLUMNS)
        raise BadInput(f"cannot read {file}, with columns {wanted}: {error}") from None


def _columns(header: Sequence[str]) -> dict[str, str]:
    """For each field of a record that the header has, the column that holds it."""
    columns = {}
    for field, names in COLUMN_NAMES.items():
        found = [column for column in header if fold(column) in names]
        if len(found) > 1:
            raise BadInput(f"the columns {listing(found)} each name the {field}; keep one")
        if found:
            columns[field] = found[0]
    if "question" not in columns:
        raise BadInput(
            f"no column is named instance, {', '.join(COLUMN_NAMES['question'])}; "
            f"the columns are '{brief(', '.join(header), 80)}'"
        )
    return columns


def _record(file: str, line: int, row: Mapping[str, object], columns: dict[str, str]) -> Record:
    return Record(file, line, **{field: _text(row.get(name)) for field, name in columns.items()})


def _text(value: object) -> str:
    """Without spaces, or the marks that keep a spreadsheet from reading a grid as a number."""
    is_missing = value is None or (isinstance(value, float) and isnan(value))
    return "" if is_missing else "".join(str(value).split()).strip("'=\"")
