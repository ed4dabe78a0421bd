"""The one rule for options that fix a size, and the groups that flat options are sorted into."""

import pytest

from certigym import BadInput, Dial, FrozenDict, Options, Span
from certigym.environment import installed
from tests.support import make_tasks


class Sized(Options):
    low: float
    high: float

    def span(self):
        return Span(self.low, self.high, "size=7")


@pytest.mark.parametrize(
    ("span", "given", "expected"),
    [
        ((1.75, 1.75), {}, (1.75, 1.75)),
        ((1.75, 1.75), {"min_difficulty": 1.5}, (1.75, 1.75)),
        ((-0.5, -0.5), {"max_difficulty": -0.2}, (-0.5, -0.5)),
        ((0.5, 3), {}, (0.5, 1)),
        ((0.5, 3), {"max_difficulty": 2}, (0.5, 2)),
        ((-1, 0.3), {"min_difficulty": -0.5, "max_difficulty": 2}, (-0.5, 0.3)),
    ],
)
def test_a_size_narrows_the_range_and_only_default_bounds_yield_to_it(span, given, expected):
    assert Sized(low=span[0], high=span[1], **given).difficulty_range() == expected


@pytest.mark.parametrize(
    ("env", "size"),
    [
        ("shoot-scheduling", {"scenes": 50}),
        ("bimanual-chore-scheduling", {"tasks": 40}),
        ("sudoku", {"blanks": 54}),
        ("spatio-temporal", {"agents": 12, "steps": 40}),
    ],
)
def test_every_puzzle_refuses_a_range_that_excludes_its_size(env, size):
    assert installed(env).configure(size).difficulty_range[0] > 0.1
    with pytest.raises(BadInput, match=f"{next(iter(size))}=.*max_difficulty 0.1"):
        installed(env).configure(size | {"max_difficulty": 0.1})


def test_only_the_options_that_shape_a_task_change_it():
    [plain] = make_tasks("shoot-scheduling", 1)
    [other] = make_tasks("shoot-scheduling", 1, reward="binary", max_attempts=2, system_prompt="Hi")
    assert (other.id, other.instance) == (plain.id, plain.instance)
    assert other.prompt == [{"role": "system", "content": "Hi"}, *plain.prompt]
    assert (plain.scoring, other.scoring) == ({}, {"reward": "binary", "max_attempts": 2})


def test_a_dial_is_straight_between_its_stops_and_flat_beyond():
    dial = Dial({0: 10, 1: 50, 2: 50, 3: 60})
    assert [dial.at(level) for level in (-1, 0.25, 1.5, 4)] == [10, 20, 50, 60]
    assert [dial.difficulty_of(value) for value in (5, 20, 50, 55, 99)] == [0, 0.25, 1, 2.5, 3]


def test_a_frozen_dict_refuses_edits():
    frozen = FrozenDict(a=1)
    for edit in (lambda: frozen.update(a=2), lambda: frozen.pop("a"), frozen.clear):
        with pytest.raises(TypeError, match="cannot be edited"):
            edit()
    assert frozen == {"a": 1}
