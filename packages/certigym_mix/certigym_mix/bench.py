"""The frozen benchmark, which an entry point offers as `source="certigym-bench-1"`."""

from pathlib import Path

BENCH_1 = Path(__file__).with_name("certigym-bench-1.jsonl.gz")
