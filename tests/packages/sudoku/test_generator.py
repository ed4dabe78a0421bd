import json
from statistics import fmean

import pytest

import sudoku
from certigym import BadInput
from sudoku import PUZZLE
from sudoku.difficulty import SCALES
from sudoku.grid import clue_count
from sudoku.solvers import engine
from tests.packages.sudoku.samples import grades, instances
from tests.packages.sudoku.techniques import hardest_technique
from tests.support import make_tasks

SIZES = [4, 6, 9, 16]


@pytest.mark.parametrize(("size", "count"), [(6, 3), (9, 6), (16, 1)])
@pytest.mark.parametrize(
    ("at", "technique"),
    [(0.5, "singles"), (0.6, "locked_candidates"), (0.7, "subsets"), (0.8, "trial"), (2, "trial")],
)
def test_difficulty_sets_the_technique(size, count, at, technique):
    for task in instances(count, at, size=size):
        assert task.technique == hardest_technique(task.puzzle) == technique
        assert engine.census(task.puzzle, 10_000)[:2] == ("one", task.solution)


def test_a_4x4_tops_out_at_singles():
    tasks = instances(20, 2, size=4)
    assert {(task.technique, task.puzzle.count(".")) for task in tasks} == {("singles", 12)}


def test_singles_get_ever_more_blanks():
    blanks = [{task.puzzle.count(".") for task in instances(5, at)} for at in (0, 0.2, 0.5)]
    assert blanks == [{35}, {43}, {54}]
    assert min(task.puzzle.count(".") for task in instances(500, max_difficulty=2)) >= 35


@pytest.mark.parametrize("size", SIZES)
def test_the_on_ramp_grows_from_one_blank(size):
    steps = [instances(1, step / 10, size=size)[0] for step in range(-10, 1)]
    blanks = [task.puzzle.count(".") for task in steps]
    assert blanks == sorted(blanks)
    assert (blanks[0], blanks[-1]) == (1, {4: 6, 6: 15, 9: 35, 16: 110}[size])
    assert all(PUZZLE.solve(task).instance == task.to_json() for task in steps)


@pytest.mark.parametrize(
    ("at", "options"),
    [(-1, {"size": 4}), (-1, {}), (0, {"size": 4, "eval_type": "generate"})],
)
def test_where_no_row_needs_a_guess_the_blind_rate_is_what_noise_wins(at, options):
    wins = fmean(grade.solved for grade in grades("random", instances(1500, at, **options)))
    stated = PUZZLE.blind_rate(at, PUZZLE.options.parse(options))
    assert wins == pytest.approx(stated, rel=0.35)


@pytest.mark.parametrize(
    ("at", "options"),
    [(-0.75, {}), (-0.6, {}), (-0.5, {}), (-0.5, {"size": 4}), (-1, {"variants": ["killer"]})],
)
def test_the_blind_rate_counts_lucky_row_shuffles(at, options):
    tasks = instances(300, at, **options)
    best = max(fmean(g.solved for g in grades(name, tasks)) for name in PUZZLE.blind_policies)
    assert 0.08 < best < 0.5
    assert best == pytest.approx(PUZZLE.blind_rate(at, PUZZLE.options.parse(options)), abs=0.07)


@pytest.mark.parametrize(("blanks", "label"), [(1, -1), (8, -0.5), (35, 0), (54, 0.5)])
def test_blanks_are_labelled_where_they_lie_on_the_dial(blanks, label):
    assert {task.difficulty for task in make_tasks("sudoku", 2, blanks=blanks)} == {label}


@pytest.mark.parametrize("options", [{"size": 16}, {"eval_type": "generate"}, {"variants": []}])
def test_without_variants_the_dial_ends_at_2(options):
    whole = PUZZLE.options.parse({"min_difficulty": -1, "max_difficulty": 3, **options})
    assert whole.difficulty_range() == (-1, 2)
    with pytest.raises(BadInput, match=f"{next(iter(options))}=.*min_difficulty 2.5"):
        sudoku.load_dataset(1, min_difficulty=2.5, max_difficulty=3, **options)


def test_easy_and_hard():
    assert {task.technique for task in instances(100, difficulty="easy")} == {"singles"}
    assert {task.technique for task in instances(100, difficulty="hard")} == {"trial"}


@pytest.mark.parametrize("size", SIZES)
def test_blanks_are_met_exactly_or_refused(size):
    most = SCALES[size].most_blanks
    for blanks in (1, most * 3 // 4, most):
        for task in instances(2, size=size, blanks=blanks):
            assert task.puzzle.count(".") == blanks
            assert PUZZLE.solve(task).instance == task.to_json()
    with pytest.raises(BadInput, match="blanks"):
        sudoku.load_dataset(1, size=size, blanks=most + 1)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("at", [-1, 0, 1, 2])
def test_every_task_to_write_can_be_met_but_not_by_its_pins_alone(size, at):
    for task in instances(3, at, size=size, eval_type="generate"):
        assert PUZZLE.grade(task, PUZZLE.solve(task).reply).reward == 1
        assert PUZZLE.solve(task).instance == task.to_json()
        assert not PUZZLE.grade(task, rf"\boxed{{{task.pins.replace('?', '.')}}}").solved
        assert PUZZLE.grade(task, rf"\boxed{{{task.solution}}}").solved == (at == -1)
        assert PUZZLE.grade(task, PUZZLE.prompt(task)).status == "unreadable"
        assert clue_count(task.puzzle) == task.max_clues


@pytest.mark.parametrize("size", [6, 9])
def test_evenly_spread_clues_win_on_the_on_ramp_only(size):
    def wins(**options):
        tasks = instances(200, size=size, eval_type="generate", **options)
        return fmean(grade.solved for grade in grades("even_spread", tasks))

    assert wins() <= 0.25
    assert wins(at=-0.5) > 0.7


def test_a_prompt_leaves_out_a_cap_that_cannot_bind():
    loose, tight = (PUZZLE.prompt(instances(1, at, eval_type="generate")[0]) for at in (-1, 0))
    for words in ("at most 31 clues", "limit", "a dot"):
        assert words in tight
    assert not any(words in loose for words in ("at most", "limit", "a dot"))


def test_no_written_puzzle_serves_two_tasks():
    tasks = instances(40, -1, eval_type="generate")
    wins = [PUZZLE.grade(task, rf"\boxed{{{t.puzzle}}}").solved for task in tasks for t in tasks]
    assert sum(wins) == len(tasks)


@pytest.mark.parametrize("policy", ["ones", "clues_plus_ones", "constant"])
def test_lazy_answers_earn_nothing(policy):
    assert fmean(grade.reward for grade in grades(policy, instances(200))) == 0


def test_ignoring_the_variants_is_a_guess():
    def wins(at):
        tasks = instances(40, at, variants="thermo")
        return fmean(grade.solved for grade in grades("ignore_variants", tasks))

    assert 0.25 < wins(-1) < 0.75
    assert wins(1) == 0


def test_the_singles_policy_solves_the_singles_band_only():
    assert all(grade.solved for grade in grades("singles", instances(20, difficulty="easy")))
    assert not any(grade.solved for grade in grades("singles", instances(20, 0.8)))


def test_a_shuffled_memorised_puzzle_fits_tiny_tasks_and_no_real_ones():
    def wins(**options):
        tasks = instances(40, -0.5, eval_type="generate", **options)
        return sum(grade.solved for grade in grades("relabel_and_shuffle", tasks))

    assert wins(size=4) > 20
    assert wins(size=9) == 0


@pytest.mark.parametrize("policy", ["constant", "random", "singles"])
def test_the_shown_policies_answer_in_generate_mode(policy):
    tasks = instances(10, eval_type="generate")
    assert "unreadable" not in {grade.status for grade in grades(policy, tasks)}


def test_each_split_has_its_own_count():
    counts = {"num_train_examples": 5, "num_eval_examples": 2}
    assert len(sudoku.load_dataset(**counts)) == 5
    assert len(sudoku.load_dataset(split="eval", **counts)) == 2
    assert len(sudoku.load_dataset(3, num_eval_examples=2)) == 3


def test_a_saved_config_that_names_every_default_loads():
    options = PUZZLE.options.parse({"blanks": 45})
    assert PUZZLE.options.parse(json.loads(options.model_dump_json())) == options


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"size": 8}, "size"),
        ({"blanks": 0}, "blanks"),
        ({"blanks": 40, "difficulty": "easy"}, "blanks and difficulty"),
        ({"blanks": 54, "max_difficulty": 0.1}, "blanks=54.*max_difficulty"),
        ({"difficulty": "easy", "min_difficulty": 0.7}, "difficulty=easy.*min_difficulty"),
        ({"variants": "jigsaw"}, "variants"),
        ({"variants": "killer", "size": 16}, "variants.*size=16"),
        ({"variants": "killer", "eval_type": "generate"}, "variants.*eval_type"),
        ({"variants": "killer", "blanks": 40}, "variants.*blanks"),
        ({"variants": "killer", "difficulty": "hard"}, "variants.*difficulty"),
        ({"variants": "killer", "source": "a.csv"}, "variants.*source"),
        ({"difficulty": "hard", "size": 4}, "size=4"),
        ({"blanks": 40, "eval_type": "generate"}, "blanks"),
        ({"blanks": 40, "source": "a.csv"}, "blanks"),
        ({"eval_type": "generate", "source": "a.csv"}, "eval_type"),
        ({"difficulty": "easy", "source": "a.jsonl"}, "difficulty"),
        ({"correctness_decay": 0}, "correctness_decay"),
        ({"num_eval_examples": 0}, "num_eval_examples"),
    ],
)
def test_impossible_options_are_refused_by_name(options, named):
    with pytest.raises(BadInput, match=named):
        sudoku.load_dataset(**options)
