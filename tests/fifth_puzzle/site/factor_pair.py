"""A whole environment in one file: name a factor of a number."""

from typing import Literal

from certigym.answers.boxes import last_box
from certigym.answers.objects import whole_number
from certigym.environment import Environment
from certigym.errors import Unreadable, Unsolvable
from certigym.instance import Instance
from certigym.options import Grading, Options
from certigym.puzzle import Puzzle
from certigym.seeding import dial
from certigym.verdict import Check, CrossCheck, Violation


class Number(Instance):
    env: Literal["factor-pair"] = "factor-pair"
    value: int


def generate(draw, options):
    top = round(dial(draw.difficulty, 100, 300, 1000))
    return Number(value=draw.rng.between(2, top) * draw.rng.between(2, top))


def check(number, text, grading):
    box = last_box(text)
    factor = whole_number(box.content) if box else None
    if factor is None:
        raise Unreadable(r"The reply has no number in \boxed{}.")
    if 1 < factor < number.value and number.value % factor == 0:
        return Check("solved", {"divides": 1.0})
    return Check("wrong", {"divides": 0.0}, [Violation("no_factor", f"{factor} is no factor.")])


def find_factor(number, time_limit):
    for factor in range(2, number.value):
        if number.value % factor == 0:
            return number, rf"\boxed{{{factor}}}"
    raise Unsolvable(f"{number.value} is prime")


def cross_check(number, time_limit):
    """Fermat's test: a base that fails it proves the number composite."""
    composite = any(
        pow(base, number.value - 1, number.value) != 1 for base in range(2, number.value)
    )
    return CrossCheck("agreed" if composite else "disagreed")


PUZZLE = Puzzle(
    name="factor-pair",
    version=1,
    instance=Number,
    options=Options,
    grading=Grading,
    generator=generate,
    prompt=lambda number: rf"Give a proper factor of {number.value} in \boxed{{}}.",
    checker=check,
    weights=lambda number: {"divides": 1.0},
    violation_kinds=("no_factor",),
    solver=find_factor,
    cross_check=cross_check,
    policies={
        "constant": lambda number, rng: r"\boxed{2}",
        "random": lambda number, rng: rf"\boxed{{{rng.between(2, number.value)}}}",
    },
    greedy="constant",
    traits=lambda number: {"digits": len(str(number.value))},
    skeleton=lambda number: str(number.value),
    picture=lambda figure, number, text, violations: figure.text(0.5, 0.5, str(number.value)),
)
ENVIRONMENT = Environment.of(PUZZLE, "Name a factor of a number")

load_environment = ENVIRONMENT.load_environment
load_dataset = ENVIRONMENT.load_dataset
grade = PUZZLE.grade
solve = PUZZLE.solve
__getattr__ = ENVIRONMENT.verifiers_class

__all__ = ["Env", "Harness", "Taskset", "grade", "load_dataset", "load_environment", "solve"]  # noqa: F822
