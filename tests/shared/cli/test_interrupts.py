"""An interrupt does not wait for a solver. Each of these would otherwise run for minutes."""

import signal
import subprocess
import sys

import pytest

PIGEONS = """
from certigym.puzzle import cpsat
model = cpsat.new_model()
holes = [[model.new_bool_var("") for _ in range(20)] for _ in range(21)]
for pigeon, row in enumerate(holes):
    model.add_bool_or(row)
    for other in holes[:pigeon]:
        for mine, theirs in zip(row, other):
            model.add_bool_or([~mine, ~theirs])
threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
cpsat.search(model, 600, linearization_level=0, **cpsat.PLAIN_SEARCH)
"""
COMPILED_CODE = """
import hashlib
from certigym.cli.interrupts import prompt_exit
signal.signal(signal.SIGTERM, signal.default_int_handler)
with prompt_exit():
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGTERM]).start()
    hashlib.pbkdf2_hmac("sha512", b"", b"", 2**31 - 1)
"""


@pytest.mark.parametrize(("script", "code"), [(PIGEONS, -signal.SIGINT), (COMPILED_CODE, 130)])
def test_an_interrupt_ends_a_search(script, code):
    start = "import os, signal, threading\nsignal.signal(signal.SIGINT, signal.default_int_handler)"
    done = subprocess.run([sys.executable, "-c", start + script], capture_output=True, timeout=60)
    assert done.returncode == code, done.stderr
