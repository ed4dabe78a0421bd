"""A small model learns here: a warm-up on worked on-ramp tasks, then GRPO with adaptive difficulty.

    uv run --with trl python -m calibration.learning FOLDER [--controls]

It runs on a CPU. Each stage leaves its model and its figures in FOLDER, and is skipped if they are
there. `--controls` adds a warm-up on bare answers and GRPO on a fixed range, and publishes it all.
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import datasets
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

import certigym_mix
from calibration import learning_report
from calibration.local_model import keep_freed_memory, solved_by
from certigym.trainers import trl_reward, trl_stream

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
ENVS: list[dict[str, Any]] = [
    {"env": "shoot-scheduling"},
    {"env": "spatio-temporal"},
    {"env": "sudoku", "size": 6},
]
WARM_UP = {"num_examples": 900, "min_difficulty": -1, "max_difficulty": -0.65}
RL_RANGE = {"min_difficulty": -1, "max_difficulty": 1}
RL_GROUPS = 60
GROUP_SIZE = 8
MAX_REPLY_TOKENS = 320
HELD_OUT_LEVELS = (-1, -0.75, -0.5)
HELD_OUT_TASKS = 32
TRAINER_SETTINGS = {
    "use_cpu": True,
    "bf16": True,
    "gradient_checkpointing": False,
    "save_strategy": "no",
    "report_to": "none",
}
METHOD = (
    f"The model is {MODEL}, and sudokus are 6x6. A warm-up is one pass over "
    f"{WARM_UP['num_examples']} train tasks from difficulty {WARM_UP['min_difficulty']} to "
    f"{WARM_UP['max_difficulty']}. GRPO takes {RL_GROUPS} steps, each on one group of {GROUP_SIZE} "
    f"rollouts. A reply is cut off after {MAX_REPLY_TOKENS} tokens. At the foot of the on-ramp the "
    "puzzles are so few that an eval task may be a train task under other names."
)

Figures = dict[str, Any]


def warm_up(out: Path, replies: str) -> Figures:
    """Supervised training on `--worked` replies, or on the bare ones of `--with-solutions`."""
    file, options = out / "tasks.jsonl", json.dumps({"envs": ENVS, **WARM_UP})
    certigym = Path(sys.executable).with_name("certigym")
    subprocess.run(
        [certigym, "build", "certigym-mix", replies, "-a", options, "--out", file], check=True
    )
    trainer = SFTTrainer(
        model=MODEL,
        train_dataset=datasets.Dataset.from_json(str(file)),
        args=SFTConfig(
            str(out),
            num_train_epochs=1,
            learning_rate=4e-4,
            warmup_steps=10,
            # One task at a time wastes no work on padding.
            per_device_train_batch_size=1,
            gradient_accumulation_steps=3,
            **TRAINER_SETTINGS,
        ),
    )
    train(trainer)
    return {"solved": held_out(str(out))}


def reinforce(out: Path, start: Path, adaptive: bool) -> Figures:
    """GRPO, one group of rollouts a step, with adaptive difficulty or over the whole range."""
    if adaptive:
        tasks = trl_stream(
            certigym_mix.load_adaptive(out / "levels", envs=ENVS, seed=1, **RL_RANGE)
        )
    else:
        tasks = certigym_mix.load_dataset(RL_GROUPS, envs=ENVS, seed=1, **RL_RANGE)
    trainer = GRPOTrainer(
        model=str(start),
        reward_funcs=trl_reward(),
        train_dataset=tasks,
        args=GRPOConfig(
            str(out),
            max_steps=RL_GROUPS,
            num_generations=GROUP_SIZE,
            per_device_train_batch_size=2,
            gradient_accumulation_steps=GROUP_SIZE // 2,
            max_completion_length=MAX_REPLY_TOKENS,
            learning_rate=1e-5,
            shuffle_dataset=False,
            logging_steps=1,
            **TRAINER_SETTINGS,
        ),
    )
    train(trainer)
    logged = (item for step in trainer.state.log_history for item in step.items())
    groups = [rate for metric, rate in logged if metric.endswith("/solved")]
    return {"groups": groups, "solved": held_out(str(out))}


def train(trainer: Any) -> None:
    # The embeddings are a fifth of this model, and the puzzles bring no new words.
    trainer.model.get_input_embeddings().requires_grad_(False)
    trainer.train()
    trainer.save_model()


def held_out(name: str) -> list[tuple[str, float, int, int]]:
    """Greedy replies to eval tasks: for each puzzle and difficulty, how many of how many solve."""
    counts = []
    for entry in ENVS:
        for level in HELD_OUT_LEVELS:
            tasks = certigym_mix.load_dataset(
                HELD_OUT_TASKS,
                envs=[entry],
                split="eval",
                min_difficulty=level,
                max_difficulty=level,
            )
            solved = solved_by(name, tasks.to_list(), MAX_REPLY_TOKENS)
            counts.append((entry["env"], float(level), sum(solved), len(solved)))
            print(name, *counts[-1], flush=True)
    return counts


def stage(out: Path, work: Callable[[Path], Figures]) -> Figures:
    saved = out / "figures.json"
    if not saved.exists():
        out.mkdir(parents=True, exist_ok=True)
        began = time.monotonic()
        saved.write_text(json.dumps(work(out) | {"minutes": (time.monotonic() - began) / 60}))
    figures: Figures = json.loads(saved.read_text())
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--controls", action="store_true")
    arguments = parser.parse_args()
    keep_freed_memory()
    warmed = arguments.folder / "worked"
    stages: dict[str, Callable[[Path], Figures]] = {
        "untrained": lambda out: {"solved": held_out(MODEL)},
        "worked": lambda out: warm_up(out, "--worked"),
        "adaptive": lambda out: reinforce(out, warmed, adaptive=True),
    }
    if arguments.controls:
        stages["bare"] = lambda out: warm_up(out, "--with-solutions")
        stages["fixed"] = lambda out: reinforce(out, warmed, adaptive=False)
    figures = {name: stage(arguments.folder / name, work) for name, work in stages.items()}
    learning_report.report(figures, METHOD, publish=arguments.controls)


if __name__ == "__main__":
    main()
