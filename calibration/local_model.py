"""A small Hugging Face model's greedy replies on the CPU, graded."""

import ctypes
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import certigym

BATCH = 32
M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4


def keep_freed_memory() -> None:
    """glibc hands each large tensor back to the system, which slows training by half."""
    if sys.platform == "linux":
        libc = ctypes.CDLL(None)
        libc.mallopt(M_MMAP_MAX, 0)
        libc.mallopt(M_TRIM_THRESHOLD, -1)


def solved_by(name: str, rows: Sequence[Mapping[str, Any]], max_tokens: int) -> list[bool]:
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer: Any = AutoTokenizer.from_pretrained(name, padding_side="left")
    model: Any = AutoModelForCausalLM.from_pretrained(name, dtype=torch.bfloat16)
    solved = []
    for start in range(0, len(rows), BATCH):
        batch = rows[start : start + BATCH]
        prompts = tokenizer.apply_chat_template(
            [row["prompt"] for row in batch],
            add_generation_prompt=True,
            padding=True,
            return_tensors="pt",
        )
        outputs = model.generate(
            **prompts, max_new_tokens=max_tokens, do_sample=False, use_cache=True
        )
        replies = outputs[:, prompts["input_ids"].shape[1] :].tolist()
        for row, reply in zip(batch, replies, strict=True):
            text = tokenizer.decode(reply, skip_special_tokens=True)
            cut_off = tokenizer.eos_token_id not in reply
            solved.append(certigym.grade(row["instance"], text, cut_off=cut_off).solved)
    return solved
