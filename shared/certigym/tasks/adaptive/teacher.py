"""One entry's level: read its outcomes, keep a checkpoint, and aim the next task."""

import logging
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from certigym.errors import BadInput
from certigym.puzzle.dial import DECIMALS, MAX_DIFFICULTY, MIN_DIFFICULTY, Dial
from certigym.tasks.adaptive import CHECKPOINT, CHECKPOINTS
from certigym.tasks.adaptive.belief import Belief
from certigym.tasks.adaptive.history import History
from certigym.tasks.adaptive.outcomes import OutcomeReader, entry_folder
from certigym.tasks.generation import Entry
from certigym.tasks.saving import save

TASKS_PER_CHECKPOINT = 500
SECONDS_PER_CHECKPOINT = 60
SEGMENTS_PER_TASK = 16
"""With more files than this to look at, the log is read for every few tasks, not for each."""
SECONDS_PER_READING = 1.0
REMEMBERED_TASKS = 8192
"""How long a task's rollouts may straggle and still count as one group."""
CORRELATION = 0.2
"""Between rollouts of one task, which may be easier or harder than its difficulty says."""
SPREAD = 0.7
"""Tasks are spread over this much of the belief: widely while it is vague, narrowly once sure."""
MAX_BLIND_RATE = 0.6

logger = logging.getLogger(__name__)


@dataclass
class Syllabus:
    """What a teacher needs to know of its entry."""

    name: str
    low: float
    high: float
    blind_rates: dict[float, float]

    @classmethod
    def of(cls, entry: Entry) -> "Syllabus":
        steps = range(round(MIN_DIFFICULTY * 10), round(MAX_DIFFICULTY * 10) + 1)
        low, high = entry.config.difficulty_range
        levels = {min(max(step / 10, low), high) for step in steps}
        rates = {level: entry.puzzle.blind_rate(level, entry.config.tasks) for level in levels}
        replies = max(entry.config.turns.max_attempts, entry.config.turns.max_turns)
        if replies > 1:  # each is another guess
            rates = {level: 1 - (1 - rate) ** replies for level, rate in rates.items()}
        return cls(entry.name, low, high, rates)


@dataclass
class Checkpoint:
    """A belief, and how much of the log it holds. Any teacher's will do, so the last one wins."""

    syllabus: Syllabus
    belief: list[float]
    offsets: dict[str, int]
    history: History


_CHECKPOINT = TypeAdapter(Checkpoint)


class Teacher:
    def __init__(self, folder: Path, syllabus: Syllabus | None = None) -> None:
        """`folder` is the entry's own. Without a syllabus, the one in its checkpoint is used."""
        self._file = folder / CHECKPOINT
        saved = _read_checkpoint(self._file)
        if saved is None:
            if syllabus is None:
                raise BadInput(f"adaptive: {self._file} is damaged; the next start rebuilds it")
            saved = Checkpoint(syllabus, [], {}, History())
            save(self._file, _CHECKPOINT.dump_json(saved) + b"\n")
        self.syllabus = syllabus or saved.syllabus
        self._belief = Belief(self.syllabus.low, self.syllabus.high, saved.belief)
        self.history = saved.history
        self._blind_rate = Dial(self.syllabus.blind_rates)
        self._reader = OutcomeReader(folder, saved.offsets)
        self._groups: dict[int, tuple[int, int]] = {}
        self._aimed_since_reading = self._tasks_since_saving = 0
        self._read_at = self._saved_at = -float("inf")

    @classmethod
    def of(cls, entry: Entry) -> "Teacher":
        return cls(entry_folder(str(entry.config.tasks.adaptive), entry.name), Syllabus.of(entry))

    def level(self) -> float:
        """The difficulty at which the model now solves about half."""
        self._read()
        return self._within_range(0.5)

    def aim(self, chance: float) -> float:
        """The difficulty of the next task, given a number drawn evenly from 0 to 1."""
        self._aimed_since_reading += 1
        now = time.monotonic()
        affordable = self._aimed_since_reading * SEGMENTS_PER_TASK >= len(self._reader.offsets)
        if affordable or now - self._read_at > SECONDS_PER_READING:
            self._read()
        overdue = now - self._saved_at > SECONDS_PER_CHECKPOINT
        if overdue or self._tasks_since_saving >= TASKS_PER_CHECKPOINT:
            self._save()
        return self._within_range(0.5 + SPREAD * (chance - 0.5))

    def _within_range(self, quantile: float) -> float:
        ability = round(self._belief.quantile(quantile), DECIMALS) + 0.0
        return min(max(ability, self.syllabus.low), self.syllabus.high)

    def _read(self) -> None:
        self._aimed_since_reading, self._read_at = 0, time.monotonic()
        rollouts: Counter[tuple[int, float]] = Counter()
        solved: Counter[int] = Counter()
        try:
            for outcome in self._reader.read_new():
                rollouts[outcome.task, outcome.difficulty] += 1
                solved[outcome.task] += outcome.solved
        except OSError as error:  # a shared file system may be back by the next task
            logger.warning("adaptive: cannot read outcomes in %s: %s", self._file.parent, error)
        for (task, difficulty), count in rollouts.items():
            self._learn(task, difficulty, count, min(solved[task], count))

    def _learn(self, task: int, difficulty: float, rollouts: int, solved: int) -> None:
        """Take in more rollouts of one task."""
        before, solved_before = self._groups.get(task, (0, 0))
        after, solved_after = self._groups[task] = before + rollouts, solved_before + solved
        if len(self._groups) > 2 * REMEMBERED_TASKS:
            self._groups = dict(list(self._groups.items())[-REMEMBERED_TASKS:])
        if not before:
            self._belief.drift()
            self._tasks_since_saving += 1
        worth = (_independent(after) - _independent(before)) / rollouts
        blind_rate = min(self._blind_rate.at(difficulty), MAX_BLIND_RATE)
        self._belief.observe(difficulty, blind_rate, worth * solved, worth * (rollouts - solved))

        period = self.history.periods[-1] if before else self.history.period_for_new_task()
        period.tasks += not before
        period.rollouts += rollouts
        period.solved += solved
        period.groups += (after > 1) - (before > 1)
        period.mixed += (0 < solved_after < after) - (0 < solved_before < before)
        period.level = self._within_range(0.5)

    def _save(self) -> None:
        self._tasks_since_saving, self._saved_at = 0, time.monotonic()
        state = Checkpoint(
            self.syllabus, self._belief.weights(), self._reader.offsets, self.history
        )
        try:
            save(self._file, _CHECKPOINT.dump_json(state) + b"\n")
        except OSError as error:  # the log still holds what the last checkpoint lacks
            logger.warning("adaptive: cannot save %s: %s", self._file, error)


def teachers_in(folder: Path) -> list[Teacher]:
    """A teacher for each entry that has ever used the folder; none if it is no adaptive folder."""
    return [Teacher(file.parent) for file in sorted(folder.glob(CHECKPOINTS))]


def _read_checkpoint(file: Path) -> Checkpoint | None:
    """None if it is missing or damaged. The level is then found again from the log."""
    try:
        return _CHECKPOINT.validate_json(file.read_bytes().partition(b"\n")[0])
    except FileNotFoundError:
        return None
    except ValueError:
        logger.warning("adaptive: %s is damaged, so only the latest outcomes count", file)
        return None


def _independent(rollouts: int) -> float:
    """How many independent outcomes this many rollouts of one task are worth."""
    return rollouts / (1 + CORRELATION * (rollouts - 1))
