"""What a trace is paid, by default and under `task.rewards`."""

import asyncio

import pytest

import certigym_mix
from certigym.errors import BadInput
from certigym.puzzle.seeding import Rng
from certigym.tasks import dispatch, registry
from tests.shared.trainers.verifiers.scripted import RIGHT, WRONG, env_from, in_order, rollout
from tests.support import first_prompt, make_tasks, play, player, prompt_of, solutions_by_prompt

[SHOOT_PART] = dispatch.grade(make_tasks("shoot-scheduling", 1)[0].instance, RIGHT).parts
CHORES = "bimanual-chore-scheduling"


def reweighed(**weights):
    return {"task": {"rewards": {part: {"weight": weight} for part, weight in weights.items()}}}


async def half(trace):
    return 0.5


def test_parts_and_metrics_appear_on_the_trace_by_name(environment, puzzle):
    tasks = make_tasks(puzzle.name, 2)
    solutions = solutions_by_prompt(tasks)
    respond = player(lambda request: solutions[first_prompt(request)])
    traces = play(environment.load_environment(2), respond)
    for task, trace in zip(tasks, traces, strict=True):
        assert (trace.ok, trace.reward, trace.metrics["solved"]) == (True, 1.0, 1.0)
        assert trace.rewards.keys() == puzzle.grade(task.instance, "").parts.keys()
        assert all(trace.metrics[f"violations_{kind}"] == 0 for kind in puzzle.violation_kinds)
        assert trace.task.key == task.id
    assert all("tools" not in request for request in respond.requests)


def test_violations_are_counted_by_kind():
    trace = rollout(in_order('{"S1": "D99"}'))
    assert (trace.reward, trace.metrics["wrong"], trace.info["status"]) == (0, 1, "wrong")
    assert trace.metrics["violations_no_such_day"] == trace.info["violations"]["no_such_day"] == 1


@pytest.mark.parametrize("reward", ["shaped", "additive", "binary"])
def test_a_trace_earns_what_its_episode_does(reward):
    """Lazy players' replies earn partial rewards, and a second attempt is discounted."""
    options = {"reward": reward, "max_attempts": 2}
    tasks = make_tasks("certigym-mix", 4, **options)
    lazy = {}
    for task in tasks:
        puzzle = registry.puzzle(task.env)
        lazy[prompt_of(task)] = puzzle.policies[puzzle.greedy](puzzle.parse(task.instance), Rng(""))
    respond = player(lambda r: lazy[first_prompt(r)] if len(r["messages"]) > 1 else "hmm")
    traces = play(certigym_mix.load_environment(4, **options), respond)
    for task, trace in zip(tasks, traces, strict=True):
        episode = dispatch.play(task.instance, **task.scoring)
        if not episode.step("hmm").done:
            episode.step(lazy[prompt_of(task)])
        assert trace.reward == pytest.approx(episode.reward)
        assert trace.metrics[f"{task.env}/reward"] == trace.reward


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (reweighed(**{SHOOT_PART: 3}), 3),
        (reweighed(binary=2), 1 + 2),
        ({"reward": "binary", **reweighed(**{SHOOT_PART: 0.5})}, 0.5 + 1),
        ({"reward": "binary", **reweighed(binary=0)}, 0),
        ({"task": {"rewards": {SHOOT_PART: {"priority": 1}}}}, 1),
    ],
)
def test_a_reweighed_part_keeps_the_repair_discount(options, expected):
    trace = rollout(in_order(WRONG, RIGHT), {"max_attempts": 2, **options})
    assert trace.reward == pytest.approx(0.9 * expected)
    assert trace.rewards[SHOOT_PART].score == 1


def test_in_a_mix_a_weight_applies_to_the_tasks_that_have_the_part():
    tasks = make_tasks("certigym-mix", 4)
    solutions = solutions_by_prompt(tasks)
    env = certigym_mix.load_environment(4, **reweighed(makespan=10))
    traces = play(env, player(lambda request: solutions[first_prompt(request)]))
    for task, trace in zip(tasks, traces, strict=True):
        episode = dispatch.play(task.instance)
        weights = dict(episode.puzzle.rubric.weights(episode.instance, episode.reward_options))
        if task.env == CHORES:
            weights["makespan"] = 10
        assert {part: reward.weight for part, reward in trace.rewards.items()} == weights
    assert CHORES in {task.env for task in tasks}


def test_a_plugged_reward_is_added_as_it_is():
    plugged = {"task": {"rewards": {"extra": {"fn": f"{__file__}:half", "weight": 2}}}}
    assert rollout(in_order(RIGHT), plugged).reward == 2


def test_a_misspelt_part_is_refused_before_any_rollout():
    with pytest.raises(BadInput, match=rf"task.rewards.makespan: no such part.*{SHOOT_PART}"):
        env_from(reweighed(makespan=1))


def test_scoring_a_trace_again_changes_nothing():
    trace = rollout(in_order(WRONG, "no idea", RIGHT), {"max_attempts": 4})
    [task] = env_from({"max_attempts": 4}).taskset
    before = trace.to_record()
    asyncio.run(task.score(trace))
    assert trace.to_record() == before
