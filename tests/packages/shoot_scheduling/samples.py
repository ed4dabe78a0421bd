"""Shoots to test on."""

from hypothesis import strategies as st

from shoot_scheduling import PUZZLE
from tests.support import make_tasks

ACTORS = ["Ana", "Bo", "Cy", "Di", "Ed", "Flo", "Gus"]
SETS = ["harbour", "loft", "attic", "pier", "barn", "mill"]


def shoots(count, difficulty=None, **options):
    if difficulty is not None:
        options |= {"min_difficulty": difficulty, "max_difficulty": difficulty}
    return [PUZZLE.parse(task.instance) for task in make_tasks(PUZZLE.name, count, **options)]


@st.composite
def any_shoots(draw):
    """Small and unplanted, as plain JSON: many have no plan, and some have a circle of order."""
    rng = draw(st.randoms(use_true_random=True))
    days, ids = rng.randint(1, 4), [f"S{n}" for n in range(1, rng.randint(2, 8))]
    off_share = rng.choice([0, 0, 0.1, 0.2])
    return {
        "days": days,
        "scenes": [
            {"id": id, "set": rng.choice(SETS), "cast": rng.sample(ACTORS, rng.randint(0, 2))}
            for id in ids
        ],
        "unavailable": {
            actor: [day for day in range(1, days + 1) if rng.random() < off_share]
            for actor in ACTORS
        },
        "precedence": [rng.choices(ids, k=2) for _ in range(rng.choice([0, 0, 1, 2, 3]))],
    }


def colouring(edges, days):
    """A graph as a shoot: each edge is an actor."""
    return {
        "days": days,
        "scenes": [
            {"id": f"S{v}", "set": f"set{v}", "cast": [f"a{e}" for e in edges if v in e]}
            for v in sorted({vertex for edge in edges for vertex in edge})
        ],
    }
