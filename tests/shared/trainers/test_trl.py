"""The docs' TRL example, scaled down to two real GRPO steps on the CPU."""

import re
from functools import partial

import pytest

from tests.support import ROOT, code_blocks

pytestmark = pytest.mark.trl
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def test_two_grpo_steps(tmp_path):
    import trl

    small = partial(
        trl.GRPOConfig,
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
    )
    [example] = [b for b in code_blocks(ROOT / "docs/training.md", "python") if "from trl" in b]
    example = re.sub(r'model = ".*"', f'model = "{MODEL}"', example)
    names = {"small": small}
    exec(re.sub(r"GRPOConfig\(.*?\)", "small()", example), names)
    history = names["trainer"].state.log_history
    steps = [entry for entry in history if "rewards/certigym/mean" in entry]
    assert [step["step"] for step in steps] == [1, 2]
    assert [step["rewards/certigym/mean"] for step in steps] == [0, 0]  # it never writes </think>
