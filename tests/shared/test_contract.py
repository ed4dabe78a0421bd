"""Every installed puzzle keeps the contract."""

import pytest

from certigym.testing import Contract
from tests.conftest import PUZZLE_NAMES


class TestContract(Contract):
    @pytest.fixture(autouse=True, params=PUZZLE_NAMES)
    def _each_puzzle(self, request):
        self.env = request.param
