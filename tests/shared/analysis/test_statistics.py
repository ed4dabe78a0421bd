import random
from itertools import combinations, product
from statistics import fmean

import pytest

from certigym.analysis import statistics
from certigym.analysis.bands import Band, band_at, named_band_at
from certigym.analysis.statistics import paired_interval, paired_p_value, pass_at_each_k, wilson


def test_wilson_intervals():
    assert wilson(0.5, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert wilson(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)


@pytest.mark.parametrize("solved", range(7))
def test_pass_at_k_is_the_share_of_all_draws_that_hold_a_success(solved):
    tries = [True] * solved + [False] * (6 - solved)
    counted = [fmean(map(any, combinations(tries, k))) for k in range(1, 7)]
    assert pass_at_each_k(6, solved) == pytest.approx(counted)


def test_the_paired_test_agrees_with_trying_every_sign():
    rng = random.Random(0)
    for rollouts in (1, 3, 4, 7):
        for _ in range(10):
            steps = [rng.randint(-1, rollouts) for _ in range(8)]
            sums = [sum(signed) for signed in product(*[(step, -step) for step in steps])]
            counted = fmean(abs(total) >= abs(sum(steps)) for total in sums)
            assert paired_p_value([step / rollouts for step in steps]) == pytest.approx(counted)


def test_the_large_sample_form_is_close_to_the_exact_one(monkeypatch):
    differences = [1] * 1050 + [-1] * 950 + [0] * 100
    exact = paired_p_value(differences)
    monkeypatch.setattr(statistics, "MAX_EXACT_WORK", 0)
    assert paired_p_value(differences) == pytest.approx(exact, rel=0.1)


@pytest.mark.parametrize(("tasks", "gain", "loss"), [(10, 0.1, 0), (30, 0.3, 0.1), (100, 0.02, 0)])
def test_the_paired_interval_covers_the_true_difference(tasks, gain, loss):
    rng, weights = random.Random(1), (gain, loss, 1 - gain - loss)
    intervals = [paired_interval(rng.choices((1, -1, 0), weights, k=tasks)) for _ in range(1000)]
    assert fmean(low <= gain - loss <= high for low, high in intervals) >= 0.93
    assert fmean(high - low for low, high in intervals) < 2.6 / tasks**0.5


def test_the_ends_of_the_default_range_are_standard():
    names = [named_band_at(difficulty) for difficulty in (-1, -0.01, 0, 1, 1.01, 2, 2.01, 3)]
    assert names == [name for name in ("on-ramp", "standard", "hard", "frontier") for _ in "ab"]
    assert [band_at(0.25), band_at(1), band_at(-0.1)] == [(0.25, 0.5), (0.75, 1), Band(-0.25, 0)]
