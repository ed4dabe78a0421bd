"""One shoot for a draw."""

from certigym import Draw
from shoot_scheduling.generation.planting import plant
from shoot_scheduling.generation.shape import shape_for
from shoot_scheduling.generation.twins import twins_of
from shoot_scheduling.model import Shoot
from shoot_scheduling.options import ShootOptions

MAX_SHOOTS_WITHOUT_TWINS = 2000


def generate(draw: Draw, options: ShootOptions) -> Shoot:
    shape = shape_for(draw.difficulty, options.scenes, options.days, options.sets)
    if not options.impossible:
        return plant(draw, shape)
    tries = draw.tries(MAX_SHOOTS_WITHOUT_TWINS, "a shoot with an impossible twin")
    twins = next(filter(None, (twins_of(plant(draw, shape), draw) for _ in tries)))
    # Drawn last, so that nothing else about the task can depend on its kind.
    return twins.impossible if draw.rng.random() < options.impossible else twins.with_plan
