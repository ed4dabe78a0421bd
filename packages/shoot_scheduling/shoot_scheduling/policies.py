"""Players that do not search."""

from collections.abc import Callable
from functools import partial

from certigym import Dial, Rng
from shoot_scheduling.answers import reply_for
from shoot_scheduling.model import Claim, Shoot
from shoot_scheduling.options import ShootOptions
from shoot_scheduling.search.conflicts import cluster, most_contended
from shoot_scheduling.search.network import Days, Network, after_earliest, before_latest, earliest

BLIND = ("constant", "random", "in_turn", "order_only")
BLIND_RATE = Dial(
    {-1: 0.33, -0.6: 0.26, -0.4: 0.33, -0.3: 0.22, 0: 0.29, 0.1: 0.07, 0.2: 0.03, 0.5: 0.0}
)
"""The best of those, from calibration/results/shoots.md."""


def blind_rate(difficulty: float, options: ShootOptions) -> float:
    return BLIND_RATE.at(difficulty)


def constant(shoot: Shoot, rng: Rng) -> str:
    return reply_for({scene.id: 1 for scene in shoot.scenes})


def random_days(shoot: Shoot, rng: Rng) -> str:
    return reply_for({scene.id: rng.between(1, shoot.days) for scene in shoot.scenes})


def in_turn(shoot: Shoot, rng: Rng) -> str:
    """D1, D2 and so on down the listing, and round again."""
    return reply_for({scene.id: n % shoot.days + 1 for n, scene in enumerate(shoot.scenes)})


def order_only(shoot: Shoot, rng: Rng) -> str:
    """What must come first takes D1, what must follow takes the last day, and the rest D2."""
    plan = {scene.id: min(2, shoot.days) for scene in shoot.scenes}
    for first, second in shoot.precedence:
        plan[first], plan[second] = 1, shoot.days
    return reply_for(plan)


def first_fit(shoot: Shoot, rng: Rng) -> str:
    """Each scene in listing order takes its earliest open day."""
    return _greedy(shoot, min)


def most_constrained_first(shoot: Shoot, rng: Rng) -> str:
    """The scene with the fewest open days takes its earliest, with no backtracking."""
    return _greedy(shoot, lambda days: min(days, key=lambda scene: days[scene].bit_count()))


def claim_random(shoot: Shoot, rng: Rng) -> str | None:
    return _claim(shoot, rng, lambda network, scenes: scenes)


def claim_most_constrained(shoot: Shoot, rng: Rng) -> str | None:
    """Names the scenes with the fewest open days."""
    return _claim(shoot, rng, _by_open_days)


def claim_cluster(shoot: Shoot, rng: Rng) -> str | None:
    """Names scenes that have few open days and are rivals of each other."""
    return _claim(shoot, rng, cluster)


def claim_contended(shoot: Shoot, rng: Rng) -> str | None:
    """Drops the least contended scene until the cap is met."""
    cap = shoot.conflict_cap or 0
    return _claim(shoot, rng, partial(most_contended, count=cap, steep=True))


def _by_open_days(network: Network, scenes: list[int]) -> list[int]:
    return sorted(scenes, key=lambda scene: network.open_days[scene].bit_count())


def _claim(shoot: Shoot, rng: Rng, rank: Callable[[Network, list[int]], list[int]]) -> str | None:
    """As many scenes as the cap allows, with ties in rank broken at random."""
    if not shoot.conflict_cap:
        return None
    network = Network.of(shoot)
    ranked = rank(network, rng.shuffled(network.open_days))
    return reply_for(Claim(tuple(network.ids[scene] for scene in ranked[: shoot.conflict_cap])))


def _greedy(shoot: Shoot, next_scene: Callable[[dict[int, Days]], int]) -> str:
    network = Network.of(shoot)
    waiting, plan = dict(network.open_days), {}

    def hold(scenes: list[int], days: Days) -> None:
        for scene in waiting.keys() & scenes:
            waiting[scene] &= days

    for scene in network.open_days:
        hold(network.earlier[scene], ~(1 << shoot.days))
        hold(network.later[scene], ~(1 << 1))
    while waiting:
        scene = next_scene(waiting)
        day = plan[network.ids[scene]] = max(1, earliest(waiting.pop(scene)))
        hold(network.rivals[scene], ~(1 << day))
        hold(network.earlier[scene], before_latest(1 << day))
        hold(network.later[scene], after_earliest(1 << day))
    return reply_for(plan)


POLICIES = {
    "constant": constant,
    "random": random_days,
    "in_turn": in_turn,
    "order_only": order_only,
    "first_fit": first_fit,
    "most_constrained_first": most_constrained_first,
    "claim_random": claim_random,
    "claim_most_constrained": claim_most_constrained,
    "claim_cluster": claim_cluster,
    "claim_contended": claim_contended,
}
