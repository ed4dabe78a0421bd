import json
import pickle

import pytest

from certigym import BadInput
from certigym.tasks import dispatch
from certigym.trainers import compute_score, trl_reward
from tests.support import make_tasks

EOS = 2
WRONG_INSTANCE = json.dumps(
    {
        "env": "bimanual-chore-scheduling",
        "tasks": [{"id": "wipe", "minutes": {"left": 2}}],
        "optimum": 3,
    }
)
TOO_GOOD = '{"schedule": [["wipe", "left", 0]]}'


@pytest.fixture(scope="module")
def batch():
    instances = [task.instance for task in make_tasks("certigym-mix", 4)]
    return instances, [dispatch.solve(instance).reply for instance in instances]


def test_trl_takes_strings_message_lists_and_unknown_keywords(batch):
    instances, replies = batch
    reward = pickle.loads(pickle.dumps(trl_reward(eos_token_ids=EOS)))
    messages = [[{"role": "assistant", "content": reply}] for reply in replies]
    parts = [[{"role": "assistant", "content": [{"type": "text", "text": r}]}] for r in replies]
    for completions in (replies, messages, parts):
        got = reward(prompts=[""] * 4, completions=completions, instance=instances, novel=None)
        assert got == [1.0] * 4
    assert reward.__name__ == "certigym"


@pytest.mark.parametrize("setting", [{"eos_token_ids": [EOS]}, {"max_completion_length": 3}])
def test_trl_does_not_pay_a_cut_off_completion(batch, setting):
    instances, replies = batch
    ids = [[5, EOS], [5, 5, 5], [5, 5, 5], [EOS]]
    got = trl_reward(**setting)(completions=replies, instance=instances, completion_ids=ids)
    assert got == [1.0, 0.0, 0.0, 1.0]


def test_trl_must_be_able_to_see_a_cut_off_and_knows_its_options():
    with pytest.raises(BadInput, match="eos_token_ids"):
        trl_reward()
    with pytest.raises(BadInput, match="rewrad"):
        trl_reward(eos_token_ids=EOS, rewrad="binary")


def test_with_thinking_a_reply_needs_the_end_of_its_reasoning(batch):
    instance, reply = batch[0][0], batch[1][0]
    parsed = [{"role": "assistant", "reasoning_content": "so", "content": reply}]
    completions = [reply, f"so</think>{reply}", parsed]
    reward = trl_reward(eos_token_ids=EOS, thinking=True)
    assert reward(completions=completions, instance=[instance] * 3) == [0.0, 1.0, 1.0]
    scores = [compute_score("", text, instance, {}, thinking=True) for text in completions[:2]]
    assert [score["score"] for score in scores] == [0.0, 1.0]


def test_verl_gets_the_same_keys_for_every_environment(batch):
    results = [
        compute_score("", reply, instance, {}, reward_router_address=None, correctness_decay=4)
        for instance, reply in [*zip(*batch, strict=True), (batch[0][0], "")]
    ]
    assert [result["score"] for result in results] == [1, 1, 1, 1, 0]
    assert len({tuple(result) for result in results}) == 1


def test_an_instance_that_proves_wrong_is_logged_and_unpaid(caplog):
    reward = trl_reward(eos_token_ids=EOS)
    assert reward(completions=[TOO_GOOD], instance=[WRONG_INSTANCE]) == [None]
    result = compute_score("", TOO_GOOD, WRONG_INSTANCE, {})
    assert (result["score"], result["instance_error"]) == (0, 1)
    assert caplog.text.count("left unpaid") == 2
