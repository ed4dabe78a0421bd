"""Players that do not search."""

from certigym.puzzle.seeding import Rng
from shoot_scheduling.model import Plan, Scene, Shoot
from shoot_scheduling.prompt import reply_for


def constant(shoot: Shoot, rng: Rng) -> str:
    return reply_for({scene.id: 1 for scene in shoot.scenes})


def random_days(shoot: Shoot, rng: Rng) -> str:
    return reply_for({scene.id: rng.between(1, shoot.days) for scene in shoot.scenes})


def first_fit(shoot: Shoot, rng: Rng) -> str:
    """Each scene in listing order takes its earliest open day."""
    board = Board(shoot)
    for scene in shoot.scenes:
        board.place(scene)
    return reply_for(board.plan)


def most_constrained_first(shoot: Shoot, rng: Rng) -> str:
    """The scene with the fewest open days takes its earliest, with no backtracking."""
    board = Board(shoot)
    while waiting := [scene for scene in shoot.scenes if scene.id not in board.plan]:
        board.place(min(waiting, key=lambda scene: len(board.open_days[scene.id])))
    return reply_for(board.plan)


class Board:
    """A partial plan and the days still open to each scene."""

    def __init__(self, shoot: Shoot) -> None:
        self.shoot = shoot
        self.plan: Plan = {}
        self.open_days = {
            scene.id: set(range(1, shoot.days + 1)).difference(
                *(shoot.unavailable.get(actor, ()) for actor in scene.cast)
            )
            for scene in shoot.scenes
        }
        for first, second in shoot.precedence:
            self.open_days[first].discard(shoot.days)
            self.open_days[second].discard(1)

    def place(self, scene: Scene) -> None:
        day = self.plan[scene.id] = min(self.open_days[scene.id], default=1)
        cast = set(scene.cast)
        for other in self.shoot.scenes:
            if other.set == scene.set or not cast.isdisjoint(other.cast):
                self.open_days[other.id].discard(day)
        for first, second in self.shoot.precedence:
            if first == scene.id:
                self.open_days[second].difference_update(range(1, day + 1))
            if second == scene.id:
                self.open_days[first].difference_update(range(day, self.shoot.days + 1))


POLICIES = {
    "constant": constant,
    "random": random_days,
    "first_fit": first_fit,
    "most_constrained_first": most_constrained_first,
}
