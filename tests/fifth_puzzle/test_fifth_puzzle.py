"""A puzzle that the core has never heard of works once its entry point is installed."""

import json
from pathlib import Path

import pytest

from certigym.tasks import registry
from certigym.testing import Contract


@pytest.fixture(autouse=True)
def installed(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent / "site")
    registry._entries.cache_clear()
    yield
    registry._entries.cache_clear()


class TestFactorPair(Contract):
    env = "factor-pair"


def test_every_command_takes_it(certigym):
    assert "factor-pair" in certigym("list").out
    assert "--seed" in certigym("list", "factor-pair").out
    assert "proper factor" in certigym("show", "factor-pair").out
    assert certigym("build", "factor-pair", "-n", 5, "--out", "tasks.parquet").code == 0
    assert certigym("calibrate", "factor-pair", "-n", 2, "--html", "bands.html").code == 0
    assert certigym("eval", "factor-pair", "-n", 2, "-o", "run", "--html", "run.html").code == 0
    assert certigym("compare", "run", "run").code == 0
    optimal, *_ = json.loads(certigym("eval", "factor-pair", "-n", 4, "--json").out)["results"]
    assert optimal["solve_rate"] == 1


def test_a_feature_that_it_leaves_out_is_refused_by_name(certigym):
    assert "has no picture" in certigym("show", "factor-pair", "--out", "task.png").err
    assert "has no cross-check" in certigym("validate", "factor-pair", "-n", 1).out
    assert "max_turns" in certigym("show", "factor-pair", "--max-turns", 5).err


def test_it_joins_the_mix(certigym):
    shown = certigym(
        "show", "certigym-mix", "-n", len(registry.puzzles()), "--json"
    ).out.splitlines()
    assert [json.loads(line)["env"] for line in shown].count("factor-pair") == 1
