"""Draw a valid plan first, then derive a shoot that it satisfies, so nothing is discarded."""

from certigym.puzzle.seeding import Draw, Rng
from shoot_scheduling import names
from shoot_scheduling.model import MAX_SCENES, Plan, Scene, Shoot
from shoot_scheduling.options import ShootOptions
from shoot_scheduling.shape import Shape, shape_for

SCENE_IDS = [f"S{number}" for number in range(1, MAX_SCENES + 1)]


def generate(draw: Draw, options: ShootOptions) -> Shoot:
    rng = draw.rng
    shape = shape_for(draw.difficulty, options.scenes, options.days, options.sets)
    actors = rng.sample(names.pool(names.ACTORS, shape.actors), shape.actors)
    sets = rng.sample(names.pool(names.SETS, shape.sets), shape.sets)

    slots: list[tuple[int, str, tuple[str, ...]]] = []
    days_off: dict[str, list[int]] = {}
    for day, load in enumerate(_day_loads(rng, shape), 1):
        called = rng.shuffled(actors)
        casts = zip(*[iter(called)] * shape.cast, strict=False)
        slots += zip([day] * load, rng.shuffled(sets), casts, strict=False)
        for idle in called[load * shape.cast :]:
            if rng.random() < shape.days_off_share:
                days_off.setdefault(idle, []).append(day)

    # Ids are given after the shuffle, so neither they nor the order say anything of the day.
    days, scene_sets, scene_casts = zip(*rng.shuffled(slots), strict=True)
    plan = dict(zip(SCENE_IDS, days, strict=False))
    working = set().union(*scene_casts)
    return Shoot.model_construct(
        days=shape.days,
        scenes=list(map(Scene, SCENE_IDS, scene_sets, scene_casts)),
        unavailable={actor: days_off[actor] for actor in sorted(days_off) if actor in working},
        precedence=_precedences(rng, plan, shape.precedences),
        solution=plan,
    )


def _day_loads(rng: Rng, shape: Shape) -> list[int]:
    even, extra = divmod(shape.scenes, shape.days)
    loads = rng.shuffled([even + 1] * extra + [even] * (shape.days - extra))
    lightest = max(1, even - 2)
    for _ in range(shape.load_moves):
        giver, taker = rng.below(shape.days), rng.below(shape.days)
        if loads[giver] > lightest and loads[taker] < shape.busiest_day:
            loads[giver] -= 1
            loads[taker] += 1
    return loads


def _precedences(rng: Rng, plan: Plan, wanted: int) -> list[tuple[str, str]]:
    ids = list(plan)
    pairs: dict[tuple[str, str], None] = {}
    for _ in range(4 * wanted):
        one, other = rng.choice(ids), rng.choice(ids)
        if plan[one] != plan[other]:
            pairs[(one, other) if plan[one] < plan[other] else (other, one)] = None
            if len(pairs) == wanted:
                break
    return list(pairs)
