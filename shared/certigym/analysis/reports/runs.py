"""What the reports of `eval` and `calibrate` both say of a run."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from statistics import fmean
from typing import Any

from certigym.analysis.bands import Band
from certigym.analysis.reports.report import BLIND_FLOOR, Ending, Point, Report
from certigym.analysis.runs import trouble
from certigym.analysis.runs.model import Model
from certigym.analysis.runs.runner import Run
from certigym.analysis.scores.facts import Facts
from certigym.analysis.scores.score import MAX_ERROR_SHARE, Score


def of_run(
    report: Report, run: Run, model: Model | None, facts: Facts, scores: Iterable[Score]
) -> Report:
    """`report`, with the run's failures and troubles. `scores` decide whether it passes."""
    rollouts = run.rollouts
    warnings = list(trouble.warnings(rollouts, model))
    ending: Ending = "passed"
    if not any(rollout.scored for rollout in rollouts):
        report, ending = Report(title=report.title, data=None), "failed"
        warnings.append(f"error: no rollout could be scored. Traces: {run.folder}")
    elif not all(score.trusted for score in scores):
        ending = "failed"
        retry = " The same command with --retry-errors plays only those again."
        warnings.append(
            f"error: over {MAX_ERROR_SHARE:.0%} of a score's rollouts errored, so it cannot be "
            f"trusted.{retry if run.finished else ''}"
        )
    if not run.finished:
        ending = "interrupted" if run.interrupted else "failed"
        cause = (
            "Interrupted" if run.interrupted else "The endpoint kept failing, so the run stopped"
        )
        warnings.append(
            f"{cause} after {len(rollouts)} of {run.planned} rollouts. Short replies finish first, "
            "so scores so far may be biased. The same command resumes the run."
        )
    return replace(
        report,
        data=report.data and {**report.data, "traces": str(run.folder), "finished": run.finished},
        failures=[rollout for rollout in rollouts if not rollout.solved],
        labels={key: found.labels for key, found in facts.items()},
        warnings=warnings,
        ending=ending,
    )


def listed_by_band(found: Mapping[Band, Any]) -> list[dict[str, Any]]:
    return [band._asdict() | asdict(value) for band, value in found.items()]


def curves_of(player: str, scores: Mapping[Band, Score]) -> dict[str, list[Point]]:
    """A player's solve rates, and the floor under them."""
    curves: dict[str, list[Point]] = {player: [], BLIND_FLOOR: []}
    for band, score in scores.items():
        if score.solve_rate is not None:
            curves[player].append(Point(fmean(band), score.solve_rate, score.solve_interval))
        if score.blind_floor is not None:
            curves[BLIND_FLOOR].append(Point(fmean(band), score.blind_floor))
    return {name: points for name, points in curves.items() if points}
