"""Calibration without a model: a survey of each band."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from certigym.analysis.bands import Band
from certigym.analysis.calibration.samples import samples_of
from certigym.analysis.calibration.survey import Observation, Survey, observe, survey
from certigym.analysis.calibration.survey_tables import survey_tables
from certigym.analysis.monitor import SILENT, Monitor
from certigym.analysis.reports.report import Point, Report
from certigym.analysis.reports.runs import listed_by_band
from certigym.tasks.config import Config
from certigym.tasks.supply import Supply
from certigym.tasks.workers import ordered_map

TASKS_PER_FRONTIER_BAND = 8
"""Making one can take seconds, which with no model to wait for is most of the command's time."""


def calibrate_policies(
    chosen: Sequence[tuple[Supply, Config]], monitor: Monitor = SILENT
) -> Report:
    samples = [sample for pair in chosen for sample in samples_of(*pair, TASKS_PER_FRONTIER_BAND)]
    placed = [
        (sample.place(job.puzzle.name, job.difficulty), job)
        for sample in samples
        for job in sample.environment.jobs(sample.config)
    ]
    jobs, workers = [job for _, job in placed], samples[0].config.work.workers
    observed = ordered_map(observe, jobs, total=len(jobs), workers=workers)
    seen: defaultdict[str, defaultdict[Band, list[Observation]]]
    seen = defaultdict(lambda: defaultdict(list))
    for ((name, band), _), one in zip(
        placed, monitor.tracked(observed, "tasks", len(jobs)), strict=True
    ):
        seen[name][band].append(one)

    surveys = {
        name: {band: survey(bands[band]) for band in sorted(bands)} for name, bands in seen.items()
    }
    results = {name: {"bands": listed_by_band(bands)} for name, bands in surveys.items()}
    return Report(
        title="certigym calibrate",
        data={"model": None, "environments": results},
        tables=[table for name, bands in surveys.items() for table in survey_tables(name, bands)],
        curves={name: _curves(bands) for name, bands in surveys.items()},
        measure="mean reward",
        failures=[
            first
            for bands in seen.values()
            for part in bands.values()
            if (first := next((one.failure for one in part if one.failure), None))
        ],
        failures_are_sample=True,
    )


def _curves(surveys: Mapping[Band, Survey]) -> dict[str, list[Point]]:
    curves = defaultdict(list)
    for band, found in surveys.items():
        for policy, score in found.policies.items():
            curves[policy].append(Point(fmean(band), score.mean_reward))
    return dict(curves)
