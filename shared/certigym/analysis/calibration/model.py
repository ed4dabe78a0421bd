"""Calibration of a model: its solve rate in each band, and where it should train."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from certigym.analysis.bands import Band
from certigym.analysis.calibration.advice import advise
from certigym.analysis.calibration.samples import BandSample, samples_of
from certigym.analysis.monitor import SILENT, Monitor
from certigym.analysis.reports.report import Report
from certigym.analysis.reports.runs import curves_of, listed_by_band, of_run
from certigym.analysis.reports.score_tables import score_table
from certigym.analysis.runs.model import Model
from certigym.analysis.runs.runner import RunOptions, Selection, play_run
from certigym.analysis.runs.traces import Rollout
from certigym.analysis.scores.facts import Facts, facts_of
from certigym.analysis.scores.score import Score, score
from certigym.tasks.config import Config
from certigym.tasks.supply import Supply

USUAL_RATE = "the puzzle's usual blind rate"


def calibrate_model(
    chosen: Sequence[tuple[Supply, Config]],
    model: Model,
    options: RunOptions,
    monitor: Monitor = SILENT,
) -> Report:
    samples = [sample for pair in chosen for sample in samples_of(*pair)]
    selections = [Selection(one.label, one.environment, one.config) for one in samples]
    run = play_run("calibrate", selections, model, options, monitor)
    facts = facts_of(run.rollouts, samples[0].config.work.workers)

    placed: defaultdict[str, defaultdict[Band, list[tuple[BandSample, Rollout]]]]
    placed = defaultdict(lambda: defaultdict(list))
    for sample, by_player in zip(samples, run.played, strict=True):
        for rollout in by_player[model.name]:
            name, band = sample.place(rollout.task.env, rollout.task.difficulty)
            placed[name][band].append((sample, rollout))

    results, tables, curves, totals = {}, [], {}, []
    for name, bands in placed.items():
        scores = {band: _score(bands[band], facts) for band in sorted(bands)}
        advice = advise(scores)
        results[name] = {"bands": listed_by_band(scores), "advice": advice}
        results[name] |= {"traces": str(run.folder)}
        rows = {(str(band),): found for band, found in scores.items()}
        note = f"{advice.message}\nTraces: {run.folder}"
        tables.append(score_table(f"{name}: {model.name}", ["difficulty"], rows, note))
        if lines := curves_of(model.name, scores):
            curves[name] = lines
        totals.append(score([rollout for part in bands.values() for _, rollout in part], facts))
    data = {"model": model.name, "environments": results}
    report = Report(title="certigym calibrate", data=data, tables=tables, curves=curves)
    return of_run(report, run, model, facts, totals)


def _score(played: Sequence[tuple[BandSample, Rollout]], facts: Facts) -> Score:
    """On a band's few tasks the blind players may be unlucky, so their usual rate counts too."""
    found = score([rollout for _, rollout in played], facts)
    usual = fmean(sample.blind_rate(rollout.task.difficulty) for sample, rollout in played)
    if usual > (found.blind_floor or 0):
        return replace(found, blind_floor=usual, blind_policy=USUAL_RATE)
    return found
