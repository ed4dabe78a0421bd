"""Draw a valid plan first, then derive a shoot that it satisfies, so that no solver runs."""

from collections.abc import Sequence
from itertools import combinations, islice, permutations
from typing import NamedTuple

from certigym import Draw, FrozenDict, GenerationFailed, Rng
from shoot_scheduling.generation import names, splits
from shoot_scheduling.generation.shape import Shape
from shoot_scheduling.model import MAX_SCENES, Scene, Shoot

SCENE_IDS = [f"S{number}" for number in range(1, MAX_SCENES + 1)]
MAX_LAYOUTS = 500
MAX_LAST_PAIRS = 100
MAX_DAYS_OFF_DRAWS = 10

Pair = tuple[int, int]
"""Two scenes by number, the earlier first."""


class Layout(NamedTuple):
    """A shoot and its plan, without precedences. The first three have an item for each scene."""

    days: Sequence[int]
    sets: Sequence[str]
    casts: Sequence[tuple[str, ...]]
    days_off: dict[str, tuple[int, ...]]


def plant(draw: Draw, shape: Shape) -> Shoot:
    """A shoot of the split that is being drawn."""
    actors = draw.rng.sample(names.pool(names.ACTORS, shape.actors), shape.actors)
    sets = draw.rng.sample(names.pool(names.SETS, shape.sets), shape.sets)
    if splits.splits_by_name(shape.scenes, shape.days):
        settle = _settle_by_name
    elif splits.splits_by_days(shape.scenes, shape.days):
        settle = _settle_by_days_off
    else:
        settle = _settle_by_order
    for _ in range(MAX_LAYOUTS):
        if shoot := settle(draw, shape, _layout(draw.rng, shape, actors, sets)):
            return shoot
    raise GenerationFailed(f"these options leave no task for the {draw.split} split")


def _layout(rng: Rng, shape: Shape, actors: list[str], sets: list[str]) -> Layout:
    days: list[int] = []
    places: list[str] = []
    calls: list[str] = []
    days_off: dict[str, tuple[int, ...]] = {}
    for day, load in enumerate(_day_loads(rng, shape), 1):
        called, working = rng.shuffled(actors), load * shape.cast
        days += [day] * load
        places += rng.shuffled(sets)[:load]
        calls += called[:working]
        for idle in called[working:]:
            if rng.random() < shape.days_off_share:
                days_off[idle] = (*days_off.get(idle, ()), day)
    casts = zip(*[iter(calls)] * shape.cast, strict=True)
    # Ids are given after the shuffle, so neither they nor the order say anything of the day.
    plan, by_set, by_cast = zip(*rng.shuffled(zip(days, places, casts, strict=True)), strict=True)
    return Layout(plan, by_set, by_cast, {a: days_off[a] for a in sorted(days_off) if a in calls})


def _day_loads(rng: Rng, shape: Shape) -> list[int]:
    even, extra = divmod(shape.scenes, shape.days)
    loads = rng.shuffled([even + 1] * extra + [even] * (shape.days - extra))
    lightest = max(1, even - 2)
    for _ in range(shape.load_moves):
        giver, taker = divmod(rng.below(shape.days**2), shape.days)
        if loads[giver] > lightest and loads[taker] < shape.busiest_day:
            loads[giver] -= 1
            loads[taker] += 1
    return loads


def _settle_by_order(draw: Draw, shape: Shape, layout: Layout) -> Shoot | None:
    """Try one last precedence after another, until the shoot falls in the split."""
    days = layout.days
    counts = splits.Counts(shape.days, layout.sets, layout.casts, layout.days_off)
    order = _random_order(draw.rng, days, shape.precedences - 1)
    so_far = sum([counts[first] * counts[second] for first, second in order])
    pairs = combinations(draw.rng.shuffled(range(shape.scenes)), 2)
    for one, other in islice(pairs, MAX_LAST_PAIRS):
        last = (one, other) if days[one] < days[other] else (other, one)
        is_new = days[one] != days[other] and last not in order
        if is_new and draw.owns(counts.key(so_far + counts[one] * counts[other])):
            return _shoot(shape, layout, [*order, last])
    return None


def _settle_by_days_off(draw: Draw, shape: Shape, layout: Layout) -> Shoot | None:
    """Try each precedence with one set of days off after another, until one falls in the split."""
    days, random, share = layout.days, draw.rng.random, shape.days_off_share
    pairs = [(a, b) for a, b in permutations(range(shape.scenes), 2) if days[a] < days[b]]
    pairs = draw.rng.shuffled(pairs)
    roles: dict[str, list[int]] = {}
    for scene, cast in enumerate(layout.casts):
        for actor in cast:
            roles.setdefault(actor, []).append(scene)
    idle = [
        (actor, day)
        for actor in sorted(roles)
        for working in [[days[scene] for scene in roles[actor]]]
        for day in range(1, shape.days + 1)
        if day not in working
    ]
    for _ in range(MAX_DAYS_OFF_DRAWS):
        away, closing = [one for one in idle if random() < share], [0] * shape.scenes
        for actor, day in away:
            for scene in roles[actor]:
                closing[scene] |= 1 << day
        closed = tuple(closing)
        for pair in pairs:
            if draw.owns(splits.days_key(shape.days, closed, pair)):
                days_off: dict[str, tuple[int, ...]] = {}
                for actor, day in away:
                    days_off[actor] = (*days_off.get(actor, ()), day)
                return _shoot(shape, layout._replace(days_off=days_off), [pair])
    return None


def _settle_by_name(draw: Draw, shape: Shape, layout: Layout) -> Shoot | None:
    """Rename the first scene's set until the shoot falls in the split."""
    old = layout.sets[0]
    for _ in names.SETS:
        new = draw.rng.choice(names.SETS)
        is_free = new == old or new not in layout.sets
        if is_free and draw.owns(splits.name_key(new, layout.casts[0])):
            sets = [new if name == old else name for name in layout.sets]
            order = _random_order(draw.rng, layout.days, shape.precedences)
            return _shoot(shape, layout._replace(sets=sets), order)
    return None


def _random_order(rng: Rng, days: Sequence[int], wanted: int) -> list[Pair]:
    """Distinct precedences that the plan keeps."""
    order: list[Pair] = []
    while len(order) < wanted:
        first, second = pair = divmod(rng.below(len(days) ** 2), len(days))
        if days[first] < days[second] and pair not in order:
            order.append(pair)
    return order


def _shoot(shape: Shape, layout: Layout, order: list[Pair]) -> Shoot:
    return Shoot.unchecked(
        days=shape.days,
        scenes=tuple(map(Scene, SCENE_IDS, layout.sets, layout.casts)),
        unavailable=FrozenDict(layout.days_off),
        precedence=tuple([(SCENE_IDS[first], SCENE_IDS[second]) for first, second in order]),
        solution=FrozenDict(zip(SCENE_IDS, layout.days, strict=False)),
    )
