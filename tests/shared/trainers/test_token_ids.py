"""Reading completions from token ids, and turns through TRL's tool calls, without TRL."""

import json
import re

import pytest

import sudoku
from certigym.tasks import registry
from certigym.trainers import TrlEnvironment, trl_reward
from certigym.trainers.trl.environment import EPISODE_OVER
from tests.shared.trainers.test_hooks import TOO_GOOD, WRONG_INSTANCE
from tests.support import make_tasks

SPECIAL = ["<eos>", "<stop>", "<other>", "[THINK]", "[/THINK]"]


class Tokenizer:
    """One token for each character. Its turns end in `<stop>`, which is not its `eos_token`."""

    eos_token_id = 0
    chat_template = "it has one"

    def __init__(self, opening=""):
        self.opening = opening

    def get_added_vocab(self):
        return {token: number for number, token in enumerate(SPECIAL)}

    def encode(self, text, add_special_tokens=False):
        tokens = re.findall("|".join([*map(re.escape, SPECIAL), "."]), text, re.DOTALL)
        return [SPECIAL.index(token) if token in SPECIAL else ord(token) for token in tokens]

    def decode(self, ids, skip_special_tokens):
        special = [""] * len(SPECIAL) if skip_special_tokens else SPECIAL
        return "".join(special[token] if token < len(special) else chr(token) for token in ids)

    def apply_chat_template(self, chat, tokenize, add_generation_prompt=False):
        turns = "".join(f"{message['content']}<stop>\n" for message in chat)
        return turns + self.opening * add_generation_prompt


def score(task, tokenizer, text, *, completion=None, environment=None, **arguments):
    ids = tokenizer.encode(text)
    [reward] = trl_reward(tokenizer, **arguments)(
        prompts=[task.prompt],
        completions=[completion or [said(tokenizer.decode(ids, skip_special_tokens=True))]],
        completion_ids=[ids],
        instance=[task.instance],
        scoring=[json.dumps(task.scoring)],
        environments=[environment],
    )
    return reward


def said(content="", **fields):
    return {"role": "assistant", "content": content, **fields}


@pytest.mark.parametrize(
    ("opening", "text", "arguments", "reward"),
    [
        ("", "{}<stop>", {}, 1),
        ("", "{}<eos>", {}, 1),
        ("", "{}", {}, 0),
        ("", "{}<other>", {}, 0),
        ("", "{}<other>", {"eos_token_ids": 2}, 1),
        ("", "{}<other>", {"eos_token_ids": 0, "max_completion_length": 9999}, 1),
        ("", "{}<other>", {"eos_token_ids": 0, "max_completion_length": 9}, 0),
        ("", "{}", {"max_completion_length": 9999}, 1),
        ("", "[THINK]{}[/THINK]I give up.<stop>", {}, 0),
        ("", "[THINK]{}<stop>", {}, 0),
        ("[THINK]\n", "{}<stop>", {}, 0),
        ("[THINK]\n", "So.[/THINK]{}<stop>", {}, 1),
        ("[THINK][/THINK]", "{}<stop>", {}, 1),
        ("<plan>", "{}<stop>", {"reasoning_markers": ["<plan>", "</plan>"]}, 0),
        ("<plan>", "</plan>{}<stop>", {"reasoning_markers": ["<plan>", "</plan>"]}, 1),
    ],
)
def test_the_tokenizer_tells_how_a_reply_began_and_ended(opening, text, arguments, reward):
    [task] = make_tasks("sudoku", 1)
    reply = text.format(sudoku.solve(task.instance).reply)
    assert score(task, Tokenizer(opening), reply, **arguments) == reward


def test_an_answer_in_another_tools_result_is_not_the_models():
    [task] = make_tasks("sudoku", 1)
    answer = sudoku.solve(task.instance).reply
    for last, reward in (("I give up.", 0), (answer, 1)):
        completion = [said(tool_calls=[{}]), {"role": "tool", "content": answer}, said(last)]
        text = f"<stop>{answer}<stop>{last}<stop>"
        assert score(task, Tokenizer(), text, completion=completion) == reward


def started(task):
    environment = TrlEnvironment()
    assert "submit" in environment.reset(**task.row())
    return environment


def test_moves_are_scored_from_what_was_submitted():
    [task], puzzle = make_tasks("sudoku", 1, max_turns=3), registry.puzzle("sudoku")
    moves = puzzle.moves.split(puzzle.parse(task.instance), puzzle.solve(task.instance).reply, 2)
    environment = started(task)
    assert "Turns left: 2" in environment.submit(moves[0])
    turn = [said(tool_calls=[{}]), {"role": "tool", "content": ""}]

    def reward(last, text):
        return score(task, Tokenizer(), text, completion=[*turn, last], environment=environment)

    assert reward(said("I give up."), "<stop>") == 0
    assert reward(said(moves[1]), "<stop>") == 1
    assert reward(said(moves[1]), "cut off") == reward(said(moves[1]), "[THINK]<stop>") == 0
    assert environment.submit(moves[1]) == environment.submit("One more.") == EPISODE_OVER
    assert reward(said("Done."), "<stop>") == reward(said("Do"), "cut off") == 1
    assert reward(said(tool_calls=[{}]), "<stop>") == 1
    assert reward(said(tool_calls=[{}]), "cut off") == 0


def test_a_repair_is_discounted_and_may_be_a_json_object():
    [task] = make_tasks("shoot-scheduling", 1, max_attempts=2)
    environment = started(task)
    assert "could not be read" in environment.submit("Hm.")
    plan = json.loads(registry.puzzle(task.env).solve(task.instance).reply)
    assert environment.submit(plan) == EPISODE_OVER
    assert score(task, Tokenizer(), "Done.<stop>", environment=environment) == 0.9


def test_the_model_is_not_told_that_an_instance_proved_wrong():
    environment = TrlEnvironment()
    environment.reset(instance=WRONG_INSTANCE, scoring='{"max_attempts": 2}')
    assert environment.submit(TOO_GOOD) == EPISODE_OVER
