"""A compiled clause-learning search over integer variables, clauses and guarded gaps.

It knows nothing of chores: `orderings` writes them in its terms.

Variable x has two *sides*: 2x is x, and 2x + 1 is -x. So every fact is a lower bound on a side, and
`low[side]` is all that is known. A *term* (side, bound) says that the side is at least the bound. A
*switch* is a variable that is 0 or 1, and either of its sides can serve as a condition. A *gap*
(source, target, size, condition) says that target >= source + size if the condition holds.

The search sets switches only. Once all are set, the lower bounds are a solution. It uses no clock
and no library, so its answers are the same everywhere. This is one file because numba refreshes a
cached function only when its own file changes.
"""

from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from certigym.puzzle.compiled import inner, outer

Numbers = NDArray[np.int64]
State = Any
"""One record of `STATE`. A record is passed as a bare pointer, unlike a tuple of arrays."""

MAX_VARIABLES = 1 << 14
MAX_GAPS = 1 << 15
MAX_EVENTS = 1 << 18
"""Each event narrows a variable, so their widths must sum to less."""
MAX_CLAUSES = 1 << 17
MAX_TERMS = 1 << 20
MAX_SIDES = 2 * MAX_VARIABLES

NONE = -1
DECISION = MAX_CLAUSES
"""A reason is this, a clause's number, or the complement (~) of an arc's."""
CONSISTENT = MAX_CLAUSES + 1

RESTART_CONFLICTS = 128
TIDY_CONFLICTS = 1000
SHORT_CLAUSE = 4
"""Learned clauses up to this size are kept even when they lie unused."""
ACTIVITY_GROWTH = 1.05
MAX_ACTIVITY = 1e100


def _record(*names: str) -> np.dtype[Any]:
    return np.dtype([(name, np.int32) for name in names], align=True)


TERM = _record("side", "bound")
GAP = _record("source", "target", "size", "condition")
EVENT = _record("side", "old", "new", "previous", "reason", "level", "blamed", "needed")
CLAUSE = _record("first", "size", "used")
WATCH = _record("next", "trigger", "other_side", "other_bound")
_COUNTS = (
    *("variables", "first_switch", "floor", "solutions", "gap_count", "clause_count"),
    *("given_clauses", "term_count", "event_count", "propagated", "level", "heap_size"),
    *("conflicts", "next_restart", "next_tidy", "cause_count", "blamed_count"),
)
STATE = np.dtype(
    [
        *[(name, np.int64) for name in _COUNTS],
        ("bump", np.float64),
        ("low", np.int32, MAX_SIDES),
        ("latest_event", np.int32, MAX_SIDES),
        ("events", EVENT, MAX_EVENTS),
        ("best", np.int32, MAX_VARIABLES),
        ("gaps", GAP, MAX_GAPS),
        # An arc is a gap or its mirror image, listed under a side whose rise may set it off.
        ("arcs", GAP, 4 * MAX_GAPS),
        ("first_arc", np.int32, MAX_SIDES + 2),
        ("clauses", CLAUSE, MAX_CLAUSES),
        ("terms", TERM, MAX_TERMS),
        # Watch 2c + i looks after term i of clause c, in a list for the side that can refute it.
        ("watches", WATCH, 2 * MAX_CLAUSES),
        ("first_watch", np.int32, MAX_SIDES),
        ("activity", np.float64, MAX_VARIABLES),
        ("heap", np.int32, MAX_VARIABLES),
        ("heap_place", np.int32, MAX_VARIABLES),
        ("causes", TERM, MAX_SIDES),
        ("blamed", np.int32, MAX_EVENTS),
        ("last_blamed", np.int32, MAX_SIDES),
    ],
    align=True,
)
_STATES, _NUMBERS = numba.from_dtype(STATE)[::1], numba.int64[::1]


# Facts


@inner
def _when_true(condition: int) -> int:
    """The bound at which a switch's side holds: x >= 1, or -x >= 0."""
    return 1 - (condition & 1)


@inner
def _is_refuted(s: State, side: int, bound: int) -> bool:
    return bool(s.low[side ^ 1] + bound > 0)


@inner
def _raise(s: State, side: int, bound: int, reason: int) -> None:
    event = s.events[s.event_count]
    event.side, event.old, event.new = side, s.low[side], bound
    event.previous, event.reason, event.level = s.latest_event[side], reason, s.level
    event.blamed = False
    s.low[side], s.latest_event[side] = bound, s.event_count
    s.event_count += 1


@inner
def _backtrack(s: State, level: int) -> None:
    while s.event_count and s.events[s.event_count - 1].level > level:
        s.event_count -= 1
        event = s.events[s.event_count]
        s.low[event.side], s.latest_event[event.side] = event.old, event.previous
        if event.side >> 1 >= s.first_switch:
            _offer(s, event.side >> 1)
    s.level, s.propagated = level, min(s.propagated, s.event_count)


# Propagation


@inner
def _propagate(s: State) -> int:
    """The clause or arc that is broken, as a reason; or `CONSISTENT`."""
    while s.propagated < s.event_count:
        event = s.events[s.propagated]
        s.propagated += 1
        broken = _follow_watches(s, event.side, event.old, event.new)
        if broken == CONSISTENT and event.new == s.low[event.side]:
            broken = _follow_arcs(s, event.side)
        if broken != CONSISTENT:
            return broken
    return CONSISTENT


@inner
def _follow_arcs(s: State, side: int) -> int:
    for number in range(s.first_arc[side], s.first_arc[side + 1]):
        arc = s.arcs[number]
        reach = s.low[arc.source] + arc.size
        if reach <= s.low[arc.target]:
            continue
        holds = _when_true(arc.condition)
        if s.low[arc.condition] >= holds:
            if _is_refuted(s, arc.target, reach):
                return ~number
            _raise(s, arc.target, reach, ~number)
        elif _is_refuted(s, arc.target, reach) and not _is_refuted(s, arc.condition, holds):
            _raise(s, arc.condition ^ 1, 1 - holds, ~number)
    return CONSISTENT


@inner
def _follow_watches(s: State, side: int, old: int, new: int) -> int:
    before, number = NONE, s.first_watch[side]
    while number != NONE:
        watch = s.watches[number]
        following = watch.next
        if old < watch.trigger <= new and s.low[watch.other_side] < watch.other_bound:
            other = s.terms[s.clauses[number >> 1].first + 1 - (number & 1)]
            if s.low[other.side] >= other.bound:
                watch.other_side, watch.other_bound = other.side, other.bound
            elif _move_watch(s, number):
                if before == NONE:
                    s.first_watch[side] = following
                else:
                    s.watches[before].next = following
                number = following
                continue
            elif _is_refuted(s, other.side, other.bound):
                return int(number >> 1)
            else:
                _raise(s, other.side, other.bound, number >> 1)
        before, number = number, following
    return CONSISTENT


@inner
def _move_watch(s: State, number: int) -> bool:
    """To a term of its clause that may still hold, if there is one."""
    clause = s.clauses[number >> 1]
    for place in range(clause.first + 2, clause.first + clause.size):
        if not _is_refuted(s, s.terms[place].side, s.terms[place].bound):
            _swap_terms(s, clause.first + (number & 1), place)
            _watch(s, number)
            return True
    return False


@inner
def _watch(s: State, number: int) -> None:
    first, watch = s.clauses[number >> 1].first, s.watches[number]
    term, other = s.terms[first + (number & 1)], s.terms[first + 1 - (number & 1)]
    watch.next, watch.trigger = s.first_watch[term.side ^ 1], 1 - term.bound
    watch.other_side, watch.other_bound = other.side, other.bound
    s.first_watch[term.side ^ 1] = number


@inner
def _swap_terms(s: State, place: int, other_place: int) -> None:
    one, other = s.terms[place], s.terms[other_place]
    one.side, other.side = other.side, one.side
    one.bound, other.bound = other.bound, one.bound


@inner
def _add_term(s: State, side: int, bound: int) -> None:
    term = s.terms[s.term_count]
    term.side, term.bound = side, bound
    s.term_count += 1


@inner
def _add_clause(s: State, first: int) -> int:
    """Make a clause of the two or more terms from `first` on, and return its number."""
    number: int = s.clause_count
    clause = s.clauses[number]
    clause.first, clause.size, clause.used = first, s.term_count - first, False
    s.clause_count += 1
    _watch(s, 2 * number)
    _watch(s, 2 * number + 1)
    return number


# Learning from a conflict


@inner
def _add_cause(s: State, side: int, bound: int) -> None:
    cause = s.causes[s.cause_count]
    cause.side, cause.bound = side, bound
    s.cause_count += 1


@inner
def _find_causes(s: State, reason: int, side: int, bound: int, moment: int) -> None:
    """The weakest terms from before event `moment` from which `reason` gives (side, bound).

    With `NONE` for a side, those that break it.
    """
    s.cause_count = 0
    if reason >= 0:
        clause = s.clauses[reason]
        clause.used = True
        for place in range(clause.first, clause.first + clause.size):
            if s.terms[place].side != side:
                _add_cause(s, s.terms[place].side ^ 1, 1 - s.terms[place].bound)
        return
    arc = s.arcs[~reason]
    if side != arc.condition ^ 1:
        _add_cause(s, arc.condition, _when_true(arc.condition))
    if side != arc.target:
        limit, number = s.low[arc.target ^ 1], s.latest_event[arc.target ^ 1]
        while number >= moment:
            limit, number = s.events[number].old, s.events[number].previous
        _add_cause(s, arc.target ^ 1, limit)
        bound = 1 - limit
    _add_cause(s, arc.source, bound - arc.size)


@inner
def _origin(s: State, side: int, bound: int) -> int:
    """The event that made a term hold; `NONE` if it holds whatever is decided."""
    number: int = s.latest_event[side]
    while number != NONE and s.events[number].old >= bound:
        number = s.events[number].previous
    return number if number != NONE and s.events[number].level else NONE


@inner
def _blame_causes(s: State) -> int:
    """Mark the events behind the causes; return how many are new and of the current level."""
    recent = 0
    for index in range(s.cause_count):
        cause = s.causes[index]
        number = _origin(s, cause.side, cause.bound)
        if number == NONE:
            continue
        event = s.events[number]
        if event.blamed:
            event.needed = max(event.needed, cause.bound)
            continue
        event.blamed, event.needed = True, cause.bound
        _bump(s, cause.side >> 1)
        if event.level == s.level:
            recent += 1
        else:
            s.blamed[s.blamed_count] = number
            s.blamed_count += 1
            s.last_blamed[cause.side] = max(s.last_blamed[cause.side], number)
    return recent


@inner
def _is_implied(s: State, number: int) -> bool:
    """Whether a blamed event follows from earlier ones, so that the clause can do without it."""
    event = s.events[number]
    if event.reason == DECISION:
        return False
    _find_causes(s, event.reason, event.side, event.needed, number)
    for index in range(s.cause_count):
        cause = s.causes[index]
        other = s.last_blamed[cause.side]
        is_covered = NONE < other < number and s.events[other].needed >= cause.bound
        if not is_covered and _origin(s, cause.side, cause.bound) != NONE:
            return False
    return True


@inner
def _find_culprit(s: State, broken: int) -> int:
    """The last event of this level that gives the conflict with the blamed ones of other levels."""
    s.blamed_count = 0
    number: int = s.event_count
    _find_causes(s, broken, NONE, 0, number)
    open_events = _blame_causes(s)
    while True:
        number -= 1
        event = s.events[number]
        if event.blamed:
            if open_events == 1:
                return number
            _find_causes(s, event.reason, event.side, event.needed, number)
            open_events += _blame_causes(s) - 1


@inner
def _learn(s: State, broken: int) -> None:
    """Add a clause that rules the conflict out, and go back to where it first applies."""
    culprit = s.events[_find_culprit(s, broken)]
    side, bound = culprit.side ^ 1, 1 - culprit.needed
    first, level = s.term_count, 0
    _add_term(s, side, bound)
    for index in range(s.blamed_count):
        number = s.blamed[index]
        event = s.events[number]
        is_strongest = s.last_blamed[event.side] == number and event.side != culprit.side
        if is_strongest and not _is_implied(s, number):
            _add_term(s, event.side ^ 1, 1 - event.needed)
            if event.level > level:
                level = event.level
                _swap_terms(s, first + 1, s.term_count - 1)
    for index in range(s.blamed_count):
        event = s.events[s.blamed[index]]
        event.blamed, s.last_blamed[event.side] = False, NONE
    _backtrack(s, level)
    if level:
        _raise(s, side, bound, _add_clause(s, first))
    else:
        s.term_count = first
        _raise(s, side, bound, DECISION)


# Choosing a switch: a heap by activity, which is how often and how lately it was blamed


@inner
def _bump(s: State, variable: int) -> None:
    s.activity[variable] += s.bump
    if s.heap_place[variable] != NONE:
        _sift_up(s, variable, s.heap_place[variable])


@inner
def _age_activities(s: State) -> None:
    s.bump *= ACTIVITY_GROWTH
    if s.bump > MAX_ACTIVITY:
        for variable in range(s.variables):
            s.activity[variable] /= s.bump
        s.bump = 1.0


@inner
def _offer(s: State, variable: int) -> None:
    if s.heap_place[variable] == NONE:
        s.heap_size += 1
        _sift_up(s, variable, s.heap_size - 1)


@inner
def _sift_up(s: State, variable: int, place: int) -> None:
    while place and s.activity[s.heap[(place - 1) >> 1]] < s.activity[variable]:
        parent = s.heap[(place - 1) >> 1]
        s.heap[place], s.heap_place[parent] = parent, place
        place = (place - 1) >> 1
    s.heap[place], s.heap_place[variable] = variable, place


@inner
def _pop(s: State) -> int:
    top: int = s.heap[0]
    s.heap_size -= 1
    place, child = 0, 1
    while child < s.heap_size:
        if child + 1 < s.heap_size and s.activity[s.heap[child + 1]] > s.activity[s.heap[child]]:
            child += 1
        s.heap[place], s.heap_place[s.heap[child]] = s.heap[child], place
        place, child = child, 2 * child + 1
    _sift_up(s, s.heap[s.heap_size], place)
    s.heap_place[top] = NONE
    return top


@inner
def _decide(s: State) -> bool:
    """Set a switch as the best solution has it, or else to 1. False if all are set."""
    while s.heap_size:
        variable = _pop(s)
        if s.low[2 * variable] + s.low[2 * variable + 1] < 0:
            s.level += 1
            _raise(s, 2 * variable + 1 - s.best[variable], s.best[variable], DECISION)
            return True
    return False


# Housekeeping, with nothing decided


@inner
def _list_arc(s: State, side: int, source: int, target: int, gap: Any) -> None:
    arc = s.arcs[s.first_arc[side + 1]]
    arc.source, arc.target, arc.size, arc.condition = source, target, gap.size, gap.condition
    s.first_arc[side + 1] += 1


@inner
def _is_live(s: State, gap: Any) -> bool:
    always_kept = s.low[gap.target] + s.low[gap.source ^ 1] >= gap.size
    return not always_kept and not _is_refuted(s, gap.condition, _when_true(gap.condition))


@inner
def _index_gaps(s: State) -> None:
    """A counting sort of the arcs that can still matter."""
    for side in range(2 * s.variables + 2):
        s.first_arc[side] = 0
    for number in range(s.gap_count):
        gap = s.gaps[number]
        if _is_live(s, gap):
            s.first_arc[gap.source + 2] += 1
            s.first_arc[(gap.target ^ 1) + 2] += 1
            s.first_arc[gap.condition + 2] += 2
    for side in range(2 * s.variables):
        s.first_arc[side + 2] += s.first_arc[side + 1]
    for number in range(s.gap_count):
        gap = s.gaps[number]
        if _is_live(s, gap):
            _list_arc(s, gap.source, gap.source, gap.target, gap)
            _list_arc(s, gap.condition, gap.source, gap.target, gap)
            _list_arc(s, gap.target ^ 1, gap.target ^ 1, gap.source ^ 1, gap)
            _list_arc(s, gap.condition, gap.target ^ 1, gap.source ^ 1, gap)


@inner
def _tidy(s: State) -> None:
    """Drop what is settled, and the learned clauses that lay unused. Propagation comes first."""
    count, given = s.clause_count, s.given_clauses
    s.clause_count = s.term_count = s.given_clauses = 0
    for side in range(2 * s.variables):
        s.first_watch[side] = NONE
    for number in range(count):
        clause = s.clauses[number]
        if number < given:
            _copy_unless_settled(s, clause.first, clause.size)
            s.given_clauses = s.clause_count
        elif (clause.used or clause.size <= SHORT_CLAUSE) and not _is_fuller(s, 0.75):
            _copy_unless_settled(s, clause.first, clause.size)
    _index_gaps(s)


@inner
def _copy_unless_settled(s: State, old_first: int, size: int) -> None:
    first = s.term_count
    for place in range(old_first, old_first + size):
        side, bound = s.terms[place].side, s.terms[place].bound
        if s.low[side] >= bound:
            s.term_count = first
            return
        if not _is_refuted(s, side, bound):
            _add_term(s, side, bound)
    _add_clause(s, first)


@inner
def _is_fuller(s: State, share: float) -> bool:
    return bool(s.term_count > share * MAX_TERMS or s.clause_count > share * MAX_CLAUSES)


# The search


@inner
def _load_variables(s: State, ranges: Numbers) -> None:
    s.event_count = s.propagated = s.level = s.heap_size = 0
    for side in range(2 * s.variables):
        s.low[side] = -(side & 1)
        s.latest_event[side] = s.first_watch[side] = s.last_blamed[side] = NONE
    for variable in range(s.variables):
        s.activity[variable], s.heap_place[variable], s.best[variable] = 0.0, NONE, 1
        if variable >= s.first_switch:
            _offer(s, variable)
    for side in range(len(ranges)):
        # As events, so that propagation starts from them.
        _raise(s, side, -ranges[side] if side & 1 else ranges[side], DECISION)


@outer(_STATES, _NUMBERS, numba.int64, _NUMBERS, _NUMBERS, numba.int64)
def load(
    states: NDArray[Any],
    ranges: Numbers,
    switches: int,
    gaps: Numbers,
    clauses: Numbers,
    floor: int,
) -> None:
    """Fill an empty `STATE`. Variable 0 is to be made least, but no less than `floor`.

    `ranges` has the least and most of each variable before the switches, and `gaps` four numbers
    for each. `clauses` has two or more switch sides for each, then `NONE`.
    """
    s = states[0]
    s.first_switch = len(ranges) // 2
    s.variables, s.floor, s.bump = s.first_switch + switches, floor, 1.0
    s.solutions = s.conflicts = s.clause_count = s.term_count = s.next_restart = s.next_tidy = 0
    _load_variables(s, ranges)
    s.gap_count = len(gaps) // 4
    for number in range(s.gap_count):
        gap, at = s.gaps[number], 4 * number
        gap.source, gap.target = gaps[at], gaps[at + 1]
        gap.size, gap.condition = gaps[at + 2], gaps[at + 3]
    _index_gaps(s)
    first = 0
    for side in clauses:
        if side == NONE:
            _add_clause(s, first)
            first = s.term_count
        else:
            _add_term(s, side, _when_true(side))
    s.given_clauses = s.clause_count


@outer(_STATES, numba.int64)
def search(states: NDArray[Any], max_conflicts: int) -> bool:
    """Go on until `conflicts` reaches the limit (False), or until no solution beats `best`."""
    s = states[0]
    while s.conflicts < max_conflicts:
        broken = _propagate(s)
        if broken != CONSISTENT:
            if s.level == 0:
                return True
            _learn(s, broken)
            _age_activities(s)
            s.conflicts += 1
            if s.conflicts >= s.next_restart or _is_fuller(s, 0.9):
                s.next_restart = s.conflicts + RESTART_CONFLICTS
                _backtrack(s, 0)
        elif s.level == 0 and (s.conflicts >= s.next_tidy or _is_fuller(s, 0.9)):
            s.next_tidy = s.conflicts + TIDY_CONFLICTS
            _tidy(s)
        elif not _decide(s):
            s.solutions += 1
            for variable in range(s.variables):
                s.best[variable] = s.low[2 * variable]
            _backtrack(s, 0)
            if s.best[0] <= max(s.floor, s.low[0]):
                return True
            _raise(s, 1, 1 - s.best[0], DECISION)
    return False
