"""The standard range: laundry, batches of dishes and odd jobs."""

from dataclasses import replace

from bimanual_chore_scheduling.model import Chore
from bimanual_chore_scheduling.steps import Step, abridged, chain
from certigym.puzzle.seeding import Rng

STATIONS = dict.fromkeys(("washer", "dryer", "table", "sink", "dishwasher", "counter", "vacuum"), 1)
DISHES_SHARE = 0.75
MAX_BATCHES = 4
MIN_ODD_JOBS = 2

LAUNDRY = (
    Step("sort_laundry", "arm", (), 2, 4, essential=False),
    Step("load_washer", "arm", ("washer",), 2, 3),
    Step("run_washer", "machine", ("washer",), 18, 32),
    Step("move_to_dryer", "bimanual", ("washer", "dryer"), 2, 4),
    Step("run_dryer", "machine", ("dryer",), 18, 32),
    Step("fold_laundry", "bimanual", ("table",), 4, 9, essential=False),
    Step("put_away_laundry", "arm", (), 3, 6, essential=False),
)
DISHES = (
    Step("rinse", "arm", ("sink",), 3, 6),
    Step("load", "arm", ("dishwasher",), 2, 3, essential=False),
    Step("wash", "machine", ("dishwasher",), 14, 26),
    Step("unload", "arm", ("dishwasher",), 2, 4),
)
BATCHES = tuple(
    tuple(replace(step, name=f"{step.name}_{batch}") for step in DISHES)
    for batch in ("plates", "glasses", "pans", "bowls", "cutlery", "mugs")
)
TWO_HANDED_JOBS = (
    Step("make_bed", "bimanual", (), 4, 8),
    Step("take_out_rubbish", "bimanual", (), 4, 7),
    Step("shake_rug", "bimanual", (), 4, 6),
    Step("hang_curtains", "bimanual", (), 5, 9),
    Step("unpack_groceries", "bimanual", ("counter",), 4, 8),
    Step("change_tablecloth", "bimanual", ("table",), 4, 6),
)
ONE_HANDED_JOBS = (
    Step("wipe_counter", "arm", ("counter",), 4, 7),
    Step("clean_microwave", "arm", ("counter",), 5, 9),
    Step("wipe_table", "arm", ("table",), 4, 6),
    Step("sort_post", "arm", ("table",), 4, 8),
    Step("polish_shoes", "arm", ("table",), 4, 9),
    Step("scrub_sink", "arm", ("sink",), 4, 8),
    Step("rinse_recycling", "arm", ("sink",), 4, 7),
    Step("refill_vases", "arm", ("sink",), 4, 6),
    Step("vacuum_hall", "arm", ("vacuum",), 4, 9),
    Step("vacuum_bedroom", "arm", ("vacuum",), 5, 9),
    Step("vacuum_sofa", "arm", ("vacuum",), 4, 8),
    Step("water_plants", "arm", (), 4, 8),
    Step("dust_shelves", "arm", (), 4, 9),
    Step("clean_mirror", "arm", (), 4, 6),
    Step("wash_windows", "arm", (), 6, 10),
    Step("tidy_toys", "arm", (), 4, 9),
    Step("feed_cat", "arm", (), 4, 5),
    Step("sweep_porch", "arm", (), 4, 9),
    Step("mop_kitchen", "arm", (), 5, 9),
    Step("scrub_bath", "arm", (), 6, 10),
    Step("shelve_books", "arm", (), 4, 8),
)
UNATTENDED_JOBS = (
    Step("descale_kettle", "machine", ("counter",), 8, 16),
    Step("soak_oven_racks", "machine", ("sink",), 8, 16),
    Step("charge_vacuum", "machine", ("vacuum",), 10, 20),
    Step("air_bedroom", "machine", (), 10, 20),
    Step("defrost_freezer", "machine", (), 15, 30),
)


def draw_chains(rng: Rng, tasks: int) -> list[list[Chore]]:
    plans = _dish_batches(rng, tasks - _least(LAUNDRY) - MIN_ODD_JOBS)
    room = tasks - sum(map(len, plans)) - MIN_ODD_JOBS
    length = min(room, rng.between(len(LAUNDRY) - 1, len(LAUNDRY)))
    plans.append(abridged(rng, LAUNDRY, length))

    plans += [[job] for job in _odd_jobs(rng, room - length + MIN_ODD_JOBS)]
    return [chain(rng, [(step, step.draw_minutes(rng)) for step in plan]) for plan in plans]


def _dish_batches(rng: Rng, room: int) -> list[list[Step]]:
    if rng.random() >= DISHES_SHARE:
        return []
    count = rng.between(2, min(MAX_BATCHES, max(2, room // len(DISHES))))
    length = min(len(DISHES), room // count)
    return [abridged(rng, batch, length) for batch in rng.sample(BATCHES, count)]


def _odd_jobs(rng: Rng, count: int) -> list[Step]:
    """Mostly longer than the first step of a chain, so that starting with the longest is a trap."""
    two_handed = min(rng.between(1, 1 + count // 7), count - MIN_ODD_JOBS)
    unattended = count // 5
    return [
        *rng.sample(TWO_HANDED_JOBS, two_handed),
        *rng.sample(UNATTENDED_JOBS, unattended),
        *rng.sample(ONE_HANDED_JOBS, count - two_handed - unattended),
    ]


def _least(steps: tuple[Step, ...]) -> int:
    return sum(step.essential for step in steps)
