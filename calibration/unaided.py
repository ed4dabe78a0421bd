"""Grade a strong model's stored replies, which it wrote without code or a second try."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean

from calibration.markdown import RESULTS, publish
from certigym import Grade
from certigym.analysis.statistics import grouped
from certigym.analysis.tables import Table, table_of
from certigym.tasks.replies import grade_row
from certigym.tasks.rows import read_rows

REPLIES = RESULTS / "unaided.jsonl.gz"
METHOD = """The model is a current frontier reasoning model. Each conversation got a few prompts and
nothing else: no code, no tools, one try, and the instruction to work for about 16,000 tokens on a
task before giving up. The budget was not enforced. By its own estimate the model spent from 11,000
to 30,000 tokens on the tasks that it failed, and the most on chores. A try that it gave up within
a few thousand tokens is left out. The eight kitchens at 3 all need 5,000 conflicts or more, as
about five in six do. `unaided.jsonl.gz` holds every task and reply."""


def _cell(grades: list[Grade]) -> str:
    solved = sum(grade.solved for grade in grades)
    return f"{solved} of {len(grades)} ({fmean(grade.reward for grade in grades):.2f})"


def tables() -> Iterator[Table]:
    for title, rows in grouped(read_rows(str(REPLIES)), lambda row: row.fields["table"]).items():
        cells: dict[tuple[str], dict[str, str]] = {}
        for (env, column), part in grouped(
            rows, lambda row: (row.fields["env"], row.fields["column"])
        ).items():
            cells.setdefault((env,), {})[column] = _cell([grade_row(row, {}) for row in part])
        yield table_of(title, ["environment"], cells, "Tasks solved, and the mean shaped reward.")


if __name__ == "__main__":
    *first, last = tables()
    noted = replace(last, note=f"{last.note}\n\n{METHOD}")
    publish("unaided", "uv run python -m calibration.unaided", [*first, noted])
