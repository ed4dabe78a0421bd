"""The recipes in docs/verl.md, through verl's real parts on the CPU. Ray is never started."""

import asyncio
import json
import shlex
from pathlib import Path
from types import SimpleNamespace

import pytest

from certigym import BadInput
from certigym.tasks import dispatch, registry
from tests.shared.trainers.tiny import FAMILIES, replies_and_rewards, save_model
from tests.support import ROOT, code_blocks

pytestmark = pytest.mark.verl
PAGE = ROOT / "docs/verl.md"
PLAIN, ADAPTIVE, TURNS = (block.split() for block in code_blocks(PAGE, "ini"))


@pytest.fixture
def build(certigym):
    """Runs the page's commands, with any further options, in an empty folder."""

    def run(*options):
        for line in code_blocks(PAGE, "sh")[0].splitlines():
            words = shlex.split(line.removeprefix("uv run certigym").replace("-n 64", "-n 4"))
            assert not certigym(*words, "--workers", 1, *options).code

    yield run
    import ray

    assert not ray.is_initialized()


def configure(*overrides, family="qwen3"):
    from hydra import compose, initialize_config_module

    model = save_model(FAMILIES[family], Path(family).absolute())
    own = [f"actor_rollout_ref.model.path={model}", "actor_rollout_ref.rollout.name=vllm"]
    with initialize_config_module("verl.trainer.config", version_base=None):
        return compose("ppo_trainer", [*PLAIN, *own, "data.train_batch_size=4", *overrides])


class Run:
    """verl's data loaders and its rollout and reward workers, around a scripted model."""

    def __init__(self, config):
        from verl.experimental.agent_loop.agent_loop import AgentLoopWorker
        from verl.experimental.reward_loop import RewardLoopWorker
        from verl.trainer.ppo.v1 import get_trainer_cls

        if config.data.custom_dataloader is None:
            config.data.dataloader_num_workers = 0
        self.trainer = get_trainer_cls(config.trainer.v1.trainer_mode)(config)
        self.trainer._init_tokenizer()
        self.trainer._init_dataloader()
        self.tokenizer = self.trainer.tokenizer
        rewards = RewardLoopWorker(config)
        handle = SimpleNamespace(compute_score=SimpleNamespace(remote=rewards.compute_score))
        self.worker = AgentLoopWorker(config, self, reward_loop_worker_handles=[handle])

    async def generate(self, *, prompt_ids, **_):
        from verl.workers.rollout.replica import TokenOutput

        reply = self.reply(self.tokenizer.decode(prompt_ids))
        ids = self.tokenizer.encode(reply, add_special_tokens=False)
        return TokenOutput(token_ids=ids, log_probs=[-1.0] * len(ids))

    def roll_out(self, batch, index, reply):
        """`reply` is a function of the text so far."""
        self.reply = reply
        row = {name: column[index] for name, column in batch.items() if name != "dummy_tensor"}
        trajectory = {"step": 0, "sample_index": 0, "rollout_n": 0, "validate": False}
        loop = self.worker.rollout_config.agent.default_agent_loop
        return asyncio.run(self.worker._run_agent_loop({}, trajectory, agent_name=loop, **row))

    def next_batch(self):
        batch = self.trainer._fetch_one_gen_batch()
        return {name: batch[name] for name in batch.sorted_keys}


def instances(batch):
    return [column["ground_truth"] for column in batch["reward_model"]]


def scores(output):
    return output.extra_fields["reward_extra_info"]


@pytest.mark.parametrize("name", FAMILIES)
def test_the_recipe_is_right_for_each_family(build, name):
    build()
    run = Run(configure(family=name))
    batch = run.next_batch()
    assert [info["index"] for info in batch["extra_info"]] == [0, 1, 2, 3]
    assert len(set(batch["data_source"])) == 4
    for index, instance in enumerate(instances(batch)):
        cases = replies_and_rewards(FAMILIES[name], dispatch.solve(instance).reply)
        outputs = [run.roll_out(batch, index, lambda _, text=text: text) for text in cases]
        assert [output.reward_score for output in outputs] == list(cases.values())
        assert [scores(output)["acc"] for output in outputs] == list(cases.values())


def test_a_reply_that_the_limit_cuts_short_is_unpaid(build):
    build()
    run = Run(configure("data.max_response_length=600"))
    batch = run.next_batch()
    answer = dispatch.solve(instances(batch)[0]).reply
    assert run.roll_out(batch, 0, lambda _: f"{answer}<|im_end|>").reward_score == 1
    for filler in (" x", "<|im_start|>"):
        reply = f"{answer}{filler * 600}<|im_end|>"
        assert run.roll_out(batch, 0, lambda _, reply=reply: reply).reward_score == 0


def test_options_come_from_rows_or_the_config_and_are_checked(build):
    kwargs = "+reward.custom_reward_function.reward_kwargs"
    build("--reasoning-markers", "<plan>,</plan>")
    run = Run(configure(f"{kwargs}.thinking=true"))
    batch = run.next_batch()
    answer = dispatch.solve(instances(batch)[0]).reply
    replies = [f"<plan></plan>{answer}<|im_end|>", f"{answer}<|im_end|>"]
    outputs = [run.roll_out(batch, 0, lambda _, text=text: text) for text in replies]
    assert [output.reward_score for output in outputs] == [1, 0]
    with pytest.raises(BadInput, match="rewrad"):
        Run(configure(f"{kwargs}.rewrad=binary"))
    with pytest.raises(BadInput, match="reasoning_markers"):
        Run(configure(f"{kwargs}.reasoning_markers=[a,b]")).roll_out(batch, 0, lambda _: "No.")


@pytest.mark.parametrize("keyword", ["def", "async def"])
def test_a_users_own_function_can_pass_rows_on(build, keyword):
    build()
    Path("own.py").write_text(
        "import certigym.trainers\n"
        f"{keyword} compute_score(**four):\n"
        "    return certigym.trainers.compute_score(**four)['score'] + 10"
    )
    run = Run(configure("reward.custom_reward_function.path=own.py"))
    batch = run.next_batch()
    answer = dispatch.solve(instances(batch)[0]).reply
    assert run.roll_out(batch, 0, lambda _: f"{answer}<|im_end|>").reward_score == 11
    assert run.roll_out(batch, 0, lambda _: answer).reward_score == 10


@pytest.mark.parametrize("val_files", ["eval.parquet", "[eval.parquet]"])
def test_adaptive_difficulty_follows_the_model(build, val_files):
    from verl.trainer.ppo.metric_utils import process_validation_metrics

    build()
    options = ["+data.custom_dataloader.max_difficulty=0.5", f"data.val_files={val_files}"]
    run = Run(configure(*ADAPTIVE, *options))

    def logged_levels():
        levels = {}
        for batch in run.trainer.val_dataloader:
            for index, env in enumerate(batch["data_source"]):
                found = scores(run.roll_out(batch, index, lambda _: "No.<|im_end|>"))
                metrics = process_validation_metrics([env], ["id"], {"level": [found["level"]]})
                levels[env] = metrics[env]["level"]["mean@1"]
        return levels

    before = logged_levels()
    for _ in range(6):
        batch = run.next_batch()
        for index, instance in enumerate(instances(batch)):
            ending = "<|im_end|>" if batch["data_source"][index] == "sudoku" else " and"
            reply = dispatch.solve(instance).reply + ending
            for _ in range(2):
                run.roll_out(batch, index, lambda _, reply=reply: reply)
    after = logged_levels()
    assert len(after) == 4
    assert all((after[env] > before[env]) == (env == "sudoku") for env in after)
    assert all(abs(after[env] - before[env]) > 0.2 for env in after)
    logs = Path("levels").rglob("*.log")
    assert sum(len(log.read_bytes().splitlines()) for log in logs) == 6 * 4 * 2


@pytest.mark.parametrize("option", ["max_turns", "max_attempts"])
def test_turns_need_the_agent_loop(build, option):
    build(f"--{option.replace('_', '-')}", 3)
    Path("certigym.yaml").write_text(code_blocks(PAGE, "yaml")[0])
    run = Run(configure(*TURNS, family="qwen3.5"))
    batch = run.next_batch()
    index = list(batch["data_source"]).index("sudoku")
    assert json.loads(batch["extra_info"][index]["scoring"]) == {option: 3}
    instance = instances(batch)[index]
    right = [dispatch.solve(instance).reply]
    if option == "max_turns":
        puzzle = registry.puzzle_of(instance)
        right = puzzle.moves.split(puzzle.parse(instance), right[0], 2)
    # The template opens the reasoning, and the first reply never closes it.
    replies = [f"{right[0]}<|im_end|>", *(f"So.</think>{text}<|im_end|>" for text in right)]

    def player(text):
        return replies[text.count("<|im_start|>assistant") - 1]

    output = run.roll_out(batch, index, player)
    assert output.reward_score == (1 if option == "max_turns" else 0.9)
    written = output.response_ids[output.response_mask.bool()]
    assert run.tokenizer.decode(written) == "".join(replies)
    assert output.response_logprobs.sum() == -len(written)
    assert "never closed" in run.tokenizer.decode(output.response_ids[0])

    room = len(run.tokenizer.encode(replies[0])) + 5
    short = Run(configure(*TURNS, f"data.max_response_length={room}", family="qwen3.5"))
    output = short.roll_out(batch, index, player)
    assert (output.reward_score, output.num_turns) == (0, 2)
    with pytest.raises(BadInput, match=option):
        Run(configure()).roll_out(batch, index, player)
