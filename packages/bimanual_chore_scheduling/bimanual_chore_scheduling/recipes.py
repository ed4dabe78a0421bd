"""The frontier's chains: a day of batch cooking in one kitchen."""

from bimanual_chore_scheduling.steps import Kind, Step

STATIONS = {"sink": 1, "counter": 2, "stove": 2, "oven": 1, "mixer": 1, "fridge": 1}
MINUTES: dict[Kind, tuple[int, int]] = {"arm": (2, 8), "bimanual": (2, 6), "machine": (5, 40)}
_KINDS: dict[str, Kind] = {"1": "arm", "2": "bimanual", "0": "machine"}

# Each step is name:arms:stations. Those with a * are in every version of the recipe.
_BOOK = {
    "bread": """
        soak_seeds:0:sink warm_milk:0:stove weigh_flour:1:counter *mix_dough:1:mixer
        knead:2:counter chill_dough:0:fridge rinse_tins:1:sink *shape:2:counter prove:0:counter
        melt_butter:1:stove *bake:0:oven turn_out:2:oven+counter cool:0:counter slice:1:counter
        wash_tins:1:sink""",
    "stew": """
        thaw_beef:0:sink trim_beef:2:counter marinate:0:fridge scrub_carrots:1:sink
        *chop_vegetables:1:mixer roast_bones:0:oven *brown_beef:1:stove *simmer:0:stove
        skim:1:stove strain:2:sink+stove braise:0:oven season:1:counter portion:2:counter
        chill:0:fridge scrub_pot:1:sink""",
    "pie": """
        *rub_pastry:1:mixer chill_pastry:0:fridge wash_apples:1:sink peel_apples:2:sink
        stew_apples:0:stove *roll_pastry:2:counter blind_bake:0:oven whisk_egg:1:mixer
        fill:1:counter crimp:2:counter *bake:0:oven cool:0:counter heat_glaze:1:stove
        set_glaze:0:fridge wash_dish:1:sink""",
    "soup": """
        soak_lentils:0:sink *rinse_vegetables:1:sink halve_squash:2:counter roast_squash:0:oven
        fry_onions:1:stove *simmer:0:stove fill_jug:2:stove+mixer *blend:0:mixer sieve:2:sink
        add_cream:1:stove reduce:0:stove toast_croutons:1:oven ladle:1:counter chill:0:fridge
        rinse_jug:1:sink""",
    "jam": """
        wash_berries:1:sink hull_berries:1:counter macerate:0:fridge *crush:1:mixer
        wash_jars:2:sink sterilise_jars:0:oven add_sugar:1:stove *boil:0:stove test_set:1:fridge
        *fill_jars:2:counter seal_in_water:0:stove lift_jars:2:stove+counter cool:0:counter
        label:1:counter soak_pan:0:sink""",
    "cake": """
        soften_butter:0:counter melt_chocolate:1:stove *beat_batter:0:mixer line_tins:2:counter
        *fill_tins:1:oven *bake:0:oven turn_out:2:counter boil_syrup:0:stove rinse_bowl:1:sink
        whip_icing:0:mixer stack_layers:2:counter ice:1:counter set_icing:0:fridge
        decorate:1:fridge wash_tins:1:sink""",
    "lasagne": """
        wash_spinach:1:sink mince_beef:0:mixer brown_beef:1:stove *simmer_sauce:0:stove
        mix_pasta:1:mixer rest_pasta:0:fridge roll_pasta:2:counter boil_pasta:0:stove
        drain_pasta:2:sink *layer:1:counter grate_cheese:1:mixer *bake:0:oven
        lift_out:2:oven+counter portion:1:counter soak_dish:0:sink""",
    "curry": """
        toast_spices:1:oven *grind_paste:0:mixer joint_chicken:2:counter marinate:0:fridge
        char_chicken:0:oven *fry_paste:1:stove *simmer:0:stove rinse_rice:1:sink soak_rice:0:sink
        steam_rice:0:stove drain_rice:2:sink chop_herbs:1:mixer garnish:1:counter
        box_up:2:fridge scrub_pan:1:sink""",
    "gelato": """
        wash_peaches:1:sink stone_peaches:2:counter roast_peaches:0:oven puree:1:mixer
        separate_eggs:2:sink *cook_custard:1:stove infuse:0:stove strain:2:sink
        cool_in_water:0:sink *churn:0:mixer toast_nuts:1:oven fold_in_nuts:1:counter
        *freeze:0:fridge scoop:1:counter soak_paddle:0:sink""",
    "roast": """
        thaw_chicken:0:sink boil_brine:0:stove brine:0:fridge blitz_stuffing:1:mixer
        stuff:1:counter *truss:2:counter scrub_potatoes:1:sink parboil:0:stove
        drain_potatoes:2:sink *cook:0:oven baste:1:oven rest:0:counter *stir_gravy:1:stove
        carve:2:counter scrub_tray:1:sink""",
}


def _step(dish: str, entry: str) -> Step:
    name, arms, stations = entry.removeprefix("*").split(":")
    kind = _KINDS[arms]
    return Step(f"{dish}_{name}", kind, tuple(stations.split("+")), *MINUTES[kind], entry[0] == "*")


RECIPES = [[_step(dish, entry) for entry in text.split()] for dish, text in _BOOK.items()]
