"""The recipes in docs/trl.md, through TRL's real trainer on the CPU."""

import json
import os
import re
import subprocess
import sys
from itertools import cycle
from pathlib import Path

import pytest

import certigym
import certigym_mix
import sudoku
from certigym.answers.reasoning import final_text, reasoning
from certigym.tasks import registry
from certigym.tasks.adaptive.teacher import teachers_in
from certigym.tasks.adaptive_rows import Adaptive
from certigym.trainers import trl_reward
from tests.shared.trainers.tiny import FAMILIES, replies_and_rewards, save_model, shipped_templates
from tests.support import ROOT, code_blocks

pytestmark = pytest.mark.trl
PLAIN, ADAPTIVE, TURNS = code_blocks(ROOT / "docs/trl.md", "python")
SMALL = {
    "output_dir": "run",
    "max_steps": 1,
    "per_device_train_batch_size": 2,
    "num_generations": 2,
    "max_completion_length": 1500,
    "logging_steps": 1,
    "use_cpu": True,
    "bf16": False,
    "gradient_checkpointing": False,
    "report_to": "none",
    "save_strategy": "no",
    "disable_tqdm": True,
}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TRL_EXPERIMENTAL_SILENCE", "1")


@pytest.fixture(scope="module")
def qwen(tmp_path_factory):
    return save_model(FAMILIES["qwen3"], tmp_path_factory.mktemp("qwen"))


def scaled_down(recipe, model, **settings):
    """The recipe up to its last line, which starts the training."""
    recipe = re.sub(r'model = ".*"', f"model = {model!r}", recipe)
    small = SMALL | settings
    recipe = re.sub(
        r"GRPOConfig\((.*)\)", lambda m: f"GRPOConfig(**dict({m[1]}) | {small})", recipe
    )
    return recipe.removesuffix("trainer.train()\n")


def trainer_of(recipe, model, **settings):
    names = {}
    exec(scaled_down(recipe, model, **settings), names)
    return names["trainer"]


def script(trainer, reply):
    """Have the model write `reply(text so far)`. The rest of the trainer is untouched."""
    import torch

    tokenizer = trainer.processing_class

    def generate(input_ids, **_):
        texts = [reply(tokenizer.decode(ids)) for ids in input_ids]
        replies = [tokenizer.encode(text, add_special_tokens=False) for text in texts]
        longest = max(map(len, replies))
        # A reply without an end token runs on to the limit.
        filler = tokenizer.encode(" ", add_special_tokens=False)
        filled = [ids + filler * (longest - len(ids)) for ids in replies]
        return torch.cat([input_ids, torch.tensor(filled)], dim=1)

    trainer.model.generate = generate


def train(trainer):
    """The log of each step, and the rewards of the last."""
    trainer.train()
    steps = [entry for entry in trainer.state.log_history if "reward" in entry]
    return steps, list(trainer._logs["rewards"]["certigym"])


@pytest.mark.parametrize("name", FAMILIES)
def test_the_recipe_is_right_for_each_family(name, tmp_path):
    row = certigym_mix.load_dataset(200, max_difficulty=0.5, curriculum=True)[0]
    cases = replies_and_rewards(FAMILIES[name], certigym.solve(row["instance"]).reply)
    model = save_model(FAMILIES[name], tmp_path / "model")
    group = {"per_device_train_batch_size": len(cases), "num_generations": len(cases)}
    trainer = trainer_of(PLAIN, model, **group)
    replies = iter(cases)
    script(trainer, lambda _: next(replies))
    [step], rewards = train(trainer)
    assert rewards == list(cases.values())
    assert step[f"{row['env']}/solved"] == pytest.approx(sum(rewards) / len(cases))
    assert step[f"{row['env']}/reward"] == pytest.approx(sum(rewards) / len(cases))
    assert step["grad_norm"] > 0


def one_task_rewards(model, replies, reward, prepare=lambda tokenizer: tokenizer, **settings):
    """`replies` are templates for the right answer."""
    import trl
    from transformers import AutoTokenizer

    dataset = certigym_mix.load_dataset(1)
    answer = certigym.solve(dataset[0]["instance"]).reply
    kind = settings.pop("kind", "GRPO")
    trainer = getattr(trl, f"{kind}Trainer")(
        model=model,
        processing_class=prepare(AutoTokenizer.from_pretrained(model)),
        reward_funcs=reward,
        train_dataset=dataset,
        args=getattr(trl, f"{kind}Config")(**SMALL | settings),
    )
    texts = (reply.format(answer) for reply in replies)
    script(trainer, lambda _: next(texts))
    return train(trainer)[1]


def test_empty_reasoning_is_paid_under_a_response_template(qwen):
    from trl.chat_template_utils import add_response_schema

    replies = ["<think></think>{}<|im_end|>", "{}<|im_end|>"]
    assert one_task_rewards(qwen, replies, trl_reward(thinking=True), add_response_schema) == [1, 0]


def test_the_trainer_knows_more_than_the_arguments(tmp_path):
    gemma = save_model(FAMILIES["gemma3"], tmp_path / "gemma")
    replies = ["{}<end_of_turn>", "{} and"]
    assert one_task_rewards(gemma, replies, trl_reward(eos_token_ids=0), kind="RLOO") == [1, 0]
    thinker = save_model(FAMILIES["qwen3.5"], tmp_path / "thinker")
    off = {"chat_template_kwargs": {"enable_thinking": False}}
    assert one_task_rewards(thinker, ["{}<|im_end|>", "{} and"], trl_reward(), **off) == [1, 0]


def test_the_markers_fit_every_template_that_trl_ships():
    from jinja2 import TemplateError
    from transformers.utils.chat_template_utils import render_jinja_template

    asked = [{"role": "user", "content": "QUESTION"}]
    thought = dict.fromkeys(("reasoning_content", "reasoning", "thinking"), "DRAFT")
    answered = [*asked, {"role": "assistant", "content": "ANSWER", **thought}]
    checked = []
    for file in sorted(shipped_templates().glob("*.jinja")):

        def render(chat, file=file, **options):
            options |= {"chat_template": file.read_text(), "bos_token": "", "eos_token": "</s>"}
            return render_jinja_template([chat], **options)[0][0].rpartition("QUESTION")[2]

        try:
            turn, opening = render(answered), render(asked, add_generation_prompt=True)
        except (TemplateError, TypeError):  # one that wants images or tools
            continue
        if "DRAFT" in turn:
            checked.append(file.stem)
            assert final_text(turn).split()[0] == "ANSWER", file.stem
            assert reasoning().is_left_open_in(turn.partition("DRAFT")[0]), file.stem
        assert bool(reasoning().opened_by(opening)) == reasoning().is_left_open_in(opening)
    assert len(checked) > 50


def seen_by_the_reward(trainer):
    """Collects the columns of each batch that is scored."""
    batches = []
    [reward] = trainer.reward_funcs

    def watched(**columns):
        batches.append(columns)
        return reward(**columns)

    trainer.reward_funcs = [watched]
    return batches


def test_adaptive_difficulty_follows_the_model_closely(qwen, monkeypatch):
    recipe = ADAPTIVE.replace("certigym_mix", "sudoku").replace('s")', 's", max_difficulty=0.2)')
    trainer = trainer_of(recipe, qwen, max_steps=8, per_device_train_batch_size=8)
    batches = seen_by_the_reward(trainer)

    def solve_up_to_four_blanks(text):
        cells = "".join(re.findall(r"^[1-9.](?: [1-9.])+$", text, re.MULTILINE)).replace(" ", "")
        if cells.count(".") > 4:
            return "No idea.<|im_end|>"
        instance = json.dumps({"env": "sudoku", "puzzle": cells})
        return f"{sudoku.solve(instance).reply}<|im_end|>"

    script(trainer, solve_up_to_four_blanks)
    drawn, draw = [], Adaptive.__next__
    monkeypatch.setattr(Adaptive, "__next__", lambda rows: drawn.append(len(batches)) or draw(rows))
    steps, _ = train(trainer)
    assert all(batch["id"][::2] == batch["id"][1::2] for batch in batches)
    assert len({task for batch in batches for task in batch["id"]}) == 8 * 4
    # Four tasks make a batch, and at most one batch is drawn ahead.
    assert len(drawn) >= 8 * 4
    assert all(number // 4 - scored <= 1 for number, scored in enumerate(drawn))
    levels = [step["sudoku/level"] for step in steps]
    assert levels == pytest.approx([sum(b["difficulty"]) / 8 for b in batches], abs=1e-5)
    assert -0.9 < sudoku.load_adaptive("levels").levels()["sudoku"] < -0.4
    assert 0.2 < sum(step["sudoku/solved"] for step in steps[4:]) / 4 < 0.8


def test_a_resumed_adaptive_run_has_fresh_tasks(qwen):
    used = []
    for steps in (2, 3):
        settings = {"save_strategy": "steps", "save_steps": 2, "max_completion_length": 4}
        trainer = trainer_of(ADAPTIVE, qwen, max_steps=steps, **settings)
        batches = seen_by_the_reward(trainer)
        trainer.train(resume_from_checkpoint=bool(used))
        used += [batch["id"][0] for batch in batches]
    assert len(set(used)) == len(used) == 3


RANK_REPORT = """
import json, pathlib
[reward], ids = trainer.reward_funcs, []
trainer.reward_funcs = [lambda **columns: ids.append(columns["id"]) or reward(**columns)]
trainer.train()
pathlib.Path(f"rank{trainer.args.process_index}.json").write_text(json.dumps(ids))
"""


def test_two_ranks_share_each_group(qwen, tmp_path):
    settings = {"max_steps": 4, "num_generations": 4, "max_completion_length": 4}
    recipe = scaled_down(ADAPTIVE, qwen, ddp_backend="gloo", **settings)
    (tmp_path / "train.py").write_text(recipe + RANK_REPORT)
    launch = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
    subprocess.run([sys.executable, *launch, "train.py"], env=environment, check=True, timeout=900)
    first, second = (json.loads((tmp_path / f"rank{n}.json").read_text()) for n in (0, 1))
    assert first == second
    assert [len(set(batch)) for batch in first] == [1] * 4
    assert len({batch[0] for batch in first}) == 4
    teachers = teachers_in(tmp_path / "levels")
    assert all(teacher.level() < 1 for teacher in teachers)
    assert sum(period.rollouts for t in teachers for period in t.history.periods) == 16


def call(text):
    request = json.dumps({"name": "submit", "arguments": {"text": text}})
    return f"<tool_call>\n{request}\n</tool_call>"


def in_moves(instance, count):
    puzzle = registry.puzzle_of(instance)
    reply = puzzle.solve(instance).reply
    return puzzle.moves.split(puzzle.parse(instance), reply, count)


def play_turns(trainer, *players):
    """Each player is a list of messages. One of them plays each rollout of a group."""
    order = cycle(range(len(players)))

    def reply(text):
        started = re.search(r"Player (\d)", text)
        player = int(started[1]) if started else next(order)
        turn = text.count("Player ")
        return f"Player {player}. {players[player][turn]}"

    script(trainer, reply)
    return train(trainer)


def test_moves_through_the_environment(qwen):
    group = {"per_device_train_batch_size": 4, "num_generations": 4}
    trainer = trainer_of(TURNS, qwen, shuffle_dataset=False, max_completion_length=2500, **group)
    batches = seen_by_the_reward(trainer)
    first, second = in_moves(sudoku.load_dataset(1)[0]["instance"], 2)
    end = "<|im_end|>"
    [step], rewards = play_turns(
        trainer,
        [call("Hm.") + end, call(first) + end, call(second) + end, f"Done.{end}"],
        [call(first) + end, second + end],
        [call(first) + end, f"I give up.{end}"],
        [call(first) + end, f"<think>{second}{end}"],
    )
    assert rewards == [1, 1, 0, 0]
    assert step["sudoku/solved"] == 0.5
    assert step["tools/failure_frequency"] == 0
    results = [m["content"] for m in batches[0]["completions"][0] if m["role"] == "tool"]
    assert ["could not be read" in results[0], "Left to place" in results[1]] == [True, True]
    assert "tool `submit`" in batches[0]["prompts"][0][-1]["content"]


@pytest.mark.parametrize(("option", "paid"), [("max_turns", 1), ("max_attempts", 0.9)])
def test_turns_go_with_adaptive_difficulty_and_a_mix(qwen, option, paid):
    stream = f'trl_stream(certigym_mix.load_adaptive("levels", max_difficulty=0, {option}=2))'
    recipe = re.sub(r"sudoku.load_dataset\(.*\)", stream, TURNS)
    recipe = recipe.replace("import sudoku", "import certigym_mix")
    recipe = recipe.replace("TrlEnvironment, trl_reward", "TrlEnvironment, trl_reward, trl_stream")
    trainer = trainer_of(recipe, qwen, per_device_train_batch_size=8)
    batches = seen_by_the_reward(trainer)

    def stumble_then_solve(text):
        episodes = [env._scorer.episode for env in trainer.environments]
        episode = next(e for e in episodes if e.prompt[0]["content"].strip() in text)
        if episode.max_replies > 1 and "could not be read" not in text:
            return call("Hm.") + "<|im_end|>"
        if "The episode is over" in text:
            return "Done.<|im_end|>"
        return call(certigym.solve(episode.instance).reply) + "<|im_end|>"

    script(trainer, stumble_then_solve)
    [step], rewards = train(trainer)
    envs = batches[0]["env"]
    assert len(set(envs)) == 4
    assert rewards == pytest.approx([1 if env == "spatio-temporal" else paid for env in envs])
    assert all(step[f"{env}/solved"] == 1 and step[f"{env}/level"] <= 0 for env in envs)
    teachers = teachers_in(Path("levels"))
    assert all(teacher.level() > -0.5 for teacher in teachers)
    assert [teacher.history.periods[0].solved for teacher in teachers] == [2] * 4


def test_a_real_model_trains():
    recipe = PLAIN.replace("max_difficulty=0.5", "min_difficulty=-1, max_difficulty=-1")
    model = "HuggingFaceTB/SmolLM2-135M-Instruct"
    steps, rewards = train(trainer_of(recipe, model, max_completion_length=8, max_steps=2))
    assert [step["step"] for step in steps] == [1, 2]
    assert rewards == [0, 0]  # no answer fits in 8 tokens
