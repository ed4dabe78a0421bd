"""Tiny random models with the real chat templates and special tokens of several families."""

import importlib.util
from pathlib import Path
from typing import NamedTuple

from tests.support import make_tasks


class Family(NamedTuple):
    template: str
    """The name of one that TRL ships."""
    eos: str
    special: str
    end: str
    """What the model ends a turn with."""
    reasoned: str
    """A turn that reasons, up to its answer."""


QWEN = "<|im_start|> <|im_end|>"
FAMILIES = {
    "qwen3": Family("qwen3", "<|im_end|>", QWEN, "<|im_end|>", "<think>\n{}\n</think>\n\n"),
    "qwen3.5": Family("qwen3_5_think", "<|im_end|>", QWEN, "<|im_end|>", "{}\n</think>\n\n"),
    "gemma3": Family("gemma3", "<eos>", "<start_of_turn> <end_of_turn>", "<end_of_turn>", ""),
    "phi3.5": Family("phi3_5", "<|endoftext|>", "<|user|> <|assistant|> <|end|>", "<|end|>", ""),
    "gemma4": Family(
        "gemma4",
        "<eos>",
        "<|turn> <turn|> <|channel> <channel|>",
        "<turn|>",
        "<|channel>thought\n{}<channel|>",
    ),
    "mistral": Family(
        "mistral_large_4", "</s>", "[INST] [/INST] [THINK] [/THINK]", "</s>", "[THINK]{}[/THINK]"
    ),
    "gpt-oss": Family(
        "gptoss",
        "<|return|>",
        "<|start|> <|end|> <|channel|> <|message|>",
        "<|return|>",
        "<|channel|>analysis<|message|>{}<|end|><|start|>assistant<|channel|>final<|message|>",
    ),
}


def shipped_templates():
    return Path(importlib.util.find_spec("trl").origin).parent / "chat_templates"


def save_model(family, folder):
    import tokenizers
    import transformers

    byte_level = tokenizers.pre_tokenizers.ByteLevel
    core = tokenizers.Tokenizer(tokenizers.models.BPE())
    core.pre_tokenizer = byte_level(add_prefix_space=False)
    core.decoder = tokenizers.decoders.ByteLevel()
    # A few merges keep the prompts short.
    core.train_from_iterator(
        [task.prompt[0]["content"] for task in make_tasks("certigym-mix", 8)],
        tokenizers.trainers.BpeTrainer(
            vocab_size=800, initial_alphabet=byte_level.alphabet(), show_progress=False
        ),
    )
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=core, bos_token="<bos>", eos_token=family.eos, pad_token="<pad>"
    )
    tokenizer.add_tokens(family.special.split(), special_tokens=True)
    tokenizer.chat_template = (shipped_templates() / f"{family.template}.jinja").read_text()
    tokenizer.save_pretrained(folder)
    config = transformers.AutoConfig.for_model(
        "qwen3" if family.template.startswith("qwen") else "llama",  # verl joins turns by this
        vocab_size=len(tokenizer),
        hidden_size=16,
        intermediate_size=16,
        num_hidden_layers=1,
        num_attention_heads=1,
        num_key_value_heads=1,
        head_dim=16,
        max_position_embeddings=16384,
        bos_token_id=tokenizer.bos_token_id,
        eos_token_id=tokenizer.eos_token_id,
    )
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    return str(folder)


def replies_and_rewards(family, answer):
    """Whole turns, right and not, each with what it must earn."""
    reasoned, end = family.reasoned.format, family.end
    cases = {
        f"{reasoned('So.')}{answer}{end}": 1,
        f"{reasoned('')}{answer}{end}": 1,
        f"{reasoned('So.')}{answer} and": 0,
    }
    if family.reasoned:
        cases[f"{reasoned(answer)}I give up.{end}"] = 0
        cases[f"{family.reasoned.partition('{}')[0]}{answer}{end}"] = 0
    return cases
