import itertools
import multiprocessing
import os
import subprocess
import sys

import pytest

from certigym.tasks import workers
from certigym.tasks.workers import ordered_map
from tests.support import make_tasks


def test_workers_never_change_the_result():
    assert make_tasks("certigym-mix", 12, workers=2) == make_tasks("certigym-mix", 12)


def test_an_endless_stream_is_read_only_a_little_ahead():
    source = itertools.count()
    results = ordered_map(abs, source, workers=2)
    assert list(itertools.islice(results, 5)) == [0, 1, 2, 3, 4]
    results.close()
    assert next(source) < 200


def test_an_error_arrives_after_the_results_before_it():
    seen = []
    with pytest.raises(ZeroDivisionError):
        seen.extend(ordered_map(lambda n: 0 // (300 - n), range(400), workers=2))
    assert len(seen) == 300


def test_processes_start_only_where_they_pay(monkeypatch):
    def process_ids():
        return set(ordered_map(lambda _: os.getpid(), range(50), total=50))

    assert process_ids() == {os.getpid()}
    monkeypatch.setattr(workers, "PROBE_SECONDS", 0)
    monkeypatch.setattr(workers, "WORTH_SECONDS", 0)
    monkeypatch.setattr("joblib.cpu_count", lambda: 2)
    assert len(process_ids()) > 1


def test_a_script_needs_no_main_guard_and_may_abandon_an_endless_stream(tmp_path):
    (tmp_path / "script.py").write_text(
        "from shoot_scheduling import ENVIRONMENT as E\n"
        "print('started')\n"
        "tasks = E.tasks(E.configure(dict(num_examples=-1, workers=2)))\n"
        "print(next(tasks).env)\n"
    )
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("started\nshoot-scheduling\n", "")


def test_a_daemon_process_works_alone(monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    assert set(ordered_map(lambda _: os.getpid(), range(4), workers=2)) == {os.getpid()}
