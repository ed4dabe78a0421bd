"""Calibration without a model: a survey of each band."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from certigym.analysis.bands import Band
from certigym.analysis.calibration.samples import samples_of
from certigym.analysis.calibration.survey import Observation, Survey, observe, survey
from certigym.analysis.monitor import SILENT, Monitor
from certigym.analysis.reports.report import Point, Report
from certigym.analysis.reports.runs import listed_by_band
from certigym.analysis.tables import Table, percent, table_of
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
        tables=[_table(name, bands) for name, bands in surveys.items()],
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


def _table(name: str, surveys: Mapping[Band, Survey]) -> Table:
    """A column for each band."""
    sections = [{band: part(found) for band, found in surveys.items()} for part in _SECTIONS]
    rows = {
        (heading,): {str(band): cells.get(heading) for band, cells in section.items()}
        for section in sections
        for heading in dict.fromkeys(heading for cells in section.values() for heading in cells)
    }
    title = f"{name}: lazy policies (reward / solved) and task traits (mean or share)"
    note = f"{sum(found.tasks for found in surveys.values())} tasks; no model was run."
    return table_of(title, ["difficulty"], rows, note)


def _policy_cells(found: Survey) -> dict[str, str | None]:
    return {
        policy.replace("_", " "): f"{score.mean_reward:.2f} / {score.solve_rate:.0%}"
        for policy, score in found.policies.items()
    }


def _trait_cells(found: Survey) -> dict[str, str | None]:
    cells: dict[str, str | None] = {}
    for trait, values in found.traits.items():
        if values.keys() == {"mean", "median"}:
            cells[trait] = f"{values['mean']:.{0 if values['mean'] >= 100 else 2}f}"
        else:
            cells |= {f"{trait}: {label}": percent(share) for label, share in values.items()}
    return cells


def _share_cells(found: Survey) -> dict[str, str | None]:
    names = ("blind_floor", "rejection_rate", "repeats", "repeats_up_to_renaming")
    return {name.replace("_", " "): percent(getattr(found, name)) for name in names}


_SECTIONS = (_policy_cells, _trait_cells, _share_cells)
