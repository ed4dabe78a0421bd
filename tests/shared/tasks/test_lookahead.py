"""A stream whose results are made only from where it is used."""

import gc
import itertools
import weakref
from collections import deque

import pytest
from hypothesis import given
from hypothesis import strategies as st

from certigym.tasks.lookahead import Lookahead

AHEAD = 3


def reading_ahead(function, jobs):
    """Like a pool of workers, without the processes."""
    ready = deque()
    for job in jobs:
        ready.append(function(job))
        if len(ready) > AHEAD:
            yield ready.popleft()
    yield from ready


def squares(jobs=None):
    made = []

    def square(job):
        made.append(job)
        if job == 13:
            raise ValueError("unlucky")
        return job * job

    return Lookahead(square, jobs or itertools.count(), reading_ahead), made


def test_nothing_is_made_until_a_result_is_asked_for_and_then_it_reads_ahead():
    stream, made = squares()
    deque(itertools.islice(stream, 100), maxlen=0)
    assert made == []
    assert next(stream)() == 100**2
    assert made == [100, 101, 102, 103]


def test_results_that_are_held_come_before_new_ones():
    stream, made = squares()
    held = list(itertools.islice(stream, 6))
    assert held[2]() == 4
    assert made == [2, 0, 1, 3]


@given(st.lists(st.sampled_from(["skip", "hold", "use", "use held"]), max_size=60))
def test_any_use_gives_each_job_its_own_result_and_makes_it_once(actions):
    stream, made = squares(itertools.count(14))
    held = []
    for job, action in enumerate(actions, 14):
        result = next(stream)
        if action != "skip":
            held.append((job, result))
        if action.startswith("use"):
            job, result = held.pop(-1 if action == "use" else 0)
            assert result() == job * job
    assert all(result() == job * job for job, result in held)
    assert len(made) == len(set(made))


def test_a_failed_job_raises_only_for_whoever_asks_for_it():
    stream, _ = squares(itertools.count(12))
    before, failed, after = itertools.islice(stream, 3)
    assert (before(), after()) == (144, 196)
    with pytest.raises(ValueError, match="unlucky"):
        failed()


def test_an_error_in_the_jobs_comes_in_its_place():
    stream, _ = squares(1 // (2 - job) for job in itertools.count())
    assert [next(stream)(), next(stream)()] == [0, 1]
    with pytest.raises(ZeroDivisionError):
        next(stream)


def test_dropping_the_stream_ends_its_map_at_once():
    maps = []

    def remembered(function, jobs):
        results = reading_ahead(function, jobs)
        maps.append(weakref.ref(results))
        return results

    gc.disable()
    try:
        assert next(Lookahead(str, itertools.count(), remembered))() == "0"
        assert maps[0]() is None
    finally:
        gc.enable()
