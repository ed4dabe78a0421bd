import json
import re

import pytest

import sudoku
from certigym import BadInput, Rng
from sudoku import PUZZLE, Sudoku
from sudoku.moves import MOVES
from tests.support import make_tasks

SOLUTION = "3421123443122143"
SMALL = Sudoku(puzzle="3..11.344.1.214.", solution=SOLUTION)


def boxed(content):
    return rf"\boxed{{{content}}}"


def after(*replies, task=SMALL, turns=9, **options):
    episode = sudoku.play(task, max_turns=turns, **options)
    return episode, [episode.step(reply) for reply in replies][-1]


@pytest.mark.parametrize(
    "reply",
    [
        boxed("r1c2=4, r2c2=2"),
        boxed("R1C2 = 4; R2C2 = 2."),
        boxed(r"r_{1}c_{2}=4,\ \text{r2c2}=2"),
        boxed(r"\{r1c2=4 \text{ and } r2c2=2\}"),
        boxed(r"\begin{aligned}r1c2&=4\\r2c2&=2\end{aligned}"),
        boxed('"r1c2": 4, "r2c2": "2"'),
        boxed("r1c2=4, r2c2=2, r1c2=4, r1c1=3"),
        boxed("34.1 1234 4.1. 214."),
        boxed(".4.. .2.. .... ...."),
        f"Not {boxed('r1c3=4')} but <answer>r1c2=4\nr2c2=2</answer>",
    ],
)
def test_a_move_is_read_however_it_is_laid_out(reply):
    assert after(reply)[0].placed.grid == "34.112344.1.214."


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("r1c2=4", r"no \\boxed"),
        ("3 4 . 1\n1 . 3 4\n4 . 1 .\n2 1 4 .", "unfinished"),
        (boxed(""), "0 cells"),
        (boxed("r1c2=4 or 2"), "holds 'or 2'"),
        (boxed("r1c2=4, 2"), "holds '2'"),
        (boxed(r"r1c2 \neq 2"), "lists cells as in"),
        (boxed("r1c2=4, r1c2=2"), "two different values"),
        (boxed("r1c2=4, r5c1=1"), "r1c1 to r4c4, not r5c1"),
        (boxed("r1c2=5"), "digits 1234, not 5"),
        (boxed("r1c2=12"), "digits 1234, not 12"),
        (boxed("r1c2=4, r1c3="), "holds 'r1c3='"),
        (boxed("r1c2=4") + r" \boxed{r1c3=2", "never closed"),
    ],
)
def test_an_unreadable_move_changes_nothing_and_gets_the_reason(reply, reason):
    episode, step = after(reply)
    assert episode.placed.grid == SMALL.puzzle
    assert re.search(reason, step.feedback)


def test_a_move_replaces_or_takes_back_and_a_clue_comes_back():
    episode, step = after(boxed("r1c2=2, r1c3=4, r2c2=4, r1c1=4"))
    assert "r1c1 must be 3" in step.feedback
    episode.step(boxed("r1c2=4, r1c3=., r2c2=0, r1c1=."))
    assert (episode.placed.grid, episode.on_track()) == ("34.11.344.1.214.", True)


def test_feedback_shows_the_grid_the_blanks_and_the_broken_rules():
    assert after(boxed("r1c2=4, r1c3=4, r2c2=2"))[1].feedback == (
        "The grid is now:\n3 4 4 1\n1 2 3 4\n4 . 1 .\n2 1 4 .\n"
        "Left to place: r3c2, r3c4 and r4c4.\n"
        "Broken rules:\n- Row 1 repeats 4.\n- Column 3 repeats 4.\n- Box 2 repeats 4.\n"
        "Turns left: 8."
    )


def test_feedback_is_the_same_whichever_solution_is_stored():
    endings = ("43122143", "21434312")
    tasks = [Sudoku(puzzle="34211234........", solution=f"34211234{end}") for end in endings]
    played = [after(boxed("r3c1=4, r3c2=3"), task=task) for task in tasks]
    assert len({step.feedback for _, step in played}) == 1
    assert [episode.on_track() for episode, _ in played] == [True, False]


def test_a_marking_is_broken_as_soon_as_the_placed_digits_break_it():
    fields = {
        "puzzle": "." * 16,
        "solution": SOLUTION,
        "cages": [{"cells": ["r1c3", "r1c4"], "sum": 3}],
        "thermos": [["r2c1", "r2c2", "r2c3"]],
        "arrows": [["r3c2", "r3c3", "r3c4"]],
    }
    episode, step = after(boxed("r1c3=2, r2c2=2, r3c3=1, r3c4=2"), task=json.dumps(fields))
    assert "No rule is broken" in step.feedback
    episode.step(boxed("r1c3=4, r2c2=., r2c1=3, r2c3=2, r3c2=1, r3c3=3, r3c4=."))
    assert [found.message for found in episode.progress.violations] == [
        "The cage of r1c3 and r1c4 already sums to 4, not 3.",
        "The thermometer from r2c1 to r2c3 does not rise: r2c1 is 3 and r2c3 is 2.",
        "The rest of the arrow from r3c2 to r3c4 already sums to 3, but r3c2 is 1.",
    ]


@pytest.mark.parametrize("reward", ["shaped", "additive", "binary"])
@pytest.mark.parametrize(
    "answer", [boxed(SOLUTION), SOLUTION, boxed(SOLUTION[:-1] + "1"), boxed("1" * 16)]
)
def test_what_is_placed_at_the_end_is_graded_as_one_answer(answer, reward):
    episode, step = after(boxed("r1c2=2"), answer, turns=2, reward=reward)
    assert episode.grade == sudoku.grade(SMALL, answer, reward=reward)
    assert (step.done, step.reward) == (True, episode.grade.reward)


def test_a_16x16_takes_letters_and_two_digit_rows():
    task = PUZZLE.parse(make_tasks("sudoku", 1, size=16, max_difficulty=0)[0].instance)
    moves = MOVES.split(task, boxed(task.solution), 3)
    assert after(*map(str.lower, moves), task=task)[1].reward == 1


def test_the_example_move_cannot_win_even_where_it_is_right():
    solution = "4312213412433421"
    assert (solution[1], solution[15]) == ("3", "1")
    for blanks in ({1}, {15}, {1, 15}, {6}):
        puzzle = "".join("." if cell in blanks else digit for cell, digit in enumerate(solution))
        episode = sudoku.play(Sudoku(puzzle=puzzle, solution=solution), max_turns=2)
        step = episode.step(episode.prompt[-1]["content"])
        assert "could not be read" not in step.feedback
        assert episode.finish().reward == 0


@pytest.mark.parametrize(("difficulty", "least", "most"), [(1, 0, 0), (0, 12, 24), (-1, 30, 30)])
def test_probing_wins_only_easy_puzzles(difficulty, least, most):
    wins = 0
    for task in make_tasks("sudoku", 30, min_difficulty=difficulty, max_difficulty=difficulty):
        episode, rng = sudoku.play(task.instance, max_turns=20), Rng("")
        while not episode.done:
            episode.step(MOVES.probe(episode.instance, episode.placed, episode.progress, rng))
        wins += episode.grade.solved
    assert least <= wins <= most


def test_writing_is_not_played_in_moves():
    with pytest.raises(BadInput, match=r"max_turns.*eval_type=generate"):
        sudoku.load_dataset(1, eval_type="generate", max_turns=5)
    with pytest.raises(BadInput, match=r"max_turns.*writing"):
        sudoku.play(make_tasks("sudoku", 1, eval_type="generate")[0].instance, max_turns=5)
