"""A household's chains and odd jobs."""

from bimanual_chore_scheduling.generation.steps import arm, bimanual, chain, machine

STATIONS = dict.fromkeys(
    ("washer", "dryer", "table", "sink", "dishwasher", "counter", "stove", "vacuum"), 1
)
CYCLE = (12, 30)
WAIT = (6, 24)
BRIEF = (2, 4)

LAUNDRY = chain(
    arm("sort_laundry", minutes=BRIEF),
    [bimanual("strip_bed", minutes=BRIEF)],
    arm("load_washer", "washer", minutes=BRIEF, essential=True),
    machine("run_washer", "washer", minutes=CYCLE, essential=True),
    bimanual("move_to_dryer", "washer", "dryer", minutes=BRIEF, essential=True),
    machine("run_dryer", "dryer", minutes=CYCLE, essential=True),
    [arm("clear_table", "table")],
    bimanual("fold_laundry", "table"),
    arm("put_away_laundry", needs="fold_laundry"),
)
DISH_BATCHES = tuple(
    chain(
        arm("rinse", "sink", minutes=(3, 6), essential=True),
        arm("load", "dishwasher", minutes=(2, 3)),
        machine("wash", "dishwasher", minutes=(8, 26), essential=True),
        arm("unload", "dishwasher", minutes=BRIEF, essential=True),
        pattern=f"{{}}_{batch}",
    )
    for batch in ("plates", "glasses", "pans", "bowls", "cutlery", "mugs")
)
SHORT_CHAINS = (
    chain(
        arm("fill_kettle", "sink"),
        machine("boil_kettle", "stove", minutes=WAIT, essential=True),
        [arm("set_out_cups", "table")],
        arm("pour_tea", "table", essential=True),
        machine("steep_tea", "table", minutes=WAIT),
    ),
    chain(
        machine("fill_bucket", "sink", minutes=WAIT, essential=True),
        [bimanual("stack_chairs", "table")],
        arm("mop_floor", essential=True),
        machine("dry_floor", minutes=WAIT),
        arm("empty_bucket", "sink"),
    ),
    chain(
        machine("charge_vacuum", "vacuum", minutes=WAIT),
        [arm("pick_up_toys")],
        arm("vacuum_rug", "vacuum", essential=True),
        bimanual("empty_vacuum", "vacuum", essential=True),
        machine("soak_filter", "sink", minutes=WAIT),
    ),
    chain(
        machine("boil_eggs", "stove", minutes=WAIT, essential=True),
        machine("cool_eggs", "sink", minutes=WAIT),
        [arm("butter_bread", "counter")],
        bimanual("make_sandwiches", "counter", essential=True),
        arm("pack_lunch", "table"),
    ),
    chain(
        machine("soak_roots", "sink", minutes=WAIT, essential=True),
        [arm("mix_compost", "table")],
        bimanual("repot_fern", "table", essential=True),
        arm("water_fern", "sink"),
        machine("drain_fern", "counter", minutes=WAIT, needs="water_fern"),
    ),
    chain(
        arm("dampen_shirts", "sink"),
        [machine("heat_iron", "counter", minutes=WAIT)],
        bimanual("iron_shirts", "table", essential=True),
        machine("air_shirts", minutes=WAIT),
        arm("hang_shirts", essential=True),
    ),
    chain(
        arm("spray_hob", "stove", essential=True),
        machine("soak_hob", "stove", minutes=WAIT),
        [arm("wet_sponge", "sink")],
        arm("scrub_hob", "stove", essential=True),
        bimanual("refit_grates", "stove"),
    ),
    chain(
        arm("rinse_rice", "sink"),
        machine("cook_rice", "stove", minutes=WAIT, essential=True),
        [arm("chop_salad", "counter"), machine("marinate_salad", "counter", minutes=WAIT)],
        bimanual("serve_dinner", "table", essential=True),
    ),
    chain(
        arm("brush_boots", "sink"),
        machine("dry_boots", "dryer", minutes=WAIT, essential=True),
        [machine("melt_wax", "stove", minutes=WAIT)],
        arm("wax_boots", "table", essential=True),
        bimanual("lace_boots"),
    ),
    chain(
        machine("soak_jumper", "sink", minutes=WAIT, essential=True),
        bimanual("wring_jumper", "sink", essential=True),
        [arm("spread_towel", "table")],
        machine("dry_jumper", "table", minutes=WAIT),
        arm("fold_jumper", needs="dry_jumper"),
    ),
    chain(
        bimanual("empty_fridge", "counter", essential=True),
        machine("defrost_fridge", minutes=WAIT),
        [machine("soak_shelves", "sink", minutes=WAIT), arm("dry_shelves", needs="soak_shelves")],
        arm("refill_fridge", "counter", essential=True),
    ),
    chain(
        bimanual("glue_stool", "table", essential=True),
        machine("set_glue", minutes=WAIT),
        [arm("stir_paint", "counter")],
        arm("paint_stool", "table", essential=True),
        arm("rinse_brush", "sink"),
    ),
)
ODD_JOBS = (
    bimanual("make_bed", minutes=(4, 8)),
    bimanual("take_out_rubbish", minutes=(4, 7)),
    bimanual("hang_curtains", minutes=(5, 9)),
    bimanual("unpack_groceries", "counter", minutes=(4, 8)),
    arm("wipe_counter", "counter", minutes=(4, 7)),
    arm("clean_microwave", "counter", minutes=(5, 9)),
    arm("sort_post", "table", minutes=(4, 8)),
    arm("polish_shoes", "table", minutes=(4, 9)),
    arm("scrub_sink", "sink", minutes=(4, 8)),
    arm("refill_vases", "sink", minutes=(4, 6)),
    arm("vacuum_hall", "vacuum", minutes=(4, 9)),
    arm("vacuum_sofa", "vacuum", minutes=(4, 8)),
    arm("water_plants", minutes=(4, 8)),
    arm("dust_shelves", minutes=(4, 9)),
    arm("clean_mirror", minutes=(4, 6)),
    arm("wash_windows", minutes=(6, 10)),
    arm("feed_cat", minutes=(4, 5)),
    arm("sweep_porch", minutes=(4, 9)),
    arm("scrub_bath", minutes=(6, 10)),
    machine("descale_kettle", "counter", minutes=(8, 16)),
    machine("soak_oven_racks", "sink", minutes=(8, 16)),
    machine("air_bedroom", minutes=(10, 20)),
)
