"""The contract suite: what every puzzle must do, as pytest tests.

    from certigym.testing import Contract

    class TestMyPuzzle(Contract):
        env = "my-puzzle"

A test of a feature that the puzzle leaves out is skipped.
"""

import pytest

# Before the imports, so that a failed assertion shows its values.
pytest.register_assert_rewrite(*[f"{__name__}.{part}" for part in ("episodes", "grading", "tasks")])

from certigym.testing.episodes import EpisodeContract  # noqa: E402
from certigym.testing.grading import GradingContract  # noqa: E402
from certigym.testing.tasks import TaskContract  # noqa: E402


class Contract(TaskContract, GradingContract, EpisodeContract):
    """Subclass it under a name that starts with `Test`, and set `env`."""


__all__ = ["Contract"]
