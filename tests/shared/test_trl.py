"""Two real GRPO steps on the CPU. docs/training.md says how to run this."""

import pytest

import certigym_mix
from certigym.trainers import trl_reward

pytestmark = pytest.mark.trl
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def test_two_grpo_steps(tmp_path):
    from transformers import AutoTokenizer
    from trl import GRPOConfig, GRPOTrainer

    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    trainer = GRPOTrainer(
        model=MODEL,
        processing_class=tokenizer,
        reward_funcs=trl_reward(eos_token_ids=tokenizer.eos_token_id),
        train_dataset=certigym_mix.load_dataset(4, max_difficulty=0),
        args=GRPOConfig(
            output_dir=str(tmp_path),
            max_steps=2,
            per_device_train_batch_size=2,
            num_generations=2,
            max_completion_length=24,
            logging_steps=1,
            use_cpu=True,
            bf16=False,
            report_to="none",
            save_strategy="no",
        ),
    )
    trainer.train()
    steps = [entry for entry in trainer.state.log_history if "rewards/certigym/mean" in entry]
    assert [step["step"] for step in steps] == [1, 2]
    assert all(0 <= step["rewards/certigym/mean"] <= 1 for step in steps)
