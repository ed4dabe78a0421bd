import json
import math
import os
import pickle
import subprocess
import sys
from collections import Counter, deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from random import Random
from statistics import fmean

import pytest

import certigym_mix
import shoot_scheduling
import spatio_temporal
from certigym import BadInput
from certigym.analysis.levels import read_levels
from certigym.tasks.adaptive import history, outcomes, teacher
from certigym.tasks.generation import Entry

SHOOT = "shoot-scheduling"
RANGE = {"min_difficulty": 0, "max_difficulty": 2, "workers": 1}


def train(stream, ability, groups, *, floor=0.0, delay=0, slope=8):
    """Plays a simulated learner, and returns each group's row and solve rate."""
    rng, late, played = Random(1), deque(), []
    for row in islice(stream, groups):
        level = ability[row["env"]] if isinstance(ability, dict) else ability
        chance = floor + (1 - floor) / (1 + math.exp(slope * (row["difficulty"] - level)))
        results = [rng.random() < chance for _ in range(8)]
        played.append((row, fmean(results)))
        late.append((row["id"], results))
        if len(late) > delay:
            task_id, results = late.popleft()
            for solved in results:
                stream.record(task_id, solved)
    return played


def test_the_level_finds_the_model_and_comes_down_again_though_outcomes_are_late(tmp_path):
    stream = shoot_scheduling.load_adaptive(tmp_path, **RANGE)
    for ability in (1.3, 0.5):
        played = train(stream, ability, 600, delay=128)
        assert stream.levels() == {SHOOT: pytest.approx(ability, abs=0.07)}
        assert all(abs(row["difficulty"] - ability) < 0.2 for row, _ in played[-100:])


@pytest.mark.parametrize(("ability", "end"), [(-0.7, 0), (2.8, 2)])
def test_a_model_beyond_the_range_gets_its_end(tmp_path, ability, end):
    stream = shoot_scheduling.load_adaptive(tmp_path, **RANGE)
    assert {row["difficulty"] for row, _ in train(stream, ability, 150)[-30:]} == {end}


@pytest.mark.parametrize("floor", [0.2, 0.5])
def test_guessing_is_not_taken_for_ability(tmp_path, floor):
    stream = shoot_scheduling.load_adaptive(tmp_path, **RANGE)
    played = train(stream, 0.7, 1000, floor=floor, delay=16)[-300:]
    assert fmean(row["difficulty"] for row, _ in played) == pytest.approx(0.7, abs=0.15)


def test_a_puzzles_own_blind_rate_raises_the_aim(tmp_path):
    config = shoot_scheduling.ENVIRONMENT.configure({"adaptive": tmp_path, **RANGE})
    puzzle = replace(shoot_scheduling.PUZZLE, blind_rate=lambda difficulty, options: 0.5)
    taught = teacher.Teacher.of(Entry("coin", puzzle, config))
    for number in range(100):
        task_id = f"x-v1-train-0-{number}-0123abcd@{taught.aim(0.5)}@coin"
        for rollout in range(8):
            outcomes.record(tmp_path, task_id, rollout < 4)
    assert taught.level() == 0


@pytest.mark.parametrize(
    ("turns", "rate"), [({}, 0.5), ({"max_attempts": 2}, 0.75), ({"max_turns": 3}, 0.875)]
)
def test_each_reply_is_another_blind_guess(tmp_path, turns, rate):
    config = shoot_scheduling.ENVIRONMENT.configure({"adaptive": tmp_path, **RANGE, **turns})
    puzzle = replace(shoot_scheduling.PUZZLE, blind_rate=lambda difficulty, options: 0.5)
    assert set(teacher.Syllabus.of(Entry("coin", puzzle, config)).blind_rates.values()) == {rate}


def test_a_restart_keeps_the_level_and_has_fresh_tasks(tmp_path):
    first = shoot_scheduling.load_adaptive(tmp_path, **RANGE)
    seen = {row["instance"] for row, _ in train(first, 1.1, 700)}
    for again in (
        shoot_scheduling.load_adaptive(tmp_path, **RANGE),
        pickle.loads(pickle.dumps(first)),
    ):
        assert again.levels() == pytest.approx(first.levels(), abs=0.01)
        rows = list(islice(again, 50))
        assert all(abs(row["difficulty"] - 1.1) < 0.15 for row in rows)
        assert seen.isdisjoint(row["instance"] for row in rows)
        seen.update(row["instance"] for row in rows)


def test_a_mix_keeps_its_proportions_and_a_level_for_each_entry(tmp_path):
    envs = [{"env": SHOOT, "weight": 2}, {"env": "spatio-temporal", "name": "grids"}]
    stream = certigym_mix.load_adaptive(tmp_path, envs=envs, **RANGE)
    played = train(stream, {SHOOT: 1.4, "spatio-temporal": 0.4}, 240)
    assert Counter(row["env"] for row, _ in played) == {SHOOT: 160, "spatio-temporal": 80}
    assert stream.levels() == pytest.approx({SHOOT: 1.4, "grids": 0.4}, abs=0.12)
    for row, _ in played[-3:]:
        assert stream.task(row["id"]) == row


def test_a_task_is_made_again_from_its_id_without_the_folder(tmp_path):
    stream = shoot_scheduling.load_adaptive(tmp_path, seed=5, **RANGE)
    row, _ = train(stream, 1, 20)[-1]
    named = outcomes.parse_id(row["id"])
    level = {"min_difficulty": named.difficulty, "max_difficulty": named.difficulty}
    [again] = shoot_scheduling.load_dataset(1, seed=named.seed, seed_offset=named.number, **level)
    assert (again["prompt"], again["instance"]) == (row["prompt"], row["instance"])
    with pytest.raises(BadInput, match="other options"):
        shoot_scheduling.load_adaptive(tmp_path, seed=6).task(row["id"])


def test_a_task_at_the_end_of_a_narrowed_range_is_made_again(tmp_path):
    stream = spatio_temporal.load_adaptive(tmp_path, size=1000, workers=1)
    for _ in range(5):
        row = next(stream)
        stream.record(row["id"], False)
        assert stream.task(row["id"]) == row


def rollouts_in(folder):
    [entry] = read_levels(folder)
    return sum(period.rollouts for period in entry.periods)


def test_no_outcome_is_lost_among_many_writers_and_a_torn_line(tmp_path):
    stream = shoot_scheduling.load_adaptive(tmp_path, **RANGE)
    task_id = next(stream)["id"]
    script = (
        "import os, sys\n"
        "from certigym.tasks.adaptive.outcomes import record\n"
        "record(*sys.argv[1:], True)\n"
        "children = [os.fork() for _ in range(2)]\n"
        "for _ in range(3000): record(*sys.argv[1:], True)\n"
        "[os.waitpid(child, 0) for child in children[-1:] if child]\n"
        "if all(children): os.wait()\n"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path, task_id], check=True)
    with max(tmp_path.rglob("*.log"), key=os.path.getmtime).open("ab") as killed:
        killed.write(b"17 0.")
    stream.record(task_id, False)
    assert rollouts_in(tmp_path) == 1 + 4 * 3000 + 1


def test_the_folder_and_its_history_stay_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(outcomes, "SEGMENT_BYTES", 400)
    monkeypatch.setattr(history, "MAX_PERIODS", 10)
    monkeypatch.setattr(teacher, "TASKS_PER_CHECKPOINT", 50)
    train(shoot_scheduling.load_adaptive(tmp_path, **RANGE), 0.3, 500)
    assert len(list(tmp_path.rglob("*.log"))) <= outcomes.FULL_SEGMENTS_KEPT + 1
    assert len(read_levels(tmp_path)[0].periods) <= 10
    assert rollouts_in(tmp_path) == 500 * 8


def test_a_writer_whose_segment_was_dropped_starts_another(tmp_path):
    stream = shoot_scheduling.load_adaptive(tmp_path, **RANGE)
    task_id = next(stream)["id"]
    stream.record(task_id, True)
    [segment] = tmp_path.rglob("*.log")
    segment.unlink()
    stream.record(task_id, True)
    assert rollouts_in(tmp_path) == 1


def test_workers_make_tasks_only_a_little_ahead(tmp_path):
    stream = shoot_scheduling.load_adaptive(tmp_path, **RANGE | {"workers": 2})
    train(stream, 1.6, 400)
    played = train(stream, 0.4, 250)
    stream.close()
    assert played[-1][0]["difficulty"] < 0.6


@pytest.mark.parametrize(
    "options",
    [
        {"split": "eval"},
        {"source": "x.jsonl"},
        {"curriculum": True},
        {"num_examples": 5},
        {"scenes": 5},
    ],
)
def test_what_cannot_adapt_is_refused_by_name(tmp_path, options):
    with pytest.raises(BadInput, match=f"adaptive.*{next(iter(options))}"):
        shoot_scheduling.load_adaptive(tmp_path / "run", **options)
    assert not (tmp_path / "run").exists()


def test_misuse_is_named(tmp_path):
    stream = shoot_scheduling.load_adaptive(tmp_path / "run", **RANGE)
    task_id = next(stream)["id"]
    with pytest.raises(BadInput, match="not a reward"):
        stream.record(task_id, 0.5)
    with pytest.raises(BadInput, match="not the id of an adaptive task"):
        stream.record(shoot_scheduling.load_dataset(1)[0]["id"], True)
    with pytest.raises(BadInput, match="same folder"):
        outcomes.record(tmp_path / "elsewhere", task_id, True)
    with pytest.raises(BadInput, match="load_adaptive"):
        shoot_scheduling.load_dataset(adaptive=tmp_path)
    [checkpoint] = tmp_path.rglob("checkpoint.json")
    with pytest.raises(BadInput, match="cannot use the folder"):
        shoot_scheduling.load_adaptive(checkpoint)


@pytest.mark.parametrize("mode", ["a", "w"])
def test_a_restart_survives_junk_in_every_file(tmp_path, mode):
    first = shoot_scheduling.load_adaptive(tmp_path, **RANGE)
    train(first, 1.2, 100)
    for file in filter(os.path.isfile, tmp_path.rglob("*")):
        with file.open("a" if file.suffix == ".log" else mode) as damaged:
            damaged.write('{"id": "sho')
    again = shoot_scheduling.load_adaptive(tmp_path, **RANGE)
    assert again.levels() == pytest.approx(first.levels(), abs=0.02)


def test_threads_may_share_a_stream(tmp_path):
    stream = shoot_scheduling.load_adaptive(tmp_path, **RANGE)
    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(lambda _: next(stream)["id"], range(400)))) == 400


def test_show_prints_and_plots_a_folder(certigym, tmp_path):
    stream = shoot_scheduling.load_adaptive(tmp_path / "run", **RANGE)
    assert certigym("show", "run", "--out", "empty.svg").code == 0
    played = train(stream, 0.9, 100)
    assert f"{stream.levels()[SHOOT]:.2f}" in certigym("show", "run", "--out", "levels.svg").out
    assert (tmp_path / "levels.svg").read_bytes() != (tmp_path / "empty.svg").read_bytes()
    [entry] = json.loads(certigym("show", "run", "--json").out)["entries"]
    assert sum(period["mixed"] for period in entry["periods"]) == sum(0 < r < 1 for _, r in played)
