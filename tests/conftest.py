import os
import signal
import sys
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from certigym import cli
from certigym.environment import installed
from certigym.tasks import registry

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

COMMON = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=50, derandomize=True, **COMMON)
settings.register_profile("long", max_examples=15_000, **COMMON)
settings.load_profile("quick")

PUZZLE_NAMES = [name for name in registry.names() if name != "certigym-mix"]


@pytest.fixture(scope="session", params=PUZZLE_NAMES)
def environment(request):
    return installed(request.param)


@pytest.fixture(scope="session")
def puzzle(environment):
    return environment.puzzle


@pytest.fixture
def certigym(monkeypatch, capsys, tmp_path):
    """Runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["certigym", *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        out, err = capsys.readouterr()
        return SimpleNamespace(code=stop.value.code, out=out, err=err)

    return run
