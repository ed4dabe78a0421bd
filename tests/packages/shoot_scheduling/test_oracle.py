import json
from functools import cache
from itertools import permutations, product

from hypothesis import given
from hypothesis import strategies as st

from shoot_scheduling import grade
from tests.packages.shoot_scheduling import oracle
from tests.support import make_tasks

ACTORS = ["Ana", "Bo", "Cy", "Di"]
SETS = ["harbour", "loft", "attic"]
FORM_KINDS = {"missing_scene", "unknown_scene", "no_such_day"}


@cache
def generated():
    tasks = make_tasks("shoot-scheduling", 100, max_difficulty=1.5)
    return [json.loads(task.instance) for task in tasks]


@st.composite
def generated_shoots(draw):
    shoot = dict(generated()[draw(st.integers(0, len(generated()) - 1))])
    plan = shoot.pop("solution")
    return shoot, plan


@st.composite
def crowded_shoots(draw):
    """A small shoot built around a valid plan, with shapes that the generator avoids."""
    rng = draw(st.randoms(use_true_random=True))
    days = draw(st.integers(1, 4))
    slots = rng.sample(list(product(range(1, days + 1), SETS)), draw(st.integers(1, 2 * days)))
    idle = {actor: set(range(1, days + 1)) for actor in ACTORS}
    scenes, plan = [], {}
    for number, (day, place) in enumerate(slots, 1):
        cast = [actor for actor in ACTORS if day in idle[actor] and rng.random() < 0.4]
        for actor in cast:
            idle[actor].remove(day)
        scenes.append({"id": f"S{number}", "set": place, "cast": cast})
        plan[f"S{number}"] = day
    unavailable = {actor: [day for day in idle[actor] if rng.random() < 0.3] for actor in ACTORS}
    order = [[a, b] for a, b in permutations(plan, 2) if plan[a] < plan[b] and rng.random() < 0.2]
    return {"days": days, "scenes": scenes, "unavailable": unavailable, "precedence": order}, plan


shoots = generated_shoots() | crowded_shoots()


@st.composite
def edits(draw, shoot, plan):
    scene, other = draw(st.sampled_from(list(plan))), draw(st.sampled_from(list(plan)))
    return {
        "move": plan | {scene: draw(st.integers(1, shoot["days"]))},
        "swap": plan | {scene: plan[other], other: plan[scene]},
        "too early": plan | {scene: 0},
        "too late": plan | {scene: shoot["days"] + 1},
        "drop": {id: day for id, day in plan.items() if id != scene},
        "invent": plan | {"S0": plan[scene]},
    }


def graded(shoot, plan):
    return grade(json.dumps(shoot), json.dumps({id: f"D{day}" for id, day in plan.items()}))


def assert_agrees(shoot, plan):
    verdict = graded(shoot, plan)
    valid = oracle.is_valid(shoot, plan)
    assert (verdict.solved, verdict.reward) == (valid, float(valid))
    if not plan:
        assert verdict.status == "unreadable"
    elif faults := oracle.form_faults(shoot, plan):
        assert {violation.kind for violation in verdict.violations} & FORM_KINDS == faults
    else:
        blamed = {(each.kind, scene) for each in verdict.violations for scene in each.subjects}
        assert blamed == oracle.conflicts(shoot, plan)


@given(shoots, st.data())
def test_checker_agrees_with_the_oracle(case, data):
    shoot, plan = case
    assert oracle.is_valid(shoot, plan)
    for answer in [plan, *data.draw(edits(shoot, plan)).values()]:
        assert_agrees(shoot, answer)


def test_checker_agrees_with_the_oracle_on_every_plan_of_one_shoot():
    shoot = {
        "days": 3,
        "scenes": [
            {"id": "S1", "set": "harbour", "cast": ["Ana", "Bo"]},
            {"id": "S2", "set": "loft", "cast": ["Cy"]},
            {"id": "S3", "set": "harbour", "cast": ["Di"]},
            {"id": "S4", "set": "attic", "cast": ["Bo"]},
        ],
        "unavailable": {"Ana": [1]},
        "precedence": [["S1", "S2"]],
    }
    ids = [scene["id"] for scene in shoot["scenes"]]
    plans = [dict(zip(ids, days, strict=True)) for days in product(range(5), repeat=len(ids))]
    # S1 and S2 are forced onto D2 and D3; S3 and S4 each avoid D2.
    assert sum(oracle.is_valid(shoot, plan) for plan in plans) == 4
    for plan in plans:
        assert_agrees(shoot, plan)


def disguised(shoot, plan, rng):
    """The same shoot and plan under other names, with every list in another order."""

    def shuffled(items):
        return rng.sample(list(items), len(items))

    numbers = iter(shuffled(range(1000)))

    @cache
    def name(old):
        return f"Name {next(numbers)}"

    scenes = [
        {"id": name(s["id"]), "set": name(s["set"]), "cast": list(map(name, shuffled(s["cast"])))}
        for s in shuffled(shoot["scenes"])
    ]
    days_off = {name(actor): shuffled(off) for actor, off in shuffled(shoot["unavailable"].items())}
    order = [[name(first), name(second)] for first, second in shuffled(shoot["precedence"])]
    return (
        shoot | {"scenes": scenes, "unavailable": days_off, "precedence": order},
        {name(scene): day for scene, day in shuffled(plan.items())},
    )


def summary(verdict):
    return verdict.reward, verdict.status, {violation.kind for violation in verdict.violations}


@given(shoots, st.data(), st.randoms(use_true_random=True))
def test_renaming_and_reordering_never_change_a_verdict(case, data, rng):
    shoot, plan = case
    for answer in [plan, *data.draw(edits(shoot, plan)).values()]:
        assert summary(graded(*disguised(shoot, answer, rng))) == summary(graded(shoot, answer))
