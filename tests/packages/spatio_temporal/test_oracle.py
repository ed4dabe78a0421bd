import json

from hypothesis import given
from hypothesis import strategies as st

from spatio_temporal import grade, solve
from tests.packages.spatio_temporal import oracle
from tests.support import make_tasks


def boxed(answer):
    return f"\\boxed{{{tuple(answer) if isinstance(answer, list) else answer}}}"


def rewards(world, answers):
    instance = solve(json.dumps(world)).instance
    return [grade(instance, boxed(answer)).reward for answer in answers]


def assert_agrees(world):
    wrong = oracle.near_misses(world)
    assert rewards(world, [oracle.answer(world), *wrong]) == [1] + [0] * len(wrong), world


@given(oracle.six_questions)
def test_checker_agrees_with_the_oracle(worlds):
    for world in worlds:
        assert_agrees(world)


def test_generated_answers_agree_with_the_oracle():
    for task in make_tasks("spatio-temporal", 120, max_difficulty=2):
        world = json.loads(task.instance)
        assert world["answer"] == oracle.answer(world), task.id
        assert_agrees(world)


def renamed(value, names):
    if isinstance(value, dict):
        return {key: renamed(each, names) for key, each in value.items()}
    if isinstance(value, list):
        return [renamed(each, names) for each in value]
    return names.get(value, value)


@given(oracle.six_questions, st.randoms(use_true_random=True))
def test_renaming_and_reordering_never_change_a_verdict(worlds, rng):
    # Alphabetical order is part of the rules, so the agents' new names keep it.
    people = ["ada", "Ben", "cy", "Dee", "eve", "Flo", "gus", "Hal", "ida", "Jo"]
    people = sorted(rng.sample(people, len(oracle.AGENT_IDS)), key=str.lower)
    names = dict(zip(oracle.AGENT_IDS, people, strict=True))
    names |= {f"package_{n}": f"crate_{new}" for n, new in enumerate(rng.sample(range(99), 10))}
    for world in worlds:
        answers = [oracle.answer(world), *oracle.near_misses(world)]
        other = renamed(world, names)
        for field in ("agents", "packages", "obstacles"):
            rng.shuffle(other[field])
        rng.shuffle(other["question"].get("agents", []))
        assert rewards(other, renamed(answers, names)) == rewards(world, answers)
