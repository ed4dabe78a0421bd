"""What models' chat templates put around reasoning and after an answer."""

import re
from typing import NamedTuple


class Pair(NamedTuple):
    """Reasoning starts at `opening`. What follows `closing` is meant for the user."""

    opening: str
    closing: str


REASONING = {
    "Qwen, DeepSeek, GLM, Kimi K2, Nemotron, OLMo and most others": Pair("<think>", "</think>"),
    "gpt-oss": Pair("<|channel|>analysis", "<|channel|>final"),
    "gpt-oss, tool calls and preambles": Pair("<|channel|>commentary", "<|channel|>final"),
    "gpt-oss without its special tokens": Pair("assistantanalysis", "assistantfinal"),
    "Mistral": Pair("[THINK]", "[/THINK]"),
    "Gemma 4": Pair("<|channel>thought", "<channel|>"),
    "Seed-OSS": Pair("<seed:think>", "</seed:think>"),
    "Kimi-VL, Kimi-Dev": Pair("◁think▷", "◁/think▷"),
    "Kimi K3": Pair("<|open|>think<|sep|>", "<|close|>think<|sep|>"),
    "MiniMax M3": Pair("<mm:think>", "</mm:think>"),
    "Hy3": Pair("<think:opensource>", "</think:opensource>"),
    "LongCat": Pair("<longcat_think>", "</longcat_think>"),
    "Command": Pair("<|START_THINKING|>", "<|END_THINKING|>"),
    "Apertus": Pair("<|inner_prefix|>", "<|inner_suffix|>"),
    "Inkling": Pair("<|content_thinking|>", "<|content_text|>"),
    "Muse": Pair("to=self<|message|>", "to=user<|message|>"),
    "K2 Horizon": Pair("<ifm|think>", "</ifm|think>"),
    "K2 Horizon, fast": Pair("<ifm|think_fast>", "</ifm|think_fast>"),
    "K2 Horizon, faster": Pair("<ifm|think_faster>", "</ifm|think_faster>"),
    # Any model may write that sentence, so it is a marker only as Apriel's template has it.
    "Apriel": Pair("<|begin_assistant|>\nHere are my reasoning steps:", "[BEGIN FINAL RESPONSE]"),
    "EXAONE Deep": Pair("<thought>", "</thought>"),
    "OpenThinker, Sky-T1": Pair("<|begin_of_thought|>", "<|end_of_thought|>"),
    "any model that is prompted so": Pair("<thinking>", "</thinking>"),
}

# The first `assistant` of gpt-oss is in the prompt, so a reply starts as in `analysisWe need`.
BARE_ANALYSIS = re.compile(r"\s*+analysis[^\s:.,;]")

BOX_TOKENS = Pair("<|begin_of_box|>", "<|end_of_box|>")
"""GLM's own box."""

CONTROL_TOKENS = {
    "<": re.compile(
        r"<(?:\|[^<>\s]{1,40}\||/s|eos|pad|end_of_turn|end_of_utterance|turn\||seed:eos"
        r"|eoa|/longcat_s|/assistant|/?response|SPECIAL_[0-9]{1,3})>"
    ),
    "[": re.compile(r"\[(?:\|endofturn\|\]|e~\[|EOS\]|END FINAL RESPONSE\])"),
}
"""Ends of turns and the like, which a server may leave in the text, by their first character."""
