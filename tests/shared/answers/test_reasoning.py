import pytest

import certigym
from certigym.answers.markers import REASONING
from certigym.answers.reasoning import final_text, reasoning
from certigym.errors import BadInput, Unreadable
from tests.support import make_tasks

# A whole turn of each family, as its chat template writes it.
TURNS = [
    "<think>\nDRAFT\n</think>\n\nANSWER<|im_end|>\n",
    "DRAFT</think>ANSWER<\uff5cend\u2581of\u2581sentence\uff5c>",
    "<|channel|>analysis<|message|>DRAFT<|end|><|start|>assistant<|channel|>final<|message|>ANSWER"
    "<|return|>",
    "<|channel|>commentary<|message|>DRAFT<|end|><|start|>assistant<|channel|>final "
    "<|constrain|>json<|message|>ANSWER<|return|>",
    "analysisWe try DRAFT.assistantfinalANSWER",
    "\nanalysisWe try DRAFT.assistantfinalANSWER",
    "<longcat_think>\nDRAFT\n</longcat_think>\nANSWER</longcat_s>",
    "DRAFT</think>ANSWER[EOS]",
    "DRAFT</think>ANSWER<eoa>",
    "[THINK]DRAFT[/THINK]ANSWER</s>",
    "<|channel>thought\nDRAFT\n<channel|>ANSWER<turn|>\n",
    "<seed:think>DRAFT</seed:think>ANSWER<seed:eos>",
    "◁think▷DRAFT◁/think▷ANSWER<|im_end|>",
    "<|open|>think<|sep|>DRAFT<|close|>think<|sep|><|open|>response<|sep|>ANSWER<|close|>response"
    "<|sep|><|close|>message<|sep|><|end_of_msg|>",
    "<mm:think>DRAFT</mm:think>ANSWER[e~[",
    "<|START_THINKING|>DRAFT<|END_THINKING|><|START_RESPONSE|>ANSWER<|END_RESPONSE|>",
    "<|inner_prefix|>DRAFT<|inner_suffix|>ANSWER<|assistant_end|>",
    "<|content_thinking|>DRAFT<|end_message|><|message_model|><|content_text|>ANSWER"
    "<|end_message|>",
    " to=self<|message|>DRAFT<|eom|><|start|>assistant to=user<|message|>ANSWER<|eot|>",
    "DRAFT</ifm|think>\nANSWER<|ifm|im_end|>",
    "DRAFT\n[BEGIN FINAL RESPONSE]\nANSWER\n[END FINAL RESPONSE]<|end|>",
    "<thought>\nDRAFT\n</thought>\n\nANSWER[|endofturn|]",
]
FULL_WIDTH = {code: code + 0xFEE0 for code in map(ord, "0123456789(),:[]")}


@pytest.fixture(scope="module")
def solved(puzzle):
    return puzzle.solve(make_tasks(puzzle.name, 1)[0].instance)


@pytest.mark.parametrize("turn", TURNS, ids=lambda turn: ascii(turn[:20]))
def test_only_what_follows_the_reasoning_is_graded(solved, turn):
    def grade(draft, answer):
        return certigym.grade(
            solved.instance, turn.replace("DRAFT", draft).replace("ANSWER", answer)
        )

    assert grade(r'\boxed{ {"S1": ', solved.reply).reward == 1
    assert grade(solved.reply, "I give up.").status == "unreadable"


@pytest.mark.parametrize("turn", TURNS, ids=lambda turn: ascii(turn[:20]))
def test_no_control_token_shares_a_line_with_the_answer(turn):
    assert "ANSWER" in final_text(turn).splitlines()


@pytest.mark.parametrize("pair", REASONING.values(), ids=lambda pair: ascii(pair.opening))
def test_reasoning_that_is_left_open_has_no_answer(pair):
    opening, closing = pair
    assert final_text(f"a {closing}b {opening}c {closing}d") == "d"
    assert reasoning().opened_by(f"{opening} is a tag. Go: {opening}\n") == opening
    assert not reasoning().opened_by(f"Go: {opening}\n{closing}\n")
    for reply in (f"{opening}a", f"a {closing}b {opening}c"):
        with pytest.raises(Unreadable, match="never closed"):
            final_text(reply)


def test_the_markers_of_other_models_are_text_within_reasoning():
    assert final_text("<think>Mistral writes [THINK]</think>a") == "a"
    with pytest.raises(Unreadable):
        final_text("<think>a draft [/THINK] another")


def test_analysis_is_a_marker_only_when_it_runs_into_the_text():
    assert final_text("analysis: a") == "analysis: a"
    with pytest.raises(Unreadable):
        final_text(r"analysisPerhaps \boxed{1}")


def test_a_user_adds_a_pair(solved):
    def status(reply, markers=("<plan>", "</plan>")):
        return certigym.grade(solved.instance, reply, reasoning_markers=markers).status

    abandoned = f"<plan>{solved.reply}</plan>I give up."
    assert status(abandoned, None) == "solved"
    assert status(abandoned) == status(abandoned, "<plan>,</plan>") == "unreadable"
    assert status(f"<plan>{solved.reply}") == status(f"<think>{solved.reply}") == "unreadable"
    assert status(f"<plan>so</plan>{solved.reply}") == "solved"
    for bad in (["<plan>"], ["", "</plan>"], ["##", "###"], ["a", "b", "c"]):
        with pytest.raises(BadInput, match="reasoning_markers"):
            status(solved.reply, bad)


def test_full_width_digits_and_punctuation_are_read(solved):
    assert certigym.grade(solved.instance, solved.reply.translate(FULL_WIDTH)).reward == 1


def test_box_tokens_make_a_box(solved):
    bare = solved.reply.replace(r"\boxed{", "<|begin_of_box|>")
    if bare == solved.reply:
        bare = f"<|begin_of_box|>{bare}}}"
    boxed = "<|end_of_box|>".join(bare.rsplit("}", 1))
    for reply in (rf"\boxed{{0}} or rather {boxed}", rf"\boxed{{{boxed}}}"):
        assert certigym.grade(solved.instance, reply).reward == 1


def test_the_size_limit_counts_bytes():
    assert final_text("x" * 4_000_000)
    with pytest.raises(Unreadable, match="4 MB"):
        final_text("\u00e9" * 2_000_001)
