"""Compare the answer in a reply with a fresh simulation."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from certigym.errors import WrongInstance
from certigym.puzzle.verdict import Verdict, Violation
from spatio_temporal.model import Answer, Kind, World
from spatio_temporal.prompt import spell
from spatio_temporal.simulator import simulate

VIOLATION_KINDS = ("wrong_answer",)

# A trainer grades a whole group of replies against each world.
_truth = lru_cache(maxsize=64)(simulate)


def judge(world: World, claims: Mapping[Kind, Answer]) -> Verdict:
    truth = _truth(world)
    if world.answer is not None and world.answer != truth:
        raise WrongInstance(f"the stored answer is {world.answer!r}, but the rules give {truth!r}")
    question = world.question
    if all(
        said == (truth if kind == question.kind else _answer_to(world, kind))
        for kind, said in claims.items()
    ):
        return Verdict("solved")
    message = f"The answer given is wrong: {', '.join(map(spell, claims.values()))}."
    return Verdict.of([Violation("wrong_answer", message, question.subjects)])


def _answer_to(world: World, kind: Kind) -> Answer:
    return simulate(world.model_copy(update={"question": replace(world.question, kind=kind)}))
