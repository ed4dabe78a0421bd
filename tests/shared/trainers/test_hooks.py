import json
import pickle
import subprocess
import sys

import pytest

import sudoku
from certigym import BadInput
from certigym.tasks import dispatch
from certigym.tasks.export import for_verl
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


def test_trl_must_be_able_to_see_a_cut_off(batch):
    with pytest.raises(BadInput, match="tokenizer, eos_token_ids"):
        trl_reward()(completions=batch[1], instance=batch[0])
    with pytest.raises(BadInput, match="loaded tokenizer"):
        trl_reward("Qwen/Qwen3-4B")


@pytest.mark.parametrize("option", ["rewrad", "max_turns"])
def test_a_hook_refuses_an_option_that_is_not_its_own(option):
    with pytest.raises(BadInput, match=option):
        trl_reward(eos_token_ids=EOS, **{option: 2})
    with pytest.raises(BadInput, match=option):
        compute_score("", "", make_tasks("sudoku", 1)[0].instance, **{option: 2})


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


def through_trl(row, reply, **options):
    columns = {name: [value] for name, value in row.items()}
    return trl_reward(eos_token_ids=EOS, **options)(completions=[reply], **columns)[0]


def through_verl(row, reply, **options):
    [row] = for_verl([row])
    return compute_score("", reply, row["instance"], row["extra_info"], **options)["score"]


both_hooks = pytest.mark.parametrize("score", [through_trl, through_verl])


def one_cell_wrong(row):
    solution = json.loads(row["instance"])["solution"]
    return rf"\boxed{{{int(solution[0]) % 9 + 1}{solution[1:]}}}"


@both_hooks
def test_rows_carry_their_reward_options(score):
    [additive], [binary] = (make_tasks("sudoku", 1, reward=name) for name in ("additive", "binary"))
    reply = one_cell_wrong(additive.row())
    partial = sudoku.grade(additive.instance, reply, reward="additive").reward
    assert score(additive.row(), reply) == score(additive.row(), reply, reward="additive")
    assert score(additive.row(), reply) == partial > score(binary.row(), reply) == 0
    with pytest.raises(BadInput, match="option reward: the task was made with 'binary'"):
        score(binary.row(), reply, reward="additive")


@both_hooks
@pytest.mark.parametrize("option", ["max_turns", "max_attempts"])
def test_rows_with_turns_are_refused_where_only_one_reply_is_seen(score, option):
    with pytest.raises(BadInput, match=f"option {option}: the task was made with 3"):
        score(make_tasks("sudoku", 1, **{option: 3})[0].row(), "")


@both_hooks
def test_adaptive_outcomes_count_solved_and_leave_errors_out(score, tmp_path):
    row = next(sudoku.load_adaptive(tmp_path, reward="additive", max_difficulty=0))
    assert score(row, sudoku.solve(row["instance"]).reply) == 1
    assert score(row, one_cell_wrong(row)) > 0
    assert not score(row | {"instance": WRONG_INSTANCE}, TOO_GOOD)
    [log] = tmp_path.rglob("*.log")
    assert [line[-1] for line in log.read_text().splitlines()] == ["1", "0"]


def test_trl_logs_each_environment_and_level(tmp_path):
    row, logged = next(sudoku.load_adaptive(tmp_path, max_difficulty=0)), []
    trl_reward(eos_token_ids=EOS)(
        completions=[sudoku.solve(row["instance"]).reply],
        log_metric=lambda name, value: logged.append((name, value)),
        **{name: [value] for name, value in row.items()},
    )
    assert dict(logged) == {
        "sudoku/reward": 1,
        "sudoku/solved": 1,
        "sudoku/level": row["difficulty"],
    }


def test_importing_the_hooks_loads_no_heavy_library():
    heavy = {"datasets", "numpy", "omegaconf", "pyarrow", "torch", "trl", "verifiers", "verl"}
    code = f"import sys, certigym.trainers; assert not {heavy} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", code], check=True)
