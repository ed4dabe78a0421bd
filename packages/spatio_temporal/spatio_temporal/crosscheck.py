"""CP-SAT finds the answer from a model of the rules, then proves that no other is possible.

For lost moves it finds, in the same way, the ending that the agent's own moves lead to.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from certigym.puzzle import cpsat
from certigym.puzzle.verdict import CrossCheck
from spatio_temporal.constraints import NOTHING, Encoding
from spatio_temporal.model import NEVER, NO, NO_ONE, YES, Answer, Cell, Ending, World
from spatio_temporal.simulator import ending as shown_ending

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import IntVar, LinearExprT

MAX_ENCOUNTERS = 60_000
"""More than the dial ever gives. Each costs CP-SAT about 20 kB, which no time limit bounds."""
NOBODY = -1

# Propagation from the start state settles everything; presolve only delays it, by many seconds.
PARAMETERS = cpsat.PLAIN_SEARCH | {"linearization_level": 0}


def cross_check(world: World, time_limit: float) -> CrossCheck:
    """Compare CP-SAT's answer with the stored one, if any, and refute every other answer."""
    deadline = time.monotonic() + time_limit
    horizon = world.steps if world.question.t is None else world.question.t
    things_to_meet = sum(agent.speed for agent in world.agents) + len(world.packages)
    if horizon * len(world.agents) * things_to_meet > MAX_ENCOUNTERS:
        return CrossCheck("unchecked", "the world is too large to model in CP-SAT")
    rules = Encoding(world, horizon)
    claimed: Answer | Ending | None
    read: Callable[[Encoding, list[int]], Answer | Ending]
    if world.question.lost_agent:
        # The simulator gives only the claim under test: the ending that the prompt shows.
        claimed, read = shown_ending(world), _as_ending
        unknowns = [*rules.at[-1], *rules.final_loads()]
    else:
        claimed, read = world.answer, _as_answer
        unknowns = [_unknown(rules, horizon)]

    # Without presolve, ortools 9.15 has called a sound world infeasible. If it does, both the
    # answer and the refutation come from CP-SAT's default settings.
    for parameters in (PARAMETERS, {}):
        first = cpsat.search(rules.model, deadline - time.monotonic(), **parameters)
        if first.result != "infeasible":
            break
    if first.result == "timeout":
        return CrossCheck("unchecked", "CP-SAT ran out of time before it found an answer")
    if first.result == "infeasible":
        return CrossCheck("disagreed", "the rules admit no history of this world")
    values = list(map(first.solver.value, unknowns))
    answer = read(rules, values)
    if claimed not in (None, answer):
        return CrossCheck("disagreed", f"CP-SAT answers {answer!r}, not {claimed!r}")

    rules.model.add_bool_or([~same for same in map(rules.equal, unknowns, values)])
    second = cpsat.search(rules.model, deadline - time.monotonic(), **parameters)
    if second.result == "timeout":
        return CrossCheck("unchecked", "CP-SAT ran out of time before it refuted other answers")
    if second.result == "solved":
        other = read(rules, list(map(second.solver.value, unknowns)))
        return CrossCheck("disagreed", f"the rules admit both {answer!r} and {other!r}")
    return CrossCheck("agreed", refutations=1)


def _unknown(rules: Encoding, t: int) -> IntVar:
    """The variable that the question asks about; `_as_answer` reads its value."""
    question = rules.world.question
    ids = [agent.id for agent in rules.agents]
    named = [ids.index(name) for name in question.agents or (question.agent,) if name]
    match question.kind:
        case "position":
            return rules.at[t][named[0]]
        case "carrier":
            return _of_package(rules, range(len(ids)), otherwise=NOBODY)
        case "item_location":
            start = next(each.at for each in rules.world.packages if each.id == question.package)
            return _of_package(rules, rules.at[t], rules.number(start) if start else NOBODY)
        case "meeting":
            return rules.any_of([rules.adjacent(step, *named) for step in range(1, t + 1)])
        case "meeting_time":
            return _first_meeting(rules, *named)
        case _:
            return _distance(rules, rules.at[t][named[0]], rules.at[t][named[1]])


def _as_ending(rules: Encoding, values: list[int]) -> Ending:
    """`values` are the agents' last cells, then their last loads."""
    ids, packages = [agent.id for agent in rules.agents], rules.world.packages
    cells, loads = values[: len(ids)], values[len(ids) :]
    places: dict[str, str | Cell] = {each.id: each.at for each in packages if each.at}
    for name, load in zip(ids, loads, strict=True):
        if load != NOTHING:
            places[packages[load].id] = name
    at = {name: divmod(cell, rules.pitch) for name, cell in zip(ids, cells, strict=True)}
    return Ending(at, places)


def _as_answer(rules: Encoding, values: list[int]) -> Answer:
    [value] = values
    match rules.world.question.kind:
        case "position" | "item_location":
            return divmod(value, rules.pitch)
        case "carrier":
            return NO_ONE if value == NOBODY else rules.agents[value].id
        case "meeting":
            return YES if value else NO
        case "meeting_time":
            return NEVER if value > rules.world.steps else value
        case _:
            return value


def _of_package(rules: Encoding, by_agent: Sequence[LinearExprT], otherwise: int) -> IntVar:
    """The entry of whichever agent ends up with the package asked about, or `otherwise`."""
    model, world = rules.model, rules.world
    package = [each.id for each in world.packages].index(world.question.package or "")
    holds = [rules.equal(load, package) for load in rules.final_loads()]
    result = model.new_int_var(NOBODY, rules.last_cell, "")
    for entry, holds_it in zip(by_agent, holds, strict=True):
        model.add(result == entry).only_enforce_if(holds_it)
    model.add(result == otherwise).only_enforce_if(~rules.any_of(holds))
    return result


def _first_meeting(rules: Encoding, a: int, b: int) -> IntVar:
    """The first step that ends with the two adjacent, or one past the last step."""
    never = rules.world.steps + 1
    first = rules.model.new_int_var(1, never, "")
    meetings = [never + (t - never) * rules.adjacent(t, a, b) for t in range(1, never)]
    rules.model.add_min_equality(first, [never, *meetings])
    return first


def _distance(rules: Encoding, one: IntVar, other: IntVar) -> IntVar:
    model, edge = rules.model, rules.world.size - 1
    x1, y1, x2, y2, across, up = (model.new_int_var(0, edge, "") for _ in range(6))
    distance = model.new_int_var(0, 2 * edge, "")
    model.add(one == x1 * rules.pitch + y1)
    model.add(other == x2 * rules.pitch + y2)
    model.add_abs_equality(across, x1 - x2)
    model.add_abs_equality(up, y1 - y2)
    model.add(distance == across + up)
    return distance
