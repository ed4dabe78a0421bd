import json
import re
from collections import Counter
from itertools import combinations, islice
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from certigym import BadInput, Rng, Unsolvable
from certigym.analysis.pictures import encode, new_figure
from certigym.puzzle.validation import validate
from shoot_scheduling import PUZZLE, checker, grade, load_adaptive, load_dataset, play, solve
from shoot_scheduling.answers import reply_for
from tests.packages.shoot_scheduling import oracle
from tests.packages.shoot_scheduling.samples import any_shoots, colouring, shoots
from tests.support import make_tasks

SHOOT = {
    "days": 2,
    "conflict_cap": 3,
    "scenes": [
        {"id": "S1", "set": "pier", "cast": ["Ana"]},
        {"id": "S2", "set": "pier", "cast": ["Bo"]},
        {"id": "S3", "set": "barn", "cast": ["Ana", "Bo"]},
        {"id": "S4", "set": "loft", "cast": ["Cy"]},
    ],
}
NEARLY_NEVER = 1e-9


def claim(scenes):
    return json.dumps({"impossible": list(scenes)})


def twins(count, **options):
    """The kind is a task's last draw, so two shares give the two twins of each shoot."""
    kinds = (shoots(count, impossible=share, **options) for share in (NEARLY_NEVER, 1))
    return list(zip(*kinds, strict=True))


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        (claim(["S1", "S2", "S3"]), "solved"),
        ('{"Impossible": ["s3", " S1", "S2", "S2"]}', "solved"),
        ('{"S1": "D1"} fails, so ' + claim(["S1", "S2", "S3"]), "solved"),
        (claim(["S1", "S2", "S4"]), "wrong"),
        (claim(["S1", "S2", "S3", "S4"]), "wrong"),
        (claim(["S1", "S2", "S9"]), "wrong"),
        (claim([]), "wrong"),
        (claim(["S1", "S2", "S3"]) + ' or {"S1": "D1"}', "wrong"),
        ("impossible", "unreadable"),
        ('{"impossible": true}', "unreadable"),
        ('{"impossible": "S1, S2, S3"}', "unreadable"),
        ('{"impossible": [["S1", "S2", "S3"], ["S4"]]}', "unreadable"),
        ('{"impossible": ["S1", "S2", "S3"], "S1": "D1"}', "unreadable"),
        ('{"plan": {"S1": "D1"}, "impossible": ["S1", "S2", "S3"]}', "unreadable"),
        ('{"impossible": ["S1", "S2", "S3"], "plan": {"S1": "D1"}}', "unreadable"),
        (claim(["S1", "S2", "S3"]) + ' no, {"impossible": ["S1", ', "unreadable"),
    ],
)
def test_claims_are_read_and_judged(reply, status):
    found = grade(json.dumps(SHOOT), reply)
    assert (found.status, found.reward) == (status, float(status == "solved"))


def test_without_a_cap_a_claim_is_no_answer_and_voids_an_earlier_draft():
    shoot = json.dumps(SHOOT | {"conflict_cap": None, "days": 3})
    assert grade(shoot, f"{solve(shoot).reply} {claim(['S1'])}").status == "unreadable"


@given(any_shoots(), st.randoms(use_true_random=True))
def test_claims_agree_with_exhaustive_search(shoot, rng):
    ids, cap = [scene["id"] for scene in shoot["scenes"]], rng.randint(1, 7)
    for size in range(1, len(ids) + 1):
        named = rng.sample(ids, size)
        is_true = size <= cap and not oracle.has_plan(oracle.only(shoot, named))
        assert grade(json.dumps(shoot | {"conflict_cap": cap}), claim(named)).solved == is_true


@given(any_shoots(), st.integers(1, 4))
def test_solve_finds_a_conflict_within_the_cap_if_there_is_one(shoot, cap):
    ids, capped = [s["id"] for s in shoot["scenes"]], json.dumps(shoot | {"conflict_cap": cap})
    subsets = (oracle.only(shoot, named) for named in combinations(ids, min(cap, len(ids))))
    if oracle.has_plan(shoot):
        assert oracle.is_valid(shoot, json.loads(solve(capped).instance)["solution"])
    elif all(map(oracle.has_plan, subsets)):
        with pytest.raises(Unsolvable, match=f"conflict_cap={cap}"):
            solve(capped)
    else:
        conflict = json.loads(solve(capped).instance)["conflict"]
        assert len(conflict) <= cap
        assert not oracle.has_plan(oracle.only(shoot, conflict))


def test_solve_finds_the_conflict_of_a_generated_shoot_again():
    for shoot in shoots(30, impossible=1, max_difficulty=1.1):
        assert grade(shoot, solve(shoot.model_copy(update={"conflict": None})).reply).solved


def test_without_a_cap_solve_raises_and_names_a_conflict():
    with pytest.raises(Unsolvable, match="S1, S2 and S3 cannot be shot"):
        solve(json.dumps(SHOOT | {"conflict_cap": None}))


def test_a_conflict_is_named_within_a_large_shoot():
    large = json.loads(shoots(1, scenes=300, days=60)[0].to_json())
    circle = [*large["precedence"], ["S7", "S250"], ["S250", "S7"]]
    with pytest.raises(Unsolvable, match="S7 and S250 cannot be shot"):
        solve(json.dumps(large | {"precedence": circle}))


def test_interchangeable_days_do_not_exhaust_the_search():
    clique = colouring(list(combinations(range(15), 2)), days=14) | {"conflict_cap": 15}
    assert grade(json.dumps(clique), claim(f"S{n}" for n in range(15))).solved


def test_a_claim_that_exhausts_the_search_is_not_paid(monkeypatch):
    monkeypatch.setattr(checker, "CLAIM_WORK", 1)
    found = grade(json.dumps(SHOOT), claim(["S1", "S2", "S3"]))
    assert (found.reward, "too hard" in found.violations[0].message) == (0, True)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"conflict_cap": 0}, "conflict_cap"),
        ({"conflict_cap": None, "conflict": ["S1"]}, "conflict_cap"),
        ({"conflict": ["S1"], "solution": {"S1": 1}}, "never both"),
        ({"scenes": [{"id": "Impossible", "set": "x"}]}, "scenes.id"),
    ],
)
def test_a_malformed_shoot_is_refused_by_field(changes, cause):
    with pytest.raises(BadInput, match=cause):
        grade(json.dumps(SHOOT | changes), "")


def test_twins_differ_in_one_day_off_and_in_nothing_else():
    def days_off(shoot):
        return {(actor, day) for actor, days in shoot.unavailable.items() for day in days}

    def away_by_day(shoot):
        return sorted(Counter(day for _, day in days_off(shoot)).values())

    def rest_of_prompt(shoot):
        return re.sub(r"Days off:.*?\n\n", "", PUZZLE.prompt(shoot), flags=re.DOTALL)

    for with_plan, impossible in twins(40):
        assert len(days_off(with_plan) - days_off(impossible)) == 1
        assert len(days_off(impossible) - days_off(with_plan)) == 1
        assert away_by_day(with_plan) == away_by_day(impossible)
        assert rest_of_prompt(with_plan) == rest_of_prompt(impossible)
        assert with_plan.conflict_cap == impossible.conflict_cap == len(impossible.conflict)
        for shoot, kind in ((with_plan, "has a plan"), (impossible, "impossible")):
            assert list(shoot.unavailable) == sorted(shoot.unavailable)
            assert all(list(days) == sorted(days) for days in shoot.unavailable.values())
            assert PUZZLE.traits(shoot)["kind"] == kind
            assert grade(shoot, PUZZLE.prompt(shoot)).reward == 0


def test_counting_one_actors_days_reveals_no_conflict():
    for shoot in shoots(100, impossible=1):
        for actor, scenes in Counter(a for scene in shoot.scenes for a in scene.cast).items():
            assert scenes + len(shoot.unavailable.get(actor, ())) <= shoot.days


def test_feedback_does_not_reveal_the_kind():
    for pair in twins(10):
        ids = [scene.id for scene in pair[0].scenes]
        for reply in ("impossible", claim(ids), claim(ids[:1]), claim([]), '{"S1": "D9"}'):
            one, other = (play(shoot, max_attempts=2).step(reply).feedback for shoot in pair)
            assert one == other is not None


def test_wrong_answers_of_each_form_can_be_counted():
    [(with_plan, impossible)] = twins(1)
    kinds = [v.kind for v in grade(impossible, reply_for(with_plan.solution)).violations]
    assert kinds.count("invalid_plan") == 1
    [violation] = grade(with_plan, claim(impossible.conflict)).violations
    assert violation.kind == "false_claim"


def test_the_share_is_as_asked_and_guessing_a_conflict_rarely_pays():
    made = shoots(400, impossible=0.6, min_difficulty=0.75)
    impossible = [shoot for shoot in made if shoot.conflict]
    assert 0.53 < len(impossible) / len(made) < 0.67
    for name in ("claim_random", "claim_most_constrained", "claim_cluster", "claim_contended"):
        policy, rng = PUZZLE.policies[name], Rng(name)
        assert fmean(grade(s, policy(s, rng)).solved for s in impossible) <= 0.1


def test_dropping_the_least_contended_scenes_rarely_leaves_a_conflict():
    made = shoots(100, 0.5, impossible=1)
    policy, rng = PUZZLE.policies["claim_contended"], Rng("")
    assert fmean(grade(s, policy(s, rng)).solved for s in made) <= 0.1
    with_idle_scene = SHOOT | {"scenes": [{"id": "S0", "set": "moor"}, *SHOOT["scenes"]]}
    shoot = PUZZLE.parse(json.dumps(with_idle_scene))
    assert grade(shoot, policy(shoot, rng)).solved


@pytest.mark.parametrize("difficulty", [0.5, 1, 1.25])
def test_cp_sat_confirms_both_kinds(difficulty):
    for pair in twins(2, difficulty=difficulty, split="eval"):
        found = [validate(PUZZLE, shoot.to_json()) for shoot in pair]
        assert [(one.outcome, one.refutations) for one in found] == [("agreed", 0), ("agreed", 1)]


@pytest.mark.parametrize("conflict", [["S1", "S2"], ["S1", "S2", "S3", "S4"], ["S1", "S9"]])
def test_cp_sat_catches_a_wrong_conflict(conflict):
    assert validate(PUZZLE, json.dumps(SHOOT | {"conflict": conflict})).outcome == "disagreed"


def test_the_default_range_narrows_to_what_is_served(tmp_path):
    levels = [task.difficulty for task in make_tasks(PUZZLE.name, 30, impossible=0.1)]
    assert 0.5 <= min(levels) < max(levels) <= 1
    for row in islice(load_adaptive(tmp_path / "levels", impossible=0.1, workers=1), 5):
        assert 0.5 <= row["difficulty"] <= 1.25
        assert "conflict_cap" in row["instance"]


def test_a_mix_takes_impossible_shoots():
    envs = [{"env": PUZZLE.name, "impossible": 1}, {"env": PUZZLE.name}]
    tasks = make_tasks("certigym-mix", 8, envs=envs)
    assert sum("conflict" in json.loads(task.instance) for task in tasks) == 4


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"max_difficulty": 0.3}, "max_difficulty"),
        ({"min_difficulty": 0, "max_difficulty": 1}, "min_difficulty"),
        ({"max_difficulty": 2}, "max_difficulty"),
        ({"scenes": 4}, "scenes"),
        ({"days": 3}, "days"),
        ({"source": "own.jsonl"}, "source"),
    ],
)
def test_what_cannot_be_served_is_refused_by_name(options, named):
    with pytest.raises(BadInput, match=f"impossible.*{named}"):
        load_dataset(1, impossible=0.5, **options)


def test_the_picture_marks_the_conflict():
    def image(shoot):
        with new_figure() as figure:
            PUZZLE.picture(figure, shoot, None, ())
            return encode(figure, "png")

    shoot = PUZZLE.parse(solve(json.dumps(SHOOT)).instance)
    assert image(shoot) != image(shoot.model_copy(update={"conflict": None}))
