"""The HTML report."""

import html
import re

from aiohttp import web

from certigym.analysis.endpoint import Completion
from tests.shared.analysis.endpoints import SHOOT, WRONG_PLAN, Quiz, model, only_result
from tests.support import write_lines

HOSTILE = "</pre><script>alert(1)</script>\x1b"


def shown(page, choice):
    """The headings of the failures that the page's own rules leave when a filter is chosen."""
    [name] = re.findall(rf'id="(\w+)"> {re.escape(choice)} \(', page.split("<legend>fault")[0])
    [kept] = re.findall(rf":has\(#{name}:checked\) article:not\(\.(\w+)\) {{ display: none", page)
    articles = re.findall(r'<article class="([^"]*)">\n<h3>(.*)</h3>', page)
    return [heading for classes, heading in articles if kept in classes.split()]


def test_failures_have_their_true_status_and_stay_text(certigym, tmp_path):
    quiz = Quiz(5)

    def reply(request):
        if quiz.number(request) == 4:
            raise web.HTTPBadRequest(text=HOSTILE)
        right = quiz.solution(request)
        replies = [right, HOSTILE + WRONG_PLAN, HOSTILE, Completion(HOSTILE + right, "length")]
        return replies[quiz.number(request)]

    with model(reply) as (*_, url):
        words = ["-m", HOSTILE, "--base-url", url, "--json", "--html", "r.html"]
        result = certigym("eval", SHOOT, "-n", 5, *words)
    row = only_result(result)
    assert row["counts"] == dict.fromkeys(row["counts"], 1) | {"suboptimal": 0}
    assert row["mean_reward"] == 0.25
    page = (tmp_path / "r.html").read_text()
    for task, status in zip(
        quiz.tasks[1:], ["wrong", "unreadable", "cut off", "errored"], strict=True
    ):
        assert shown(page, status) == [f"{task.id}: {status}"]
        assert f"difficulty {task.difficulty:g}" in page
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert "\x1b" not in page + result.err


def test_the_prompt_is_the_one_that_was_sent(certigym, tmp_path):
    [task] = Quiz(1).tasks
    own = [{"role": "user", "content": "My own <wording> of the task."}]
    source = write_lines(tmp_path / "x.jsonl", [task.row() | {"prompt": own}])
    sent = []
    with model(lambda request: sent.append(request["messages"]) or WRONG_PLAN) as named:
        words = ["--source", source, "--system-prompt", "Be brief.", "--max-attempts", 2]
        certigym("eval", SHOOT, *words, *named, "--html", "r.html")
    page = (tmp_path / "r.html").read_text()
    texts = [html.unescape(text) for text in re.findall(r"<pre>\n(.*?)</pre>", page, re.DOTALL)]
    assert texts[:5] == [*(message["content"] for message in sent[-1]), WRONG_PLAN]
    assert texts[:2] == ["Be brief.", own[0]["content"]]
