"""Compare the answer in a reply with a fresh simulation."""

from dataclasses import replace
from functools import lru_cache

from certigym import Verdict, Violation, WrongInstance
from spatio_temporal.model import Answer, Kind, Route, World
from spatio_temporal.prompt import spell
from spatio_temporal.reading import Claims
from spatio_temporal.simulator import ending, simulate

VIOLATION_KINDS = ("wrong_answer",)

# A trainer grades a whole group of replies against each world.
_truth = lru_cache(maxsize=64)(simulate)
_shown_ending = lru_cache(maxsize=64)(ending)


def judge(world: World, said: Claims | Route) -> Verdict:
    fault = _route_fault(world, said) if isinstance(said, tuple) else _claims_fault(world, said)
    return Verdict.of([Violation("wrong_answer", fault, world.question.subjects)] if fault else [])


def _route_fault(world: World, route: Route) -> str | None:
    if len(route) != world.steps:
        return f"The number of moves given is {len(route)}, but must be {world.steps}."
    if ending(world, route) != _shown_ending(world):
        return "The moves given do not lead to the end shown."
    return None


def _claims_fault(world: World, claims: Claims) -> str | None:
    truth = _truth(world)
    if world.answer is not None and world.answer != truth:
        raise WrongInstance(f"the stored answer is {world.answer!r}, but the rules give {truth!r}")
    if all(
        said == (truth if kind == world.question.kind else _answer_to(world, kind))
        for kind, said in claims.items()
    ):
        return None
    return f"The answer given is wrong: {', '.join(map(spell, claims.values()))}."


def _answer_to(world: World, kind: Kind) -> Answer:
    return simulate(world.model_copy(update={"question": replace(world.question, kind=kind)}))
