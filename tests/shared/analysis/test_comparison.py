"""`certigym compare`."""

import json

import pytest
from aiohttp import web

from tests.shared.analysis.endpoints import SHOOT, Quiz, folder_of, model, only_result, refusal
from tests.support import write_lines

QUIZ = Quiz(12)


@pytest.fixture
def evaluate(certigym):
    def run(folder, reply, *words):
        with model(reply) as named:
            return folder_of(certigym("eval", SHOOT, "-o", folder, *words, *named, "--json"))

    return run


def test_the_difference_is_paired_on_shared_tasks(certigym, evaluate):
    run = evaluate("a", QUIZ.solving({0, 1, 2, 3}), "-n", 10)
    evaluate("b", QUIZ.solving(range(3, 12)), "-n", 10, "--seed-offset", 2, "-r", 2)
    row = only_result(certigym("compare", "a", "b", "--json"))
    assert (row["env"], row["tasks"], row["a"], row["b"]) == (SHOOT, 8, 2 / 8, 7 / 8)
    assert row["interval"][0] < row["difference"] == 5 / 8 < row["interval"][1]
    assert row["p_value"] == 2 * (1 + 7) / 2**7  # 6 wins and a loss
    for inside in (run, *run.glob("shoot*"), *run.rglob("traces.jsonl")):
        assert only_result(certigym("compare", "b", inside, "--json"))["difference"] == -5 / 8
    assert "+62.5" in certigym("compare", "a", "b").out


def test_tasks_are_paired_by_content_whatever_their_ids_and_prompts(certigym, evaluate, tmp_path):
    rows = [task.row() | {"id": "same"} for task in reversed(QUIZ.tasks[:4])]
    source = write_lines(tmp_path / "x.jsonl", rows)
    evaluate("a", QUIZ.solving({0}), "-n", 4)
    evaluate("b", QUIZ.solving({0}), "--source", source, "--system-prompt", "Be brief.")
    row = only_result(certigym("compare", "a", "b", "--json"))
    assert (row["tasks"], row["difference"], row["p_value"]) == (4, 0, 1)
    assert row["interval"][0] < 0 < row["interval"][1]


def test_errors_do_not_flatter_a_run(certigym, evaluate):
    def reply(request):
        if QUIZ.number(request) > 1:
            raise refusal(web.HTTPBadRequest)
        return QUIZ.solution(request)

    evaluate("a", QUIZ.solving({0, 1, 2}), "-n", 4)
    evaluate("b", reply, "-n", 4)
    result = certigym("compare", "a", "b", "--json")
    row = only_result(result)
    assert (result.code, row["tasks"], row["errored"], row["bounds"]) == (1, 2, 2, [-0.25, 0.25])


def test_scripted_players_are_compared_with_themselves(certigym):
    for folder in "ab":
        certigym("eval", SHOOT, "-n", 2, "-o", folder)
    rows = json.loads(certigym("compare", "a", "b", "--json").out)["results"]
    assert [(row["player_a"] == row["player_b"], row["difference"]) for row in rows] == [
        (True, 0)
    ] * 3


def test_what_cannot_be_compared_is_refused_by_name(certigym, evaluate):
    first = evaluate("a", QUIZ.solving({0}), "-n", 1)
    evaluate("b", QUIZ.solving({0}), "-n", 1, "--seed-offset", 1)
    assert "share no scored task" in certigym("compare", "a", "b").err
    assert "missing holds no traces" in certigym("compare", "a", "missing").err
    evaluate("a", QUIZ.solving({}), "-n", 1)
    result = certigym("compare", "a", first)
    assert (result.code, result.out) == (2, "")
    assert first.name in result.err
