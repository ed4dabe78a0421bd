"""Properties of grading and of options that hold for every puzzle."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from certigym import BadInput, GenerationFailed
from certigym.puzzle.options import Options
from certigym.puzzle.seeding import Rng
from certigym.tasks import dispatch
from certigym.trainers import compute_score, trl_reward
from tests.support import make_tasks, play, player, write_lines

FRAGMENTS = [
    *'{}[]",:\\\n -.0123456789',
    *("<think>", "</think>", "<answer>", "</answer>", "\\boxed{", "\\text{", "\\\\", "```json"),
    *("[/THINK]", "<|im_end|>", "<|begin_of_box|>", "\\fbox{", "\\{", "\\}", "\uff13", "\uff1a"),
    *('{"S1":', '{"schedule":', '"left"', '"D1"', "NaN", "true", "1e999", "\x00", "\ud800"),
]
noise = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=5), max_size=12).map("".join)


@cache
def examples(puzzle):
    """Instances, each with a right reply and the lazy ones."""
    found = []
    for task in make_tasks(puzzle.name, 6):
        lazy = [policy(puzzle.parse(task.instance), Rng("")) for policy in puzzle.policies.values()]
        replies = [puzzle.solve(task.instance).reply, *filter(None, lazy)]
        found += [(task.instance, reply) for reply in replies]
    return found


@st.composite
def damaged(draw, puzzle):
    instance, reply = draw(st.sampled_from(examples(puzzle)))
    start = draw(st.integers(0, len(reply)))
    stop = start + draw(st.integers(0, 3))
    return instance, reply[:start] + draw(noise) + reply[stop:]


@given(data=st.data())
def test_any_text_grades_the_same_on_every_path(puzzle, data):
    instance, reply = data.draw(damaged(puzzle))
    grade = puzzle.grade(instance, reply)
    assert 0 <= grade.reward <= 1
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(puzzle.grade, instance, reply).result() == grade
    assert dispatch.grade(instance, reply) == grade
    assert compute_score(puzzle.name, reply, instance, {})["score"] == grade.reward
    assert trl_reward(eos_token_ids=0)(completions=[reply], instance=[instance]) == [grade.reward]


def test_an_instance_stored_as_an_object_and_padded_by_arrow_grades_the_same(
    environment, puzzle, tmp_path
):
    instances, replies = zip(*examples(puzzle), strict=True)
    objects = [json.loads(instance) for instance in instances]
    # A column has one type. Ground truth that has several is left out, and solved for again.
    types = {(name, type(value)) for fields in objects for name, value in fields.items()}
    counts = Counter(name for name, _ in types)
    objects = [{name: fields[name] for name in fields if counts[name] == 1} for fields in objects]
    del objects[-1]["format_version"]  # so that even a puzzle without optional fields is padded
    table = pyarrow.table({"instance": objects})
    assert table["instance"].to_pylist() != objects
    pyarrow.parquet.write_table(table, tmp_path / "objects.parquet")
    loaded = environment.load_dataset(source=tmp_path / "objects.parquet", workers=1)["instance"]
    for instance, reloaded, reply in zip(instances, loaded, replies, strict=True):
        assert puzzle.grade(reloaded, reply) == puzzle.grade(instance, reply)


@settings(max_examples=max(2, settings().max_examples // 500))
@given(data=st.data())
def test_the_cli_and_verifiers_agree_with_grade(environment, puzzle, certigym, tmp_path, data):
    drawn = data.draw(st.lists(damaged(puzzle), min_size=4, max_size=4)) + examples(puzzle)[:4]
    rows = [
        {
            "instance": instance,
            "reply": reply,
            "prompt": [{"role": "user", "content": str(number)}],
        }
        for number, (instance, reply) in enumerate(drawn)
    ]
    file = write_lines(tmp_path / "replies.jsonl", rows)
    rewards = [puzzle.grade(row["instance"], row["reply"]).reward for row in rows]
    verdicts = certigym("grade", file).out.splitlines()
    assert [json.loads(verdict)["reward"] for verdict in verdicts] == rewards
    sent = [row["reply"].encode(errors="replace").decode() for row in rows]  # no lone surrogates
    rewards = [puzzle.grade(row["instance"], r).reward for row, r in zip(rows, sent, strict=True)]
    respond = player(lambda request: sent[int(request["messages"][0]["content"])])
    traces = play(environment.load_environment(source=file), respond)
    assert [trace.reward for trace in traces] == pytest.approx(rewards)


@given(data=st.data(), prose=noise.filter(lambda text: "<think>" not in text))
def test_prose_before_an_answer_never_changes_the_verdict(puzzle, data, prose):
    instance, reply = data.draw(st.sampled_from(examples(puzzle)))
    assert puzzle.grade(instance, f"{prose}\nSo:\n{reply}") == puzzle.grade(instance, reply)


def values_for(schema):
    """Small values that an option's own declaration allows."""
    if "anyOf" in schema:
        return st.one_of(map(values_for, schema["anyOf"]))
    if "enum" in schema:
        return st.sampled_from(schema["enum"])
    low, high = schema.get("minimum", 0), schema.get("maximum", 70)
    return {
        "integer": lambda: st.integers(low, min(high, low + 70)),
        "number": lambda: st.floats(low, high),
        "boolean": st.booleans,
        "array": lambda: st.lists(values_for(schema["items"]), max_size=3),
    }.get(schema["type"], st.none)()


@settings(max_examples=max(15, settings().max_examples // 50))
@given(data=st.data())
def test_every_legal_set_of_options_gives_a_task_or_a_refusal(environment, puzzle, data):
    declared = puzzle.options.model_json_schema()["properties"]
    own = sorted(declared.keys() - Options.model_fields.keys())
    names = data.draw(st.lists(st.sampled_from(own), max_size=3, unique=True)) if own else []
    options = {name: data.draw(values_for(declared[name]), label=name) for name in names}
    options |= {"split": data.draw(st.sampled_from(["train", "eval"]))}
    try:
        config = environment.configure(options)
        instance = puzzle.generator(next(environment.jobs(config)).draw(), config.tasks)
    except (BadInput, GenerationFailed) as refusal:
        assert any(name in str(refusal) for name in names)
    else:
        assert puzzle.parse(instance.to_json()).env == puzzle.name
