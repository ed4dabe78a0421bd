import ssl
from functools import cache

import pytest

from certigym.trainers.verifiers import harness

_default_context = cache(ssl.create_default_context)


@pytest.fixture(autouse=True)
def _quick_rollouts(monkeypatch):
    monkeypatch.setattr(harness, "FIRST_RETRY_SECONDS", 0)
    # Each of verifiers' clients would load the certificates again, and nothing here uses TLS.
    monkeypatch.setattr(ssl, "create_default_context", _default_context)
