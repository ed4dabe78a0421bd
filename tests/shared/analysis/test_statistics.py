import pytest

from certigym.analysis.bands import advise
from certigym.analysis.results import wilson


def test_wilson_intervals():
    assert wilson(0.5, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert wilson(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)


@pytest.mark.parametrize(
    ("rates", "reason"), [((0, 0), "under 10%"), ((1, 1), "over 90%"), ((1, 0), "jumps")]
)
def test_advice_says_plainly_when_no_band_fits(rates, reason):
    advice = advise(list(zip([(0, 1), (1, 2)], rates, strict=True)))
    assert advice.min_difficulty is None
    assert advice.message.startswith("No band fits")
    assert reason in advice.message
