"""A whole environment in one file: name a factor of a number."""

from typing import Literal

from certigym import Dial, Environment, Instance, Puzzle, Unreadable, Unsolvable, Verdict, Violation
from certigym.answers.boxes import last_box
from certigym.answers.objects import whole_number

LARGEST_FACTOR = Dial({-1: 20, 0: 100, 3: 3000})


class Number(Instance):
    env: Literal["factor-pair"] = "factor-pair"
    value: int


def generate(draw, options):
    top = LARGEST_FACTOR.whole(draw.difficulty)
    return Number(value=draw.rng.between(2, top) * draw.rng.between(2, top))


def read(number, text):
    box = last_box(text)
    factor = whole_number(box.content) if box else None
    if factor is None:
        raise Unreadable(r"The reply has no number in \boxed{}.")
    return factor


def judge(number, factor):
    if 1 < factor < number.value and number.value % factor == 0:
        return Verdict("solved")
    return Verdict.of([Violation("no_factor", f"{factor} is not a proper factor.")])


def find_factor(number, time_limit):
    for factor in range(2, number.value):
        if number.value % factor == 0:
            return number, rf"\boxed{{{factor}}}"
    raise Unsolvable(f"{number.value} is prime")


PUZZLE = Puzzle(
    instance=Number,
    generator=generate,
    prompt=lambda number: rf"Give a proper factor of {number.value} in \boxed{{}}.",
    reader=read,
    judge=judge,
    solver=find_factor,
)
ENVIRONMENT = Environment.of(PUZZLE)
__getattr__, __dir__, __all__ = ENVIRONMENT.exports()
