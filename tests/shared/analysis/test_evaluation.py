"""What `certigym eval` reports."""

import json
from collections import Counter
from statistics import fmean

import pytest

from certigym.analysis.endpoint import Completion
from certigym.analysis.scores import track
from certigym.errors import Unproved
from certigym.puzzle.episode import MoveEpisode
from certigym.tasks import dispatch, registry
from tests.shared.analysis.endpoints import (
    OWN_SHOOT,
    SHOOT,
    WRONG_PLAN,
    Quiz,
    completion,
    folder_of,
    model,
    only_result,
    turn,
)
from tests.support import first_prompt, make_tasks, solutions_by_prompt, write_lines


def test_scripted_players_play_every_environment(certigym):
    result = certigym("eval", "-n", 3, "--json")
    rows = json.loads(result.out)["results"]
    rewards = {(row["env"], row["player"]): row["mean_reward"] for row in rows}
    for name in (puzzle.name for puzzle in registry.puzzles()):
        assert rewards[name, "scripted/random"] < rewards[name, "scripted/optimal"] == 1
    traces = list(folder_of(result).glob("*/traces.jsonl"))
    assert len(traces) == 3 * len(registry.puzzles())
    assert all("-eval-" in file.read_text() for file in traces)


def test_a_mix_is_reported_by_environment(certigym):
    out = certigym("eval", "certigym-mix", "-n", 2, "--envs", "sudoku,shoot-scheduling").out
    assert "certigym-mix/sudoku" in out
    assert "scripted policies" in out


@pytest.mark.parametrize("command", ["eval", "calibrate"])
def test_adaptive_is_refused_by_name(certigym, tmp_path, command):
    result = certigym(command, SHOOT, "--adaptive", "levels", "--split", "train")
    assert result.code == 2
    assert "option adaptive" in result.err
    assert list(tmp_path.iterdir()) == []


def test_rows_that_share_an_id_are_different_tasks(certigym, tmp_path):
    quiz = Quiz(4)
    write_lines(tmp_path / "x.jsonl", [task.row() | {"id": "same"} for task in quiz.tasks])
    with model(quiz.solving({0})) as named:
        row = only_result(certigym("eval", SHOOT, "--source", "x.jsonl", "-r", 2, *named, "--json"))
    assert (row["tasks"], row["mixed_groups"], row["pass_at"]) == (4, 0, {"1": 0.25, "2": 0.25})


def test_pass_at_k_and_tokens(certigym):
    quiz, seen = Quiz(3), Counter()

    def reply(request):  # task n is solved n times in 4, and spends 10, 100 or 1000 tokens
        number = quiz.number(request)
        seen[number] += 1
        solved = seen[number] % 4 < number
        raise completion(quiz.solution(request) if solved else "", tokens=10 ** (number + 1))

    with model(reply) as named:
        row = only_result(certigym("eval", SHOOT, "-n", 3, "-r", 4, *named, "--json"))
        out = certigym("eval", SHOOT, "-n", 3, "-r", 4, *named).out
    assert row["pass_at"] == pytest.approx({"1": 1 / 4, "2": 4 / 9, "3": 7 / 12, "4": 2 / 3})
    assert row["output_tokens"] == {"mean": 370, "median": 100, "most": 1000}
    budgets = row["solve_rate_by_budget"]
    assert [budgets[n] for n in ("64", "128", "512", "1024")] == [0, 1 / 12, 1 / 12, 1 / 4]
    assert all(heading in out for heading in ("pass@4", "output tokens", "1,024"))


def test_first_tries_and_attempts(certigym):
    quiz = Quiz(4)

    def reply(request):  # task n is solved at attempt n + 1
        right = turn(request) > quiz.number(request)
        raise completion(quiz.solution(request) if right else WRONG_PLAN, tokens=10)

    with model(reply) as named:
        row = only_result(certigym("eval", SHOOT, "-n", 4, "--max-attempts", 3, *named, "--json"))
    assert (row["solve_rate"], row["first_try_rate"], row["mean_attempts"]) == (0.75, 0.25, 2.25)
    assert row["output_tokens"]["most"] == 30


def test_faults_are_counted_by_difficulty_and_by_trait(certigym):
    options = {"impossible": 0.5, "min_difficulty": 0.75}
    quiz, puzzle = Quiz(8, **options), registry.puzzle(SHOOT)
    claim = '{"impossible": ["S1", "S2"]}'
    with model(lambda request: claim) as named:
        words = ["eval", SHOOT, "-n", 8, "-a", json.dumps(options), *named]
        row, out = only_result(certigym(*words, "--json")), certigym(*words).out
    kinds = Counter(
        violation.kind
        for task in quiz.tasks
        for violation in dispatch.grade(task.instance, claim).violations
    )
    assert row["violations"] == kinds
    assert [(band["min_difficulty"], band["rollouts"]) for band in row["by_difficulty"]] == [
        (0.75, 8)
    ]
    [(trait, scores)] = row["by_trait"].items()
    labels = Counter(puzzle.traits(puzzle.parse(task.instance))[trait] for task in quiz.tasks)
    assert {label: score["rollouts"] for label, score in scores.items()} == labels
    assert len(labels) == 2
    assert sum((Counter(score["violations"]) for score in scores.values()), Counter()) == kinds
    assert all(f"{trait}: {label}" in out for label in labels)


def test_a_blind_guesser_scores_the_blind_floor(certigym):
    puzzle = registry.puzzle("spatio-temporal")
    guesses = {
        task.prompt[-1]["content"]: puzzle.policies["constant"](puzzle.parse(task.instance), None)
        for task in make_tasks(puzzle.name, 24, split="eval")
    }
    with model(lambda request: guesses[first_prompt(request)]) as named:
        row = only_result(certigym("eval", puzzle.name, "-n", 24, *named, "--json"))
    assert 0 < row["solve_rate"] <= row["blind_floor"] < 0.6
    assert row["blind_policy"] in puzzle.blind_policies


def test_several_puzzles_and_bands_get_one_score(certigym, tmp_path):
    cells = {(SHOOT, -0.5): 2, (SHOOT, 0.5): 6, ("spatio-temporal", -0.5): 2}
    tasks = [
        task
        for (env, level), count in cells.items()
        for task in make_tasks(env, count, split="eval", min_difficulty=level, max_difficulty=level)
    ]
    write_lines(tmp_path / "x.jsonl", [task.row() for task in tasks])
    known = solutions_by_prompt(tasks[:5])
    with model(lambda request: known.get(first_prompt(request), "")) as named:
        words = ["eval", "certigym-mix", "--source", "x.jsonl", *named]
        [overall], out = json.loads(certigym(*words, "--json").out)["overall"], certigym(*words).out
    rates = {
        (env, band): cell["solve_rate"]
        for env, row in overall["cells"].items()
        for band, cell in row.items()
    }
    assert rates == {
        (SHOOT, "on-ramp"): 1,
        (SHOOT, "standard"): 0.5,
        ("spatio-temporal", "on-ramp"): 0,
    }
    assert (
        overall["interval"][0] < overall["score"] == fmean(rates.values()) < overall["interval"][1]
    )
    assert "Overall score: 50.0% (95% CI" in out
    assert "50% of 6" in out


def test_scripted_players_play_in_moves_where_a_puzzle_has_them(certigym):
    result = certigym("eval", "-n", 2, "--max-turns", 4, "--min-difficulty", 0.75, "--json")
    rows = {(row["env"], row["player"]): row for row in json.loads(result.out)["results"]}
    assert {env for env, _ in rows} == {one.name for one in registry.puzzles() if one.moves}
    assert "leaving out spatio-temporal" in result.err
    for (_, player), row in rows.items():
        assert row["mean_turns"] > 1
        assert row["counts"]["unreadable"] == 0
        assert row["left_track"]["failed"] == 2 - row["counts"]["solved"]
        assert player != "scripted/optimal" or row["mean_reward"] == 1
    assert certigym("eval", "spatio-temporal", "--max-turns", 4).code == 2


LOST, FINE, CLASH = '{"A": "D3"}', '{"A": "D1"}', '{"C": "D1"}'


@pytest.mark.parametrize(
    ("moves", "by_turn", "still_on_track"),
    [
        ([LOST, "?", "?", "?"], {"1": 1}, 0),  # breaks no rule yet, but B has no day left
        ([LOST, FINE, CLASH, "?"], {"3": 1}, 0),
        ([LOST, FINE, "?", Completion(CLASH, "length")], {}, 1),
    ],
)
def test_the_turn_at_which_an_episode_left_the_track(
    certigym, tmp_path, moves, by_turn, still_on_track
):
    source = write_lines(tmp_path / "x.jsonl", [OWN_SHOOT])
    with model(lambda request: moves[turn(request) - 1]) as named:
        result = certigym("eval", SHOOT, "--source", source, "--max-turns", 4, *named, "--json")
    left = only_result(result)["left_track"]
    assert (left["by_turn"], left["still_on_track"]) == (by_turn, still_on_track)


@pytest.mark.parametrize("cause", ["solver", "clock"])
def test_an_unproved_track_is_counted_apart(certigym, tmp_path, monkeypatch, cause):
    def give_up(episode, time_limit):
        raise Unproved

    if cause == "solver":
        monkeypatch.setattr(MoveEpisode, "on_track", give_up)
    else:
        monkeypatch.setattr(track, "SPARE_SECONDS", -1)
    source = write_lines(tmp_path / "x.jsonl", [OWN_SHOOT])
    with model(lambda request: LOST) as named:
        result = certigym("eval", SHOOT, "--source", source, "--max-turns", 2, *named, "--json")
    left = only_result(result)["left_track"]
    assert (left["unproved"], left["by_turn"], left["still_on_track"]) == (1, {}, 0)
