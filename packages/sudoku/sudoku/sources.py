"""Puzzles from sudoku-extreme, CSV files and text files. Each is solved before it is used."""

import csv
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from certigym.errors import BadInput, describe, located
from certigym.puzzle.row import Row
from certigym.puzzle.seeding import Split
from certigym.puzzle.spec import DEFAULT_TIME_LIMIT
from certigym.tasks.rows import read_lines
from certigym.text import brief, fold
from sudoku import solver
from sudoku.difficulty import difficulty_of
from sudoku.model import Sudoku
from sudoku.options import DEFAULT_SIZE, SudokuOptions

SUDOKU_EXTREME = "sapientinc/sudoku-extreme"
COLUMNS = ("source", "question", "answer", "rating")
ALIASES = {"puzzle": "question", "solution": "answer"}
DELIMITERS = ",;\t"


class Record(NamedTuple):
    file: str
    line: int
    question: str
    answer: str = ""
    rating: str = ""


def read(options: SudokuOptions) -> Iterator[Row] | None:
    source = options.source
    if source is None or options.source_holds_tasks():
        return None
    path = Path(source)
    if source == SUDOKU_EXTREME:
        records = _dataset_records(source, options.split)
    elif path.is_dir():
        records = _dataset_records(str(path.resolve()), options.split)
    elif path.suffix.lower() in (".csv", ".tsv"):
        records = _csv_records(source)
    else:
        records = _text_records(source)
    return _rows(records, options)


def _rows(records: Iterator[Record], options: SudokuOptions) -> Iterator[Row]:
    # The core counts off `seed_offset` rows unread, unless it needs their difficulties.
    unread = 0 if options.bounds_difficulty() else options.seed_offset
    for record in records:
        with located(f"{record.file}, line {record.line}"):
            if options.difficulty and _named_difficulty(record) != options.difficulty:
                continue
            fields = {} if unread > 0 else _fields(record, options.size)
        unread -= 1
        yield Row(record.file, record.line, fields)


def _named_difficulty(record: Record) -> str | None:
    if not record.rating:
        return {"singles": "easy", "trial": "hard"}.get(_solved(record).technique or "")
    try:
        return "easy" if float(record.rating) == 0 else "hard"
    except ValueError:
        raise BadInput(f"rating '{brief(record.rating)}' is not a number") from None


def _fields(record: Record, size: int) -> dict[str, Any]:
    sudoku = _solved(record)
    own_size = sudoku.geometry.size
    if size not in (DEFAULT_SIZE, own_size):
        raise BadInput(f"size is {size}, but this puzzle is {own_size}x{own_size}")
    return {"instance": sudoku.to_json(), "difficulty": difficulty_of(sudoku)}


def _solved(record: Record) -> Sudoku:
    try:
        sudoku = Sudoku(puzzle=record.question, solution=record.answer or None)
    except ValidationError as error:
        raise BadInput(describe(error, "field")) from None
    return solver.solve(sudoku, DEFAULT_TIME_LIMIT)[0]


def _text_records(file: str) -> Iterator[Record]:
    for number, line in enumerate(read_lines(file), 1):
        if (puzzle := line.strip()) and not puzzle.startswith("#"):
            yield Record(file, number, puzzle)


def _csv_records(file: str) -> Iterator[Record]:
    lines = enumerate(read_lines(file), 1)
    start, header = next(
        ((n, text) for n, text in lines if text.strip(DELIMITERS + " \n")), (1, "")
    )
    delimiter = max(DELIMITERS, key=header.count)
    rest = (text for _, text in lines)
    table = csv.reader(
        chain([header], rest), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    try:
        names = [ALIASES.get(fold(name), fold(name)) for name in next(table)]
        if "question" not in names or any(names.count(name) > 1 for name in COLUMNS[1:]):
            raise csv.Error(
                "the header must name one question column, and may name one answer and one "
                f"rating column; it reads '{brief(header.strip())}'"
            )
        for values in table:
            cells = [value.strip() for value in values]
            if any(cells[len(names) :]):
                raise csv.Error(f"{len(cells)} fields, but the header has {len(names)}")
            if any(cells):
                row = dict(zip(names, cells, strict=False))
                yield _record(file, start + table.line_num - 1, row)
    except csv.Error as error:
        raise BadInput(f"{file}, line {start + table.line_num - 1}: {error}") from None


def _dataset_records(source: str, split: Split) -> Iterator[Record]:
    import datasets

    name = "train" if split == "train" else "test"
    file = f"{source}/{name}.csv"
    # Left to itself, pandas would read an 81-digit answer as a number.
    as_text = datasets.Features({column: datasets.Value("string") for column in COLUMNS})
    try:
        rows = datasets.load_dataset(
            source, data_files={name: f"{name}.csv"}, split=name, features=as_text, streaming=True
        )
        for number, row in enumerate(rows, 2):
            yield _record(file, number, row)
    except (OSError, KeyError, ValueError) as error:
        raise BadInput(f"cannot read {file}, with columns {', '.join(COLUMNS)}: {error}") from None


def _record(file: str, line: int, row: dict[str, str]) -> Record:
    return Record(file, line, *(row.get(column) or "" for column in COLUMNS[1:]))
