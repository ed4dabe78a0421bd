"""`certigym grade` and `certigym show` on a run's own traces."""

import json

from aiohttp import web

from certigym.analysis.endpoint import Completion
from tests.shared.analysis.endpoints import (
    OWN_SHOOT,
    SHOOT,
    WRONG_PLAN,
    Quiz,
    folder_of,
    model,
    refusal,
    turn,
)
from tests.support import write_lines


def lines(result):
    return [json.loads(line) for line in result.out.splitlines()]


def test_grade_and_show_agree_with_the_run(certigym):
    quiz = Quiz(4)

    def reply(request):
        number, right = quiz.number(request), quiz.solution(request)
        if number == 3:
            raise refusal(web.HTTPBadRequest, "no such luck")
        return [right, right if turn(request) > 1 else WRONG_PLAN, Completion(right, "length")][
            number
        ]

    with model(reply) as named:
        words = ["-n", 4, "-c", 1, "--max-attempts", 2, "--system-prompt", "Be brief.", "--json"]
        run = folder_of(certigym("eval", SHOOT, *words, *named))
    [file] = run.rglob("traces.jsonl")
    for target in ("outputs", run, file.parent, file):
        result = certigym("grade", target)
        assert [line["id"] for line in lines(result)] == [task.id for task in quiz.tasks]
        assert [line.get("reward") for line in lines(result)] == [1, 0.9, 0, None]
    assert (result.code, lines(result)[2]["cut_off"]) == (1, True)
    assert "no such luck" in lines(result)[3]["error"]

    out = certigym("show", run, "--seed-offset", 1).out
    parts = [
        "Be brief.",
        f"Reply 1:\n{WRONG_PLAN}",
        "Feedback:\nThat answer",
        "solved, reward 0.900",
    ]
    assert sorted(parts, key=out.index) == parts
    assert len(lines(certigym("show", file, "-n", -1, "--json"))) == 4
    assert certigym("show", file, "--seed-offset", 4).code == 2
    assert "option scenes" in certigym("show", file, "--scenes", 4).err
    assert "errored" in certigym("show", file, "--seed-offset", 3, "--out", "x.svg").err


def test_grade_can_pay_a_run_by_another_reward(certigym):
    run = folder_of(certigym("eval", "bimanual-chore-scheduling", "-n", 2, "--json"))
    shaped, binary = lines(certigym("grade", run)), lines(certigym("grade", run, "--reward=binary"))
    assert any(0 < line["reward"] < 1 for line in shaped)
    assert [line["reward"] for line in binary] == [float(line["solved"]) for line in shaped]


def test_show_draws_the_moment_at_which_an_episode_left_the_track(certigym, tmp_path):
    source = write_lines(tmp_path / "x.jsonl", [OWN_SHOOT])

    def picture(*moves):
        with model(lambda request: moves[turn(request) - 1]) as named:
            words = ["--source", source, "--max-turns", 3, "--json"]
            run = folder_of(certigym("eval", SHOOT, *words, *named))
        assert "left the track for good at turn 2" in certigym("show", run, "--out", "x.png").out
        return (tmp_path / "x.png").read_bytes()

    lost = picture('{"C": "D1"}', '{"A": "D3"}', '{"B": "D2"}')
    assert lost == picture('{"C": "D1"}', '{"A": "D3"}', '{"B": "D1"}')
    assert lost != picture('{"C": "D2"}', '{"A": "D3"}', '{"B": "D1"}')


def test_a_damaged_trace_is_named(certigym, tmp_path):
    write_lines(tmp_path / "traces.jsonl", [{"task": {}, "traces": []}])
    result = certigym("grade", "traces.jsonl")
    assert result.code == 2
    assert "traces.jsonl, rollout 1" in result.err
