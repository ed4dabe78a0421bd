import pytest

from certigym.trainers.verifiers import harness


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(harness, "FIRST_RETRY_SECONDS", 0)
