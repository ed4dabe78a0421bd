import json
from statistics import fmean

import pytest

import sudoku
from certigym import BadInput
from certigym.puzzle.seeding import Rng
from sudoku import PUZZLE, bank, engine, miner
from sudoku.difficulty import SCALES
from sudoku.grid import BY_SIZE, clue_count
from sudoku.symmetry import rearrangement, relabelling
from tests.packages.sudoku.techniques import hardest_technique
from tests.support import make_tasks

SIZES = [4, 6, 9, 16]


def instances(count, at=None, **options):
    if at is not None:
        options |= {"min_difficulty": at, "max_difficulty": at}
    return [PUZZLE.parse(task.instance) for task in make_tasks("sudoku", count, **options)]


def grades(policy, tasks):
    return [PUZZLE.grade(t, PUZZLE.policies[policy](t, Rng(t.puzzle))) for t in tasks]


def invariant(puzzle):
    """Equal for any two puzzles that a symmetry relates, and rarely for others."""
    units = BY_SIZE[9].units
    clues = [cell for cell in range(81) if puzzle[cell] != "."]
    colours = dict.fromkeys(clues, 0)
    groups = [(number >= 18, unit.cells) for number, unit in enumerate(units)]
    groups += [(2, [cell for cell in clues if puzzle[cell] == digit]) for digit in "123456789"]
    groups = [(kind, [cell for cell in cells if cell in colours]) for kind, cells in groups]
    for _ in range(3):
        around = {cell: [] for cell in clues}
        for kind, cells in groups:
            colour = hash((kind, *sorted(colours[cell] for cell in cells)))
            for cell in cells:
                around[cell].append(colour)
        colours = {cell: hash(tuple(sorted(around[cell]))) for cell in clues}
    return tuple(sorted(colours.values()))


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


@pytest.mark.parametrize("split", ["train", "eval"])
def test_the_frontier_needs_ever_more_guesses(split):
    means = [
        fmean(PUZZLE.traits(task)["guesses"] for task in instances(200, at, split=split))
        for at in (1, 1.05, 1.5, 2)
    ]
    assert means == sorted(means)
    assert means[-1] >= 30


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


@pytest.mark.parametrize(("eval_type", "field"), [("solve", "solution"), ("generate", "pins")])
def test_splits_share_nothing_even_on_the_smallest_grid(eval_type, field):
    train, held_out = (
        {getattr(t, field) for t in instances(800, 0, size=4, split=split, eval_type=eval_type)}
        for split in ("train", "eval")
    )
    assert not train & held_out


def test_symmetries_keep_a_puzzle_and_its_invariant():
    rng, geometry, puzzle = Rng(""), BY_SIZE[9], bank.entries()[0]
    images = {relabelling(geometry, rng)(rearrangement(geometry, rng)(puzzle)) for _ in range(30)}
    assert len(images) == 30
    assert {invariant(image) for image in images} == {invariant(puzzle)}
    assert {engine.census(image, 1000).solutions for image in images} == {"one"}


def test_the_bank_holds_unrelated_puzzles_that_need_trial():
    entries = bank.entries()
    assert len(set(map(invariant, entries))) == len(entries) == miner.ENTRIES
    assert {engine.technique(puzzle) for puzzle in entries} == {"trial"}
    assert {engine.census(puzzle, 2000).solutions for puzzle in entries} == {"one"}


def test_a_bank_entry_serves_one_split():
    train, held_out = (
        {invariant(task.puzzle) for task in instances(400, 2, split=split)}
        for split in ("train", "eval")
    )
    assert len(held_out) > 100
    assert not train & held_out


@pytest.mark.parametrize("index", [0, 1000, 2000, 3400])
def test_the_miner_reproduces_the_bank(index):
    assert miner.mine(index) == bank.entries()[index]


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("at", [0, 0.5, 1, 2])
def test_every_task_to_write_can_be_met_but_not_by_its_pins_alone(size, at):
    for task in instances(3, at, size=size, eval_type="generate"):
        assert PUZZLE.grade(task, PUZZLE.solve(task).reply).reward == 1
        assert PUZZLE.solve(task).instance == task.to_json()
        assert not PUZZLE.grade(task, rf"\boxed{{{task.pins.replace('?', '.')}}}").solved
        assert PUZZLE.grade(task, rf"\boxed{{{task.solution}}}").solved == (at == 0)
        assert PUZZLE.grade(task, PUZZLE.prompt(task)).status == "unreadable"
        assert clue_count(task.puzzle) == task.max_clues


def test_no_written_puzzle_serves_two_tasks():
    tasks = instances(40, 0, eval_type="generate")
    wins = [PUZZLE.grade(task, rf"\boxed{{{t.puzzle}}}").solved for task in tasks for t in tasks]
    assert sum(wins) == len(tasks)


@pytest.mark.parametrize("policy", ["clues_plus_ones", "constant"])
def test_lazy_answers_earn_nothing(policy):
    assert fmean(grade.reward for grade in grades(policy, instances(200))) == 0


def test_the_singles_policy_solves_the_singles_band_only():
    assert all(grade.solved for grade in grades("singles", instances(20, difficulty="easy")))
    assert not any(grade.solved for grade in grades("singles", instances(20, 0.8)))


def test_a_shuffled_memorised_puzzle_fits_tiny_tasks_and_no_real_ones():
    def wins(**options):
        tasks = instances(40, 0.5, eval_type="generate", **options)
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
        ({"blanks": 40, "max_difficulty": 0.5}, "blanks and min_difficulty"),
        ({"difficulty": "hard", "min_difficulty": 0.5}, "difficulty and min_difficulty"),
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
