"""A puzzle that the core has never heard of works once its entry point is installed."""

import json
from pathlib import Path

import pytest

from certigym import registry


@pytest.fixture(autouse=True)
def installed(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent / "site")
    registry._entries.cache_clear()
    yield
    registry._entries.cache_clear()


def test_every_command_takes_it(certigym):
    assert "factor-pair" in certigym("list").out
    assert certigym("show", "factor-pair", "--out", "task.png").code == 0
    assert certigym("build", "factor-pair", "-n", 5, "--out", "tasks.parquet").code == 0
    assert certigym("validate", "tasks.parquet").code == 0
    assert "digits" in certigym("calibrate", "factor-pair", "-n", 2).out
    optimal, greedy, _ = json.loads(certigym("eval", "factor-pair", "--json").out)["results"]
    assert 0 < greedy["solve_rate"] < optimal["solve_rate"] == 1


def test_it_joins_the_mix(certigym):
    shown = certigym("show", "certigym-mix", "-n", 5, "--json").out.splitlines()
    assert [json.loads(line)["env"] for line in shown].count("factor-pair") == 1
