"""`certigym compare`: the paired difference between two runs, on the tasks that they share."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import product
from pathlib import Path
from statistics import fmean

from certigym.analysis.reports.report import Report
from certigym.analysis.runs.folder import is_unfinished, run_of
from certigym.analysis.runs.traces import Rollout, read_rollouts, trace_files
from certigym.analysis.scores.score import MAX_ERROR_SHARE
from certigym.analysis.statistics import Interval, grouped, paired_interval, paired_p_value
from certigym.analysis.tables import Cells, table_of
from certigym.errors import BadInput
from certigym.text import listing

Pair = tuple[Sequence[Rollout], Sequence[Rollout]]
"""One task's rollouts in A and in B."""
Side = Mapping[str, Mapping[str, Sequence[Rollout]]]
"""Rollouts by puzzle, then by player."""


@dataclass(frozen=True)
class Paired:
    """A measure, averaged within each task and then over the tasks."""

    a: float
    b: float
    difference: float
    """B less A."""
    interval: Interval
    p_value: float

    @classmethod
    def of(cls, means: Sequence[tuple[float, float]]) -> "Paired":
        differences = [b - a for a, b in means]
        a, b = map(fmean, zip(*means, strict=True))
        return cls(
            a, b, fmean(differences), paired_interval(differences), paired_p_value(differences)
        )


@dataclass(frozen=True)
class Comparison:
    tasks: int
    """The shared tasks that both sides scored."""
    solved: Paired
    reward: Paired
    rollouts: int
    errored: int
    bounds: Interval
    """The least and the most difference in solve rate, however the errored rollouts had gone."""

    def fields(self) -> dict[str, object]:
        fields = asdict(self)
        return {"tasks": self.tasks, **fields.pop("solved"), **fields}


def compare(path_a: Path, path_b: Path) -> Report:
    """Each path is a folder given to `-o`, a run in it, or one file or folder of that run."""
    warnings: list[str] = []
    a, b = _read_side(path_a, warnings), _read_side(path_b, warnings)
    shared = {
        (env, *players): _shared_tasks(a[env][players[0]], b[env][players[1]])
        for env in sorted(a.keys() & b.keys())
        for players in _opponents(list(a[env]), list(b[env]))
    }
    found = {label: one for label, pairs in shared.items() if (one := _comparison(pairs))}
    if not found:
        raise BadInput(
            f"{path_a} and {path_b} share no scored task; evaluate both on the same environments, "
            "with the same seed and options"
        )
    if unmatched := sorted((a.keys() | b.keys()) - {env for env, _, _ in found}):
        warnings.append(f"Left out, since the two share no scored task there: {listing(unmatched)}")
    if any(x[0].task.scoring != y[0].task.scoring for pairs in shared.values() for x, y in pairs):
        warnings.append("The two runs were given different reward or turn options.")
    trusted = all(one.errored <= MAX_ERROR_SHARE * one.rollouts for one in found.values())
    if not trusted:
        warnings.append(
            f"error: over {MAX_ERROR_SHARE:.0%} of a comparison's rollouts errored, so it cannot "
            "be trusted."
        )
    note = (
        "Differences are B less A, in points, paired by task. p is the chance of a difference so "
        "large were A and B equally good."
    )
    rows = {label: _cells(one) for label, one in found.items()}
    results = [
        {"env": env, "player_a": player_a, "player_b": player_b, **one.fields()}
        for (env, player_a, player_b), one in found.items()
    ]
    return Report(
        title="certigym compare",
        data={"results": results, "traces_a": str(path_a), "traces_b": str(path_b)},
        tables=[table_of(f"A: {path_a}\nB: {path_b}", ["environment", "A", "B"], rows, note)],
        warnings=warnings,
        ending="passed" if trusted else "failed",
    )


def _read_side(path: Path, warnings: list[str]) -> Side:
    files = trace_files(path)
    if not files:
        raise BadInput(
            f"{path} holds no traces; give a folder that was given to -o, or a run in it"
        )
    side: dict[str, dict[str, list[Rollout]]] = {}
    origins: dict[str, Path] = {}
    for run, own_files in grouped(files, run_of).items():
        rollouts = [rollout for file in own_files for rollout in read_rollouts(file)]
        for env, part in grouped(rollouts, lambda rollout: rollout.task.env).items():
            if not any(rollout.scored for rollout in part):
                continue
            if env in side:
                raise BadInput(
                    f"{path} holds more than one run of {env}, such as {origins[env]} and {run}; "
                    "give one of them"
                )
            side[env], origins[env] = grouped(part, lambda rollout: rollout.player), run
    warnings += [f"{run} is unfinished." for run in set(origins.values()) if is_unfinished(run)]
    return side


def _opponents(a: Sequence[str], b: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Two runs of the scripted players compare each with itself."""
    return ((name, name) for name in a) if set(a) == set(b) else product(a, b)


def _shared_tasks(a: Sequence[Rollout], b: Sequence[Rollout]) -> list[Pair]:
    """By instance: ids can repeat, and the prompt may be the very thing that is compared."""
    of_a, of_b = (grouped(side, lambda rollout: rollout.task.instance) for side in (a, b))
    return [(rollouts, of_b[instance]) for instance, rollouts in of_a.items() if instance in of_b]


def _comparison(pairs: Sequence[Pair]) -> Comparison | None:
    scored = [[[one for one in side if one.scored] for side in pair] for pair in pairs]
    both = [(a, b) for a, b in scored if a and b]
    if not both:
        return None
    rollouts = [rollout for pair in pairs for side in pair for rollout in side]
    return Comparison(
        tasks=len(both),
        solved=Paired.of([(_least_solved(a), _least_solved(b)) for a, b in both]),
        reward=Paired.of([(_mean_reward(a), _mean_reward(b)) for a, b in both]),
        rollouts=len(rollouts),
        errored=sum(not rollout.scored for rollout in rollouts),
        bounds=(
            fmean(_least_solved(b) - _most_solved(a) for a, b in pairs),
            fmean(_most_solved(b) - _least_solved(a) for a, b in pairs),
        ),
    )


def _least_solved(rollouts: Sequence[Rollout]) -> float:
    return fmean(rollout.solved for rollout in rollouts)


def _most_solved(rollouts: Sequence[Rollout]) -> float:
    return fmean(rollout.solved or not rollout.scored for rollout in rollouts)


def _mean_reward(rollouts: Sequence[Rollout]) -> float:
    return fmean(rollout.reward for rollout in rollouts)


def _cells(found: Comparison) -> Cells:
    def points(interval: Interval) -> str:
        return f"{100 * interval[0]:+.1f} to {100 * interval[1]:+.1f}"

    solved, reward = found.solved, found.reward
    return {
        "tasks": str(found.tasks),
        "A solves": f"{solved.a:.1%}",
        "B solves": f"{solved.b:.1%}",
        "difference (95% CI)": f"{100 * solved.difference:+.1f} ({points(solved.interval)})",
        "p": f"{solved.p_value:.2g}",
        "errored": str(found.errored) if found.errored else None,
        "true difference lies in": points(found.bounds) if found.errored else None,
        "reward difference (p)": f"{100 * reward.difference:+.1f} ({reward.p_value:.2g})",
    }
