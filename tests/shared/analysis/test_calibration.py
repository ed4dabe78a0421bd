"""`certigym calibrate`, and its advice."""

import json
import random
from collections import Counter

import pytest
from aiohttp import web

from certigym.analysis.bands import Band
from certigym.analysis.calibration.advice import advise
from certigym.analysis.calibration.samples import samples_of
from certigym.analysis.scores.score import Score
from certigym.environment import installed
from tests.shared.analysis.endpoints import SHOOT, model, refusal
from tests.support import first_prompt, make_tasks, solutions_by_prompt


def bands_of(result, name=SHOOT):
    return json.loads(result.out)["environments"][name]["bands"]


def ends(bands):
    return [(band["min_difficulty"], band["max_difficulty"]) for band in bands]


def samples(env, **given):
    return list(samples_of(installed(env), installed(env).configure({"split": "eval", **given})))


def test_the_floor_with_repair_turns_counts_trial_and_error(certigym):
    def band(env, *flags):
        level = ("--min-difficulty", 0, "--max-difficulty", 0.25)
        return bands_of(certigym("calibrate", env, "-n", 40, "--json", *level, *flags), env)[0]

    repaired = band(SHOOT, "--max-attempts", 10)
    prober, guesser = (repaired["policies"][name] for name in ("random_moves", "random"))
    assert repaired["blind_floor"] == prober["solve_rate"] > 2 * guesser["solve_rate"]
    assert "random_moves" not in band(SHOOT)["policies"]
    writing = band("sudoku", "--max-attempts", 3, "--eval-type", "generate")
    assert "random_moves" not in writing["policies"]


def test_calibration_without_a_model_covers_the_dial(certigym, tmp_path):
    result = certigym("calibrate", SHOOT, "-n", 3, "--json", "--plot", "p.png", "--html", "r.html")
    bands = bands_of(result)
    assert ends(bands) == [(n / 4, (n + 1) / 4) for n in range(-4, 12)]
    first_fit = [band["policies"]["first_fit"]["solve_rate"] for band in bands]
    assert first_fit[0] > first_fit[-1] == 0 == bands[-1]["blind_floor"]
    assert {"empty", "echo", "constant", "random"} < bands[0]["policies"].keys()
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")
    assert "Sample failures" in (tmp_path / "r.html").read_text()


@pytest.mark.parametrize(
    ("env", "given"),
    [(SHOOT, {"impossible": 0.5}), (SHOOT, {"scenes": 12})],
)
def test_options_that_narrow_the_dial_narrow_the_bands(env, given):
    ranges = [sample.config.difficulty_range for sample in samples(env, **given)]
    low, high, _ = installed(env).configure(given).tasks.span()
    assert (ranges[0][0], ranges[-1][1]) == (low, high) != (-1, 3)


def test_each_entry_of_a_mix_keeps_its_range(certigym):
    envs = [
        {"env": SHOOT, "weight": 3, "max_difficulty": 0.5},
        {"env": SHOOT, "weight": 1, "min_difficulty": 1, "max_difficulty": 2},
        {"env": "sudoku", "weight": 2, "size": 6},
    ]
    result = certigym("calibrate", "certigym-mix", "-n", 2, "--envs", json.dumps(envs), "--json")
    assert [low for low, _ in ends(bands_of(result))] == [0, 0.25, 1, 1.25, 1.5, 1.75]
    assert {band["tasks"] for band in bands_of(result, "sudoku")} == {2}


def test_entries_that_make_different_tasks_are_reported_apart():
    envs = [{"env": "sudoku", "size": 6, "name": "small"}, {"env": "sudoku", "name": "usual"}]
    assert {sample.name for sample in samples("certigym-mix", envs=envs)} == {"small", "usual"}


def test_a_source_is_banded_by_its_own_difficulties(certigym):
    levels = ["--min-difficulty", 1.8, "--max-difficulty", 1.9]
    certigym("build", SHOOT, "-n", 9, "--out", "x.jsonl", "--split=eval", *levels)
    [band] = bands_of(certigym("calibrate", SHOOT, "--source", "x.jsonl", "--json"))
    assert (band["min_difficulty"], band["max_difficulty"], band["tasks"]) == (1.75, 2, 9)


def test_a_known_skill_is_found_and_a_band_that_errors_loses_nothing(certigym):
    tasks = [
        make_tasks(SHOOT, 4, split="eval", min_difficulty=n / 4, max_difficulty=(n + 1) / 4)
        for n in range(2, 7)
    ]
    easy, middling = solutions_by_prompt(tasks[0]), solutions_by_prompt(tasks[1] + tasks[2])
    failing, seen = solutions_by_prompt(tasks[3]), Counter()

    def reply(request):
        prompt = first_prompt(request)
        if prompt in failing:
            raise refusal(web.HTTPInternalServerError)
        seen[prompt] += 1
        return easy.get(prompt) or (middling.get(prompt, "") if seen[prompt] % 2 else "")

    with model(reply) as named:
        levels = ["--min-difficulty", 0.5, "--max-difficulty", 1.75]
        words = ["calibrate", SHOOT, "-n", 4, "-r", 2, *levels, *named]
        result = certigym(*words, "--json", "--html", "r.html")
    assert result.code == 1
    assert [band["solve_rate"] for band in bands_of(result)] == [1, 0.5, 0.5, None, 0]
    assert [band["mixed_groups"] for band in bands_of(result)] == [0, 1, 1, None, 0]
    advice = json.loads(result.out)["environments"][SHOOT]["advice"]
    assert (advice["min_difficulty"], advice["max_difficulty"]) == (0.75, 1.25)


def test_a_blind_guesser_is_not_told_to_train(certigym):
    with model(lambda request: r"\boxed{no}") as named:
        words = ["spatio-temporal", "-n", 16, "-r", 1, "--max-difficulty", 0.75, *named]
        result = certigym("calibrate", *words, "--json")
    found = json.loads(result.out)["environments"]["spatio-temporal"]
    assert any(band["solve_rate"] > 0 for band in found["bands"])
    assert all(band["blind_floor"] > 0.05 for band in found["bands"])
    assert found["advice"]["min_difficulty"] is None


def scores(rates, floor=0.0, tasks=20, errored=0.0):
    return {
        Band(number / 4, (number + 1) / 4): Score(
            rollouts=tasks,
            tasks=tasks,
            counts={"errored": round(errored * tasks)},
            solve_bounds=(rate, rate + errored),
            violations={},
            solve_rate=rate,
            blind_floor=floor,
        )
        for number, rate in enumerate(rates)
    }


@pytest.mark.parametrize(
    ("found", "reason"),
    [
        (scores([0, 0]), "under 10%"),
        (scores([1, 1]), "over 90%"),
        (scores([1, 0]), "jumps"),
        (scores([0.3, 0.2], floor=0.3), "blind guessing"),
        (scores([0.45, 0.2], floor=0.3), "may be luck"),
        (scores([0.5, 0.5], errored=0.5), "errored"),
    ],
)
def test_advice_says_plainly_when_no_band_fits(found, reason):
    advice = advise(found)
    assert advice.min_difficulty is None
    assert advice.message.startswith("No band fits")
    assert reason in advice.message


def test_advice_stops_at_the_floor_and_at_a_gap():
    advice = advise(scores([1, 0.8, 0.6, 0.3, 0.25], floor=0.25))
    assert (advice.min_difficulty, advice.max_difficulty) == (0.25, 0.75)
    apart = scores([0.5] * 4)
    del apart[Band(0.25, 0.5)]
    assert advise(apart).min_difficulty == 0.5


@pytest.mark.parametrize("floor", [0.02, 0.1, 0.25, 0.5])
def test_luck_seldom_passes_for_skill(floor):
    rng = random.Random(0)

    def guessed():
        return [sum(rng.random() < floor for _ in range(20)) / 20 for _ in range(16)]

    advised = [advise(scores(guessed(), floor)).min_difficulty is not None for _ in range(300)]
    assert sum(advised) <= 0.05 * len(advised)
