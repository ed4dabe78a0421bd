"""What the README of bimanual chore scheduling claims, measured."""

import gc
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from statistics import fmean, median, quantiles
from typing import Annotated, NamedTuple

import typer

from bimanual_chore_scheduling import ENVIRONMENT, PUZZLE, play
from bimanual_chore_scheduling.model import Chores
from bimanual_chore_scheduling.moves import MOVES
from calibration.markdown import publish
from calibration.speed.timing import cpu_seconds, figure
from certigym import Grade, Rng
from certigym.analysis.tables import Table
from certigym.puzzle.episode import MoveEpisode
from certigym.puzzle.spec import DEFAULT_TIME_LIMIT
from certigym.puzzle.validation import cross_check

SEED = 7301
TURNS = 20
LEVELS = (-1, -0.85, -0.5, 0, 0.5, 1, 1.5, 2, 2.5, 3)


class Sample(NamedTuple):
    tasks: list[Chores]
    seconds: list[float]
    """CPU time to draw and prove each."""


@cache
def sample(count: int, low: float, high: float, split: str = "train") -> Sample:
    """`count` tasks up to difficulty 1, a fifth as many up to 2, and a twentieth above."""
    count //= 1 if high <= 1 else 5 if high <= 2 else 20
    band = {"min_difficulty": low, "max_difficulty": high}
    config = ENVIRONMENT.configure({"num_examples": count, "seed": SEED, "split": split, **band})
    made = Sample([], [])
    gc.freeze()  # Or a collection of the earlier samples would be timed as a slow proof.
    for job in ENVIRONMENT.jobs(config):
        began = time.process_time()
        task = job.make()
        made.seconds.append(time.process_time() - began)
        made.tasks.append(PUZZLE.parse(task.instance))
    return made


def lazy_policies(count: int) -> Table:
    rows = []
    for level in LEVELS:
        tasks = sample(count, level, level).tasks
        cells = [
            f"{fmean(g.reward for g in grades):.3f} ({fmean(g.solved for g in grades):.1%})"
            for grades in map(partial(_grades, tasks), PUZZLE.policies)
        ]
        rows.append([f"{level:g}", f"{len(tasks):,}", *cells])
    return Table(
        "Lazy policies: shaped reward (share solved)",
        ["difficulty", "tasks", *PUZZLE.policies],
        rows,
        f"The first {len(PUZZLE.blind_policies)} policies are blind.",
    )


def variety(count: int) -> Table:
    rows = []
    for level in LEVELS:
        tasks = sample(count, level, level).tasks
        traits = [PUZZLE.traits(chores) for chores in tasks]
        shares = (
            len(set(map(_outline, tasks))) / len(tasks),
            fmean(bool(found["joins"]) for found in traits),
            fmean(found["closed-form bound"] == "exceeded" for found in traits),
            median(float(found["greedy's makespan premium"]) for found in traits),
        )
        rows.append([f"{level:g}", str(len(tasks[0].tasks)), *(f"{s:.1%}" for s in shares)])
    return Table(
        "What the tasks are like",
        [
            "difficulty",
            "size",
            "distinct outlines",
            "with a join",
            "above the bound",
            "greedy is over by",
        ],
        rows,
        "On the tasks of the first table. An outline is a task without its names, durations and "
        "choice of arm. The last column is the median for `critical_path_first`.",
    )


def proofs(count: int) -> Table:
    rows = []
    for level in LEVELS:
        train, held_out = (sample(count, level, level, s).seconds for s in ("train", "eval"))
        both = train + held_out
        spread = (median(both), quantiles(both, n=100, method="inclusive")[-1], max(both))
        rows.append([f"{level:g}", f"{len(both):,}", *(figure(1e3 * s) for s in spread)])
    return Table(
        "Drawing and proving a task",
        ["difficulty", "tasks", "median, ms", "99%, ms", "most, ms"],
        rows,
        "CPU time on one core, rejected draws included. Half of the tasks are from each split.",
    )


def cross_checks(count: int) -> Table:
    rows = []
    for low, high, share in ((-1, 0, 1), (0.5, 1, 0.1), (2, 2, 0.1), (2.5, 2.5, 0.2), (3, 3, 1)):
        tasks = sample(count, low, high).tasks
        outcomes, seconds = [], []
        for chores in tasks[: max(1, round(share * len(tasks)))]:
            began = time.process_time()
            outcomes.append(cross_check(PUZZLE, chores.to_json(), DEFAULT_TIME_LIMIT).outcome)
            seconds.append(time.process_time() - began)
        tally = [f"{outcomes.count(name):,}" for name in ("agreed", "disagreed", "unchecked")]
        band = f"{low:g}" if low == high else f"{low:g} to {high:g}"
        rows.append([band, *tally, figure(median(seconds)), figure(max(seconds))])
    header = ["difficulty", "agreed", "disagreed", "unchecked", "median CPU s", "most CPU s"]
    return Table("Cross-checks", header, rows)


def in_moves(count: int) -> Table:
    steps, verdicts = [], []
    for chores in sample(count // 10, 0, 1).tasks:
        # The greedy schedule mostly leaves the track somewhere, so both answers are timed.
        for reply in (
            PUZZLE.solve(chores).reply,
            PUZZLE.policies["critical_path_first"](chores, Rng("")),
        ):
            episode = play(chores, max_turns=TURNS)
            for move in MOVES.split(chores, reply or "", TURNS // 2):
                verdicts.append(cpu_seconds(episode.on_track))
                steps.append(cpu_seconds(partial(episode.step, move)))
    probed = [_probe(chores) for chores in sample(count // 5, 1, 1).tasks]
    easy = [_probe(chores) for chores in sample(count // 5, 0, 0).tasks]
    rows = [
        ["a step, median ms", figure(1e3 * median(steps)), "1"],
        ["`on_track`, median ms", figure(1e3 * median(verdicts)), "10"],
        ["`on_track`, most ms", figure(1e3 * max(verdicts)), "-"],
        ["the prober solves", f"{fmean(grade.solved for grade in probed):.1%}", "5%"],
        ["its shaped reward", f"{fmean(grade.reward for grade in probed):.4f}", "-"],
        ["it solves, at 0", f"{fmean(grade.solved for grade in easy):.1%}", "-"],
        ["its shaped reward, at 0", f"{fmean(grade.reward for grade in easy):.4f}", "-"],
    ]
    return Table(
        "Move by move",
        ["", "measured", "at most"],
        rows,
        f"CPU time over {len(steps):,} moves of optimal and greedy schedules, difficulty 0 to 1. "
        f"The prober has {TURNS} turns on each of {len(probed):,} tasks, at difficulty 1 or 0.",
    )


def worked(count: int) -> Table:
    rows = []
    for level in LEVELS:
        tasks = sample(count, level, level).tasks
        tasks = tasks[: max(1, len(tasks) // 10)]
        began = time.process_time()
        texts = [PUZZLE.explain(chores) for chores in tasks]
        rate = len(texts) / (time.process_time() - began)
        marks = ("Guess: ", "misses my aim")
        shares = [f"{fmean(mark in text for text in texts):.0%}" for mark in marks]
        rows.append(
            [f"{level:g}", str(len(texts)), f"{max(map(len, texts)):,}", *shares, figure(rate)]
        )
    header = ["difficulty", "tasks", "most characters", "leave the rule", "undo a step", "a second"]
    return Table("Worked solutions", header, rows)


def _grades(tasks: Sequence[Chores], policy: str) -> list[Grade]:
    rng = Rng(policy)
    return [PUZZLE.grade(chores, PUZZLE.policies[policy](chores, rng)) for chores in tasks]


def _outline(chores: Chores) -> str:
    forms: dict[str, str] = {}
    users = [station for task in chores.tasks for station in task.stations]
    for task in chores.tasks:
        held = sorted(map(users.count, task.stations))
        forms[task.id] = f"{task.arms()} {held} ({', '.join(sorted(forms[n] for n in task.after))})"
    return str(sorted(forms.values()))


def _probe(chores: Chores) -> Grade:
    episode, rng = play(chores, max_turns=TURNS), Rng(chores.to_json())
    assert isinstance(episode, MoveEpisode)
    while not episode.done:
        episode.step(MOVES.probe(chores, episode.placed, episode.progress, rng))
    return episode.finish()


def tables(count: int) -> Iterator[Table]:
    sample(20, 0, 1)  # The first proof loads the compiled search.
    sections: list[Callable[[int], Table]] = [
        lazy_policies,
        variety,
        proofs,
        in_moves,
        worked,
        cross_checks,
    ]
    return (section(count) for section in sections)


def main(count: Annotated[int, typer.Option(min=100, help="Tasks in most rows")] = 2000) -> None:
    """Rewrite calibration/results/chores.md."""
    publish("chores", f"uv run python -m calibration.chores --count {count}", tables(count))


if __name__ == "__main__":
    typer.run(main)
