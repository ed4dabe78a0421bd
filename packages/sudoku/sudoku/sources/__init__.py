"""Puzzles from sudoku-extreme, tables and text files. Each is solved before it is used."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from certigym.errors import BadInput, Unproved, Unsolvable, describe, located
from certigym.puzzle.row import Row
from certigym.tasks.rows import holds_tasks, read_lines, suffix_of
from certigym.text import brief
from sudoku.difficulty import difficulty_of
from sudoku.model import Sudoku
from sudoku.options import DEFAULT_SIZE, SudokuOptions
from sudoku.solvers import engine, solver
from sudoku.sources.cells import dotted
from sudoku.sources.record import Record
from sudoku.sources.tables import csv_records, dataset_records, parquet_records
from sudoku.sources.text import text_records

SUDOKU_EXTREME = "sapientinc/sudoku-extreme"
READING_TIME_LIMIT = 1.0
"""Ample for a 9x9. A longer search is left to whoever makes the task, under their own limit."""


def read(options: SudokuOptions) -> Iterator[Row] | None:
    source = options.source
    if source is None or holds_tasks(source):
        return None
    if source == SUDOKU_EXTREME:
        records = dataset_records(source, options.split)
    elif Path(source).is_dir():
        records = dataset_records(str(Path(source).resolve()), options.split)
    elif suffix_of(source) in (".csv", ".tsv"):
        records = csv_records(source)
    elif suffix_of(source) == ".parquet":
        records = parquet_records(source)
    else:
        records = text_records(source, read_lines(source))
    return _rows(records, options)


def _rows(records: Iterator[Record], options: SudokuOptions) -> Iterator[Row]:
    # The core counts off `seed_offset` rows unread, unless it needs their difficulties.
    unread = 0 if options.bounds_difficulty() else options.seed_offset
    for record in records:
        with located(f"{record.file}, line {record.line}"):
            if options.difficulty and _named_difficulty(record) != options.difficulty:
                continue
            fields = {} if unread > 0 else _fields(record, options)
        unread -= 1
        yield Row(record.file, record.line, fields)


def _named_difficulty(record: Record) -> str | None:
    if not record.rating:
        return {"singles": "easy", "trial": "hard"}.get(_rated(record).technique or "")
    try:
        return "easy" if float(record.rating) == 0 else "hard"
    except ValueError:
        raise BadInput(f"rating '{brief(record.rating)}' is not a number") from None


def _fields(record: Record, options: SudokuOptions) -> dict[str, Any]:
    try:
        sudoku = _rated(record)
    except Unsolvable:
        if options.bounds_difficulty():  # it has none, and must not be passed over for that
            raise
        sudoku = _unsolved(record)  # refused when it is made, so `validate` can list it and go on
    size, own_size = options.size, sudoku.geometry.size
    if size not in (DEFAULT_SIZE, own_size):
        raise BadInput(f"size is {size}, but this puzzle is {own_size}x{own_size}")
    return {"instance": sudoku.to_json(), "difficulty": difficulty_of(sudoku)}


def _rated(record: Record) -> Sudoku:
    """With its technique, and with its solution if a short search proves that."""
    try:
        return solver.solve(_parsed(record), READING_TIME_LIMIT)[0]
    except Unproved:
        return _unsolved(record)


def _unsolved(record: Record) -> Sudoku:
    """Without the file's answer, which would pass for ground truth."""
    puzzle = _parsed(record).puzzle
    return Sudoku(puzzle=puzzle, technique=engine.technique(puzzle))


def _parsed(record: Record) -> Sudoku:
    try:
        return Sudoku(puzzle=dotted(record.question), solution=record.answer or None)
    except ValidationError as error:
        raise BadInput(describe(error, "field")) from None
