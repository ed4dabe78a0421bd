import itertools
import multiprocessing
import os
import signal
import subprocess
import sys

import pytest

from certigym import GenerationFailed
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


def test_processes_start_only_where_they_speed_it_up(monkeypatch):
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
        "E.load_dataset(1)\n"
        "tasks = E.tasks(E.configure(dict(num_examples=-1, workers=2)))\n"
        "print(next(tasks).env)\n"
    )
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("started\nshoot-scheduling\n", "")


def test_a_daemon_process_works_alone(monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    assert set(ordered_map(lambda _: os.getpid(), range(4), workers=2)) == {os.getpid()}


def test_an_input_error_arrives_after_the_items_before_it():
    seen = []
    with pytest.raises(ZeroDivisionError):
        seen.extend(ordered_map(abs, (0 // (20 - n) for n in range(40)), workers=2))
    assert len(seen) == 20


def test_the_work_of_a_killed_worker_is_run_again(tmp_path):
    def dies_once(number):
        if number == 30 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return number

    assert list(ordered_map(dies_once, range(60), workers=2)) == list(range(60))
    assert (tmp_path / "died").exists()


def test_work_that_always_kills_its_worker_is_given_up(monkeypatch):
    monkeypatch.setattr(workers, "MAX_RESTARTS", 1)
    with pytest.raises(GenerationFailed, match="died 2 times"):
        list(ordered_map(os._exit, [1], workers=2))


def test_workers_end_with_a_killed_parent():
    script = (
        "import itertools, os, signal\n"
        "from certigym.tasks.workers import ordered_map\n"
        "results = ordered_map(abs, itertools.count(), workers=2)\n"
        "print(next(results), flush=True)\n"
        "os.kill(os.getpid(), signal.SIGKILL)\n"
    )
    # The output is at its end only when every process that inherited the pipe has gone.
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (done.returncode, done.stdout) == (-signal.SIGKILL, b"0\n")


def test_ctrl_c_does_not_reach_a_worker_that_is_still_starting():
    script = (
        "import os, signal, time\n"
        "from certigym.tasks.pools import LocalPool\n"
        "signal.signal(signal.SIGINT, lambda *_: None)\n"
        "answer = (pool := LocalPool(2)).submit(abs, -1)\n"
        "while not answer.done(): os.killpg(0, signal.SIGINT); time.sleep(0.01)\n"
        "print(answer.result())\n"
    )
    command = [sys.executable, "-c", script]
    done = subprocess.run(command, capture_output=True, timeout=60, start_new_session=True)
    assert (done.stdout, done.stderr) == (b"1\n", b"")


def test_a_forked_child_that_leaves_its_own_stream_unfinished_can_end():
    script = (
        "import itertools, multiprocessing\n"
        "from certigym.tasks.workers import ordered_map\n"
        "results = ordered_map(abs, itertools.count(), workers=2)\n"
        "child = multiprocessing.get_context('fork').Process(target=next, args=[results])\n"
        "child.start()\n"
        "child.join(60)\n"
        "print(child.exitcode)\n"
        "child.kill()\n"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=90)
    assert (done.stdout, done.stderr) == (b"0\n", b"")


def test_a_stream_goes_on_in_a_forked_child_and_in_its_parent():
    script = (
        "import itertools, os, sys\n"
        "from certigym.tasks.workers import ordered_map\n"
        "results = ordered_map(abs, itertools.count(), workers=2)\n"
        "next(results)\n"
        "if child := os.fork(): assert os.waitpid(child, 0)[1] == 0\n"
        "assert list(itertools.islice(results, 3000)) == list(range(1, 3001))\n"
        "assert list(ordered_map(abs, range(9), workers=2)) == list(range(9))\n"
        "print(bool(child))\n"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=90)
    assert done.stdout == b"False\nTrue\n", done.stderr
