"""`solve`, and the bound and the greedy schedule that it leans on."""

import json

import pytest

from bimanual_chore_scheduling import PUZZLE, Chores, checker, solve
from bimanual_chore_scheduling.generation import generator
from bimanual_chore_scheduling.model import MAX_MINUTES, MAX_TASKS, Chore
from bimanual_chore_scheduling.solvers import bounds, exact, greedy, intervals, orderings, sat
from certigym.errors import GenerationFailed, Unproved, Unsolvable
from certigym.puzzle.seeding import Rng
from tests.support import make_tasks


def optimum(chores, **limits):
    return json.loads(solve(chores, **limits).instance)["optimum"]


def random_chores(rng):
    stations = {"sink": 1, "table": 3}
    tasks = []
    for number in range(rng.between(1, 9)):
        labels = rng.choice([("left", "right"), ("left",), ("right",), ("both",), ("none",)])
        held = rng.sample(stations, rng.between(0, 2))
        tasks.append(
            Chore(
                f"t{number}",
                {label: rng.between(1, 7) for label in labels},
                {station: rng.between(1, stations[station]) for station in held},
                tuple(task.id for task in tasks if rng.random() < 0.2),
            )
        )
    return Chores(stations=stations, tasks=rng.shuffled(tasks))


def test_no_schedule_beats_the_bound_and_greedy_keeps_every_rule():
    rng = Rng("bounds")
    for _ in range(150):
        chores = random_chores(rng)
        paths = bounds.paths(chores)
        assert intervals.decide(chores, bounds.closed_form(chores, paths) - 1, 60) is None
        for urgency in (paths.fastest, paths.ahead()):
            assert not list(checker.violations(chores, greedy.list_schedule(chores, urgency)))


@pytest.mark.parametrize(
    ("tasks", "bound"),
    [
        ([Chore("a", {"left": 4, "right": 2}), Chore("b", {"none": 5}, after=("a",))], 7),
        ([Chore("a", {"both": 4}), *(Chore(n, {"left": 3, "right": 9}) for n in "bcd")], 9),
        ([Chore(name, {"left": 3}) for name in "abc"], 9),
        (
            [
                Chore("head", {"none": 2}),
                *(Chore(name, {"none": 3}, {"table": 1}, ("head",)) for name in "abc"),
                Chore("tail", {"none": 1}, after=tuple("abc")),
            ],
            8,
        ),
    ],
    ids=["critical path", "both arms", "one arm", "station with head and tail"],
)
def test_each_term_of_the_bound(tasks, bound):
    chores = Chores(stations={"table": 2}, tasks=tasks)
    assert bounds.closed_form(chores, bounds.paths(chores)) == bound


@pytest.mark.parametrize("stored", [None, 1, 6, 8])
def test_a_stored_optimum_is_never_trusted(stored):
    tasks = [Chore("a", {"both": 3}), Chore("b", {"left": 4, "right": 5})]
    assert optimum(Chores(tasks=tasks, optimum=stored)) == 7


def test_the_start_cap_binds_the_optimum():
    tasks = [
        Chore("load", {"left": 4}),
        Chore("wash", {"none": 10}, after=("load",)),
        Chore("wipe", {"left": 1, "right": 20}),
        Chore("dust", {"left": 1}),
    ]
    assert [optimum(Chores(tasks=tasks, start_cap=cap)) for cap in (None, 5, 4)] == [14, 14, 20]
    with pytest.raises(Unsolvable, match="start_cap=3"):
        solve(Chores(tasks=tasks, start_cap=3))


def test_many_tasks_between_two_busy_arms_are_proved():
    # Whichever arm is faster for it, a task takes an even time, and the halves are odd.
    tasks = [Chore(f"t{i}", {"left": 2, "right": 2 + 2 * (i % 2)}) for i in range(41)]
    assert optimum(Chores(tasks=tasks)) == 42


def test_the_longest_chain_allowed_is_solved():
    tasks = [
        Chore(f"t{i}", {"both": MAX_MINUTES}, after=(f"t{i - 1}",) * (i > 0))
        for i in range(MAX_TASKS)
    ]
    assert optimum(Chores(tasks=tasks[::-1])) == MAX_TASKS * MAX_MINUTES


def test_an_unproved_optimum_is_never_stored(monkeypatch):
    (task,) = make_tasks(PUZZLE.name, 1, tasks=30)
    with pytest.raises(Unproved):
        solve(task.instance, time_limit=1e-9)
    monkeypatch.setattr(generator, "PROOF_CEILING", 0.0)
    with pytest.raises(GenerationFailed, match=task.id.rpartition("-")[0]):
        make_tasks(PUZZLE.name, 1, tasks=30)


def test_the_kernel_and_sat_agree_on_chores_of_every_form():
    rng = Rng("kernel")
    for _ in range(150):
        chores = random_chores(rng)
        proof = exact.minimise(chores, 60)
        assert not list(checker.violations(chores, proof.schedule))
        assert sat.decide(chores, proof.optimum - 1, 60) is None


def test_a_proof_of_many_slices_agrees_with_sat():
    # The kernel cannot add up a load, so it has to try many orders of these jobs.
    rng = Rng("bench")
    tasks = []
    for n in range(8):
        tasks += [
            Chore(f"a{n}", {"none": rng.between(5, 9)}, {"saw": 1}),
            Chore(f"b{n}", {"none": rng.between(5, 9)}, {"bench": 1}, (f"a{n}",)),
        ]
    chores = Chores(stations={"saw": 1, "bench": 1}, tasks=tasks)
    model = orderings.Orderings(chores, bounds.paths(chores), chores.latest_start(), {})
    with pytest.raises(Unproved, match="limit"):
        model.shortest(0, orderings.CONFLICTS_PER_SLICE, 60)
    found = model.shortest(0, 10**6, 60)
    assert not list(checker.violations(chores, found))
    assert sat.decide(chores, chores.makespan(found) - 1, 60) is None


@pytest.mark.parametrize(
    "tasks",
    [
        [Chore(f"t{n}", {"both": MAX_MINUTES - n}) for n in range(5)],
        [Chore(f"t{n}", {"none": 1}, {"shelf": 1}) for n in range(30)],
    ],
    ids=["long", "crowded"],
)
def test_chores_too_large_for_the_kernel_go_to_cp_sat(tasks):
    chores = Chores(stations={"shelf": 15}, tasks=tasks)
    solver = exact.Solver(chores)
    with pytest.raises(Unproved, match="too large"):
        orderings.Orderings(chores, solver.paths, solver.bound, {}).shortest(0, 10**6, 60)
    assert chores.makespan(exact.decide(chores, solver.bound, 60)) == solver.bound


def test_identical_tasks_are_not_tried_in_every_order():
    trays = [Chore(f"tray {n}", {"none": 10}, {"oven": 1}) for n in range(21)]
    assert optimum(Chores(stations={"oven": 2}, tasks=trays), time_limit=30) == 110
