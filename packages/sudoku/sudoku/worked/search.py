"""One try at a puzzle, told as it goes: logic while there is any, and then a guess."""

from collections.abc import Generator, Iterator

from certigym import Rng
from sudoku.model import Sudoku
from sudoku.worked import eliminations, singles, variants
from sudoku.worked.board import DIGIT_OF, Board, each_digit, spell
from sudoku.worked.steps import Elimination, Placement, Wording


class Search:
    def __init__(
        self, sudoku: Sudoku, rng: Rng, *, repeats_rows: bool = False, right_guesses: int = 0
    ) -> None:
        self.rng = rng
        self.repeats_rows = repeats_rows
        """Whether a row is written out again whenever it changes."""
        self.right_guesses = right_guesses
        """How many of the first guesses come from the solution. Nothing else reads it."""
        self.solution = sudoku.solution or ""
        self.board = Board(sudoku.geometry, sudoku.puzzle)
        self.words = Wording.draw(rng)
        self.cells = rng.shuffled(at for at, digit in enumerate(self.board.digits) if not digit)
        self.units = rng.shuffled(range(len(sudoku.geometry.units)))
        self.markings = rng.shuffled(sudoku.markings)
        self.rows = range(sudoku.geometry.size)

    def lines(self) -> Iterator[str]:
        """The working, then the answer."""
        for row in self.rows:
            yield from self._read(row)
        yield from self._finish(guessing=False)
        yield "\\boxed{" + ", ".join(map(self.board.row_text, self.rows)) + "}"

    def _read(self, row: int) -> Iterator[str]:
        """Write a row out, and fill what it forces.

        A small model finds a missing digit best straight after the row, with no other number
        in between, and needs no cell's name to fill a last blank.
        """
        board = self.board
        while step := singles.only_digit_in_row(board, row, self._row(row), self.words):
            board.place(step.cell, step.digit)
            if not board.missing(row):
                yield f"{step.reason}, {self.words.so} it is {board.row_text(row)}"
                return
            yield self._placed(step)
        missing = board.missing(row)
        yield self._row(row) + (f" {self.words.lacks} {spell(missing)}" if missing else "")

    def _finish(self, guessing: bool) -> Generator[str, None, bool]:
        """Fill the board, or else reach a contradiction and return False."""
        words = self.words
        while True:
            board = self.board
            if guessing and (
                dead_end := singles.nothing_fits(board, words)
                or variants.cannot_be_kept(board, self.markings)
            ):
                yield f"{dead_end.reason}, {words.so} {dead_end.conclusion}."
                return False
            if all(board.digits):
                return True
            if placement := self._placement():
                yield self._placed(placement)
                yield from self._write(placement.cell, placement.digit)
            elif elimination := self._elimination():
                yield self._rule_out(elimination)
            elif (yield from self._guess()):
                return True

    def _placement(self) -> Placement | None:
        return singles.only_digit(self.board, self.cells, self.words) or singles.only_place(
            self.board, self.units, self.words
        )

    def _elimination(self) -> Elimination | None:
        return (
            variants.narrow(self.board, self.markings)
            or eliminations.locked_candidates(self.board, self.units)
            or eliminations.subset(self.board, self.units)
        )

    def _guess(self) -> Generator[str, None, bool]:
        before = self.board
        cell = self._cell_to_guess()
        name, options = before.geometry.names[cell], before.candidates[cell]
        if self.right_guesses:
            self.right_guesses -= 1
            digit = DIGIT_OF[self.solution[cell]]
        else:
            digit = self.rng.choice(each_digit(options))
        guess = f"{name}={spell(digit)}"
        yield f"{name} can be {spell(options)}. {self.words.guess} {guess}."
        self.board = before.branch()
        yield from self._write(cell, digit)
        if (yield from self._finish(guessing=True)):
            return True
        undone, self.board = self.board, before
        before.rule_out({cell: digit})
        yield f"Undo the guess {guess} and all since, and rule out {spell(digit)} from {name}."
        if self.repeats_rows:
            changed = (row for row in self.rows if undone.row_text(row) != before.row_text(row))
            yield from map(self._row, changed)
        return False

    def _cell_to_guess(self) -> int:
        """One with fewest digits; of those, the one whose guess is likeliest to force others."""
        candidates = self.board.candidates
        fewest = min(digits.bit_count() for digits in candidates if digits)

        def peers_forced(cell: int) -> int:
            pairs = (candidates[peer] for peer in self.board.peers[cell])
            return sum(
                (pair & candidates[cell]).bit_count() for pair in pairs if pair.bit_count() == 2
            )

        return max((c for c in self.cells if candidates[c].bit_count() == fewest), key=peers_forced)

    def _placed(self, step: Placement) -> str:
        name = self.board.geometry.names[step.cell]
        return f"{step.reason}, {self.words.so} {name}={spell(step.digit)}."

    def _write(self, cell: int, digit: int) -> Iterator[str]:
        self.board.place(cell, digit)
        if self.repeats_rows:
            yield self._row(cell // self.board.geometry.size)

    def _rule_out(self, step: Elimination) -> str:
        self.board.rule_out(step.digits_by_cell)
        cells_by_digits: dict[int, list[int]] = {}
        for cell, digits in step.digits_by_cell.items():
            cells_by_digits.setdefault(digits, []).append(cell)
        parts = [
            f"{spell(digits)} from {self.board.cell_names(cells)}"
            for digits, cells in cells_by_digits.items()
        ]
        return f"{step.reason}, {self.words.so} rule out {'; '.join(parts)}."

    def _row(self, row: int) -> str:
        return f"Row {row + 1}: {self.board.row_text(row)}"
