import json
import random
import re
from collections import Counter
from contextlib import suppress
from functools import cache

import pytest

import sudoku
from certigym import BadInput, Rng
from certigym.puzzle import spec
from sudoku import PUZZLE, Sudoku, worked
from sudoku.worked.search import Search
from tests.packages.sudoku import oracle
from tests.packages.sudoku.step_checker import FalseStep, check
from tests.support import make_tasks


@cache
def generated(count, low, high=None, **options):
    span = {"min_difficulty": low, "max_difficulty": low if high is None else high}
    return [json.loads(task.instance) for task in make_tasks("sudoku", count, **span, **options)]


@cache
def variants():
    shapes = [(4, 16)] * 10 + [(6, 30)] * 6 + [(9, 45), (16, 40)]
    return [oracle.random_variant(s, random.Random(n), b) for n, (s, b) in enumerate(shapes)]


def explained(task):
    return sudoku.explain(json.dumps(task))


def kinds_of_step(tasks):
    return sum((check(task, explained(task)) for task in tasks), Counter())


@pytest.mark.parametrize(("size", "count"), [(4, 40), (6, 40), (9, 40), (16, 5)])
def test_every_step_is_true_from_the_on_ramp_to_the_top_of_the_standard_range(size, count):
    assert kinds_of_step(generated(count, -1, 1, size=size))["only digit"]


def test_hard_puzzles_use_every_technique_and_guesses_are_sometimes_wrong():
    kinds = kinds_of_step(generated(30, 0.7, 1.5))
    assert kinds.keys() >= {"only digit", "only place", "locked", "naked subset", "hidden subset"}
    assert 0.2 < kinds["undo"] / kinds["guess"] < 0.8


def test_every_step_of_a_variant_is_true():
    assert kinds_of_step(variants()).keys() >= {"cage", "thermo", "arrow"}


@pytest.mark.parametrize("size", [4, 6, 9])
def test_generated_variants_are_worked_up_to_the_top_of_the_standard_range(size):
    tasks = generated(12, -1, 1, size=size, variants="killer,thermo,arrow")
    assert kinds_of_step(tasks).keys() >= {"cage", "thermo", "arrow"}


def test_a_frontier_variant_is_worked_with_guesses_where_it_fits():
    fitting = []
    for task in generated(8, 2.1):
        with suppress(BadInput):
            fitting.append(check(task, explained(task)))
    assert len(fitting) >= 6
    assert sum(fitting, Counter())["undo"]


def test_it_guesses_only_where_the_rated_techniques_run_out():
    for task in generated(40, 0.4, 1):
        kinds = check(task, explained(task))
        eliminates = bool(kinds.keys() - {"only digit", "only place"})
        assert bool(kinds["guess"]) == (task["technique"] == "trial")
        assert eliminates == (task["technique"] != "singles")


def test_the_foot_of_the_ramp_reads_each_row_and_fills_it():
    task = {"puzzle": "34211.3443122143"}
    lines = re.sub("needs|is missing", "lacks", explained(task)).replace("hence", "so")
    assert lines.splitlines() == [
        "Row 1: 3 4 2 1",
        "Row 2: 1 . 3 4 lacks 2, so it is 1 2 3 4",
        "Row 3: 4 3 1 2",
        "Row 4: 2 1 4 3",
        r"\boxed{3 4 2 1, 1 2 3 4, 4 3 1 2, 2 1 4 3}",
    ]


def test_order_and_wording_vary():
    task = PUZZLE.parse(json.dumps(generated(1, 0.4)[0]))
    texts = ["\n".join(worked.explainer(task, Rng(str(seed)))) for seed in range(8)]
    assert len({tuple(re.findall(r"r\dc\d=", text)) for text in texts}) == len(texts)
    assert len({re.search("lacks|needs|is missing", text)[0] for text in texts}) > 1


def test_a_search_does_not_read_the_solution():
    task = PUZZLE.parse(json.dumps(generated(1, 1)[0]))
    assert worked.explainer(task, Rng("")) == worked.explainer(Sudoku(puzzle=task.puzzle), Rng(""))


def test_a_long_search_is_told_briefly_and_then_with_right_guesses(monkeypatch):
    [task] = generated(1, 2)
    lucky = Search(PUZZLE.parse(json.dumps(task)), Rng(""), right_guesses=81)
    monkeypatch.setattr(worked, "MAX_WORKED_CHARS", limit := len("\n".join(lucky.lines())) + 200)
    text = explained(task)
    assert check(task, text)["guess"]
    assert len(text) <= limit


def test_what_cannot_be_worked_is_refused_by_name(monkeypatch):
    with pytest.raises(BadInput, match=r"writing a sudoku.*eval_type=solve"):
        explained(generated(1, 0, eval_type="generate")[0])
    for module in (worked, spec):
        monkeypatch.setattr(module, "MAX_WORKED_CHARS", 300)
    with pytest.raises(BadInput, match="too hard to explain"):
        explained(variants()[-1])


def test_the_reasoning_alone_holds_no_answer():
    for task in generated(40, -1, 1, size=4):
        reasoning = PUZZLE.work(json.dumps(task)).reasoning
        assert sudoku.grade(json.dumps(task), reasoning).status == "unreadable"


def test_a_false_step_is_caught_wherever_it_is_planted():
    rng, planted = random.Random(0), set()
    for task in [*generated(30, 0.7, 1.5)[:12], *variants()[:16]]:
        lines = explained(task).split("\n")
        for number, line in enumerate(lines):
            form = re.sub(r"(?i)r\dc\d|row|column|box|\W|\d", "", line)
            if form in planted:
                continue
            planted.add(form)
            last_digit = [*re.finditer(r"(?<![rc])[1-9]", line)][-1]
            said = set(re.findall(r"\d", line))
            other = rng.choice(
                sorted(set("123456789") - said or set("123456789") - {last_digit[0]})
            )
            false = line[: last_digit.start()] + other + line[last_digit.end() :]
            with pytest.raises(FalseStep, match=re.escape(false)):
                check(task, "\n".join([*lines[:number], false, *lines[number + 1 :]]))
    assert len(planted) > 50


@pytest.mark.parametrize("dropped", ["Undo", "uess", "rule out", "nothing fits|no place"])
def test_a_missing_step_is_caught(dropped):
    task, text = next((t, x) for t in generated(30, 0.7, 1.5) if "Undo" in (x := explained(t)))
    kept = [line for line in text.split("\n") if not re.search(dropped, line)]
    with pytest.raises(FalseStep):
        check(task, "\n".join(kept))
