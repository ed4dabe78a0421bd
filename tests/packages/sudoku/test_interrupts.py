import signal

import pytest

from sudoku import PUZZLE
from sudoku.generation import bank
from sudoku.model import Cage, Sudoku
from sudoku.solvers import engine, kernel
from sudoku.variants import kernel as variant_kernel
from tests.packages.sudoku.samples import SLOW
from tests.support import make_tasks


def test_pauses_do_not_change_a_search(monkeypatch):
    plain = [Sudoku(puzzle=entry.puzzle) for entry in bank.specimens()[-5:]]
    tasks = make_tasks("sudoku", 3, min_difficulty=2.3, max_difficulty=2.3)
    unique = [*plain, *(PUZZLE.parse(task.instance) for task in tasks)]
    loose = [one.model_copy(update={"puzzle": "." * 40 + one.puzzle[40:]}) for one in unique]

    def search():
        return [engine.count_solutions(one, most) for one in unique + loose for most in (3, 10**5)]

    whole = search()
    assert {census.solutions for census in whole} == {"one", "several", "unknown"}
    monkeypatch.setattr(kernel, "GUESSES_PER_CALL", 1)
    monkeypatch.setattr(variant_kernel, "WORK_PER_CALL", 0)
    assert search() == whole


def caged_rows():
    """Cages over two rows, whose sums fall one short: a flaw that only search finds."""
    pairs = [tuple(f"r{row}c{column}" for row in (1, 2)) for column in range(1, 17)]
    return tuple(Cage(cells, 17 - (cells[0] == "r1c1")) for cells in pairs)


@pytest.mark.parametrize(
    "sudoku",
    [Sudoku(puzzle=SLOW), Sudoku(puzzle="." * 256, cages=caged_rows())],
    ids=["plain", "variant"],
)
def test_a_signal_is_handled_in_the_middle_of_a_search(sudoku):
    """Signals that come during one compiled call are handled as one, so three need three calls."""
    handled = []

    def interrupt(number, frame):
        handled.append(frame.f_code.co_filename)
        if sum(file.endswith("kernel.py") for file in handled) == 3:
            raise KeyboardInterrupt

    engine.count_solutions(sudoku, 1)  # compiles
    before = signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.01, 0.01)
    try:
        with pytest.raises(KeyboardInterrupt):
            engine.count_solutions(sudoku, 50_000)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
