import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from bimanual_chore_scheduling import crosscheck
from bimanual_chore_scheduling.crosscheck import cross_check
from bimanual_chore_scheduling.model import NAME, Chores
from bimanual_chore_scheduling.solvers import intervals, milp, sat
from certigym.errors import BadInput, Unproved
from certigym.puzzle.validation import validate
from certigym.tasks import registry
from tests.packages.bimanual_chore_scheduling import oracle
from tests.support import make_tasks

TIME_LIMIT = 120
PROVERS = {"SAT": (sat, "decide"), "CP-SAT": (intervals, "decide"), "MILP": (milp, "decide")}


def chores_of(tasks, **fields):
    return Chores.model_validate_json(json.dumps({"tasks": tasks, **fields}))


def laundry(wash=20, **fields):
    tasks = [
        {"id": "load", "minutes": {"left": 3, "right": 4}, "stations": {"washer": 1}},
        {"id": "wash", "minutes": {"none": wash}, "stations": {"washer": 1}, "after": ["load"]},
    ]
    return chores_of(tasks, stations={"washer": 1}, **fields)


@pytest.fixture(scope="module", params=[0.5, 2])
def generated(request):
    band = {"min_difficulty": request.param, "max_difficulty": request.param}
    return [Chores.model_validate_json(task.instance) for task in make_tasks(NAME, 3, **band)]


@pytest.fixture
def always_milp(monkeypatch):
    monkeypatch.setattr(crosscheck, "MILP_ONE_IN", 1)


def test_generated_optima_are_agreed(generated):
    for chores in generated:
        found = validate(registry.puzzle(NAME), chores.to_json())
        assert (found.outcome, found.refutations) == ("agreed", 2)


@pytest.mark.parametrize(("error", "words"), [(1, "before the stored"), (-1, "no schedule ends")])
def test_a_planted_optimum_disagrees(generated, error, words):
    for chores in generated:
        found = cross_check(
            chores.model_copy(update={"optimum": chores.optimum + error}), TIME_LIMIT
        )
        assert found.outcome == "disagreed"
        assert words in found.detail


@pytest.mark.parametrize("error", [-1, 0, 1])
def test_large_chores_get_two_opinions_without_cp_sat(generated, monkeypatch, error):
    monkeypatch.setattr(crosscheck, "CP_SAT_TASKS", 0)
    monkeypatch.setattr(crosscheck, "MILP_TASKS", 0)
    chores = generated[0].model_copy(update={"optimum": generated[0].optimum + error})
    found = cross_check(chores, TIME_LIMIT)
    if error:
        assert found.outcome == "disagreed"
    else:
        assert (found.outcome, found.detail, found.refutations) == (
            "agreed",
            "by SAT, the solver",
            2,
        )


def test_no_time_is_unchecked(generated):
    assert cross_check(generated[0], 1e-9).outcome == "unchecked"


def test_an_optimum_is_needed():
    with pytest.raises(BadInput, match="no optimum"):
        cross_check(laundry(), TIME_LIMIT)


@pytest.mark.usefixtures("always_milp")
def test_three_opinions_agree_in_silence(capfd):
    found = cross_check(laundry(optimum=23), TIME_LIMIT)
    assert (found.outcome, found.detail, found.refutations) == ("agreed", "by SAT, CP-SAT, MILP", 2)
    assert capfd.readouterr() == ("", "")


def test_the_milp_sees_a_fixed_sample_of_small_tasks():
    def sample():
        found = [cross_check(laundry(wash, optimum=wash + 3), TIME_LIMIT) for wash in range(1, 41)]
        return ["MILP" in each.detail for each in found]

    first = sample()
    assert 0 < sum(first) < 15
    assert sample() == first


@pytest.mark.usefixtures("always_milp")
@pytest.mark.parametrize("name", PROVERS)
@pytest.mark.parametrize(
    ("schedule", "words"),
    [
        (None, "no schedule ends"),
        ({"load": ("left", 0), "wash": ("none", 2)}, "calls wrong"),
        ({"load": ("right", 0), "wash": ("none", 4)}, "calls suboptimal"),
        ({"load": ("left", 0)}, "leaves out wash"),
        ({"load": ("left", 0), "wash": ("none", 3)}, "does not refute 22"),
    ],
)
def test_one_faulty_prover_is_a_disagreement(monkeypatch, name, schedule, words):
    monkeypatch.setattr(*PROVERS[name], lambda *_: schedule)
    found = cross_check(laundry(optimum=23), TIME_LIMIT)
    assert found.outcome == "disagreed"
    assert found.detail.startswith(name)
    assert words in found.detail


@pytest.mark.usefixtures("always_milp")
@pytest.mark.parametrize("name", PROVERS)
def test_one_refutation_that_times_out_is_unchecked(monkeypatch, name):
    decide = getattr(*PROVERS[name])

    def stalls_below_the_optimum(chores, makespan, time_limit):
        if makespan < chores.optimum:
            raise Unproved("out of time")
        return decide(chores, makespan, time_limit)

    monkeypatch.setattr(*PROVERS[name], stalls_below_the_optimum)
    found = cross_check(laundry(optimum=23), TIME_LIMIT)
    assert (found.outcome, found.refutations) == ("unchecked", 2 if name == "MILP" else 1)


def test_chores_too_long_to_encode_are_unchecked_unless_cp_sat_objects():
    tasks = [{"id": f"cure {n}", "minutes": {"both": 100_000}} for n in range(8)]
    found = cross_check(chores_of(tasks, optimum=800_000), TIME_LIMIT)
    assert found.outcome == "unchecked"
    assert "too long" in found.detail
    assert cross_check(chores_of(tasks, optimum=800_001), TIME_LIMIT).outcome == "disagreed"
    with pytest.raises(Unproved, match="too many minutes"):
        milp.decide(chores_of(tasks), 800_000, TIME_LIMIT)


def test_sat_stops_a_hopeless_search_in_a_thread():
    # No two pots fit at once, which workload does not show: 31 pigeons in 30 holes.
    tasks = [{"id": f"pot {n}", "minutes": {"none": 1}, "stations": {"hob": 2}} for n in range(31)]
    chores = chores_of(tasks, stations={"hob": 3})
    with ThreadPoolExecutor(1) as pool, pytest.raises(Unproved, match="out of time"):
        pool.submit(sat.decide, chores, 30, 0.5).result()


def test_sat_and_the_milp_reach_a_generated_optimum():
    (task,) = make_tasks(NAME, 1, max_difficulty=0)
    chores, instance = Chores.model_validate_json(task.instance), json.loads(task.instance)
    for found in (
        sat.decide(chores, chores.optimum, TIME_LIMIT),
        milp.decide(chores, chores.optimum, TIME_LIMIT),
    ):
        rows = [[name, *placed] for name, placed in found.items()]
        assert oracle.replay(instance, rows) == chores.optimum


def test_sat_finds_the_same_optimum_over_many_slices(generated, monkeypatch):
    monkeypatch.setattr(sat, "PROPAGATIONS_PER_SLICE", 0)
    chores = generated[0]
    assert chores.makespan(sat.decide(chores, chores.optimum, TIME_LIMIT)) == chores.optimum
    assert sat.decide(chores, chores.optimum - 1, TIME_LIMIT) is None
