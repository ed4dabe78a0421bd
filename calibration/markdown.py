"""Results as Markdown files."""

import os
import platform
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

from certigym.analysis.tables import Table

RESULTS = Path(__file__).parent / "results"


def render(table: Table) -> str:
    rule = ["---" if i < table.label_columns else "---:" for i in range(len(table.header))]
    rows = "\n".join(f"| {' | '.join(row)} |" for row in [table.header, rule, *table.rows])
    return f"## {table.title}\n\n{rows}\n" + (f"\n{table.note}\n" if table.note else "")


def publish(name: str, command: str, tables: Iterable[Table]) -> None:
    """Print each table as it is measured, then write them all under the command that made them."""
    libraries = ", ".join(f"{name} {version(name)}" for name in ("verifiers", "ortools", "numba"))
    parts = [
        f"# {name.replace('-', ' ').capitalize()}\n\nMade by `{command}`\non {os.cpu_count()} "
        f"{platform.machine()} cores with Python {platform.python_version()}, {libraries}.\n"
    ]
    for table in tables:
        parts.append(render(table))
        print(parts[-1], flush=True)
    (RESULTS / f"{name}.md").write_text("\n".join(parts))
