"""The measurements behind `certigym calibrate`, gathered in every form that it can print."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any

from certigym.analysis.bands import Band, advise, band_of
from certigym.analysis.results import (
    Failure,
    Point,
    Rollout,
    Summary,
    failures_of,
    grouped,
    summarise,
)
from certigym.analysis.runner import Model, Run
from certigym.analysis.survey import Survey, observe, survey
from certigym.analysis.tables import Table, band_name, rollout_table, survey_table
from certigym.cli import models
from certigym.cli.output import note, tracked
from certigym.puzzle.seeding import fingerprint
from certigym.tasks.config import Config
from certigym.tasks.supply import Supply
from certigym.tasks.workers import ordered_map


@dataclass
class Calibration:
    results: dict[str, Any] = field(default_factory=dict)
    tables: list[Table] = field(default_factory=list)
    curves: dict[str, dict[str, list[Point]]] = field(default_factory=dict)
    failures: list[Failure] = field(default_factory=list)

    def survey(self, environment: Supply, bands: Sequence[Config]) -> None:
        """Lazy policies and task traits."""
        jobs = [
            (band_of(job.difficulty, options.tasks), job)
            for options in bands
            for job in environment.jobs(options)
        ]
        observed = ordered_map(
            observe, (job for _, job in jobs), total=len(jobs), workers=bands[0].work.workers
        )
        seen = zip(jobs, tracked(observed, environment.name, len(jobs)), strict=True)
        surveys: dict[str, dict[Band, Survey]] = {}
        for (env, band), pairs in sorted(
            grouped(seen, lambda pair: (pair[1].env, pair[0][0])).items()
        ):
            observations = [observation for _, observation in pairs]
            surveys.setdefault(env, {})[band] = survey(observations)
            self.failures += [one.failure for one in observations if one.failure][:1]
        for env, by_band in surveys.items():
            self.results[env] = {"bands": _listed(by_band)}
            self.tables.append(survey_table(env, by_band))
            for band, found in by_band.items():
                for policy, score in found.policies.items():
                    self._plot(env, policy, Point(fmean(band), score.mean_reward))

    def play(
        self,
        environment: Supply,
        bands: Sequence[Config],
        model: Model,
        output_dir: Path,
        rollouts: int,
        concurrency: int,
    ) -> None:
        """A model's solve rates. The same command finds its folders again, and so resumes."""
        folder = output_dir / f"calibrate-{fingerprint(repr(model))}"
        if any(folder.glob(f"{environment.name}-*")):
            note(f"reusing the finished rollouts in {folder}; for new ones, give another -o")
        played: defaultdict[tuple[str, Band], list[Rollout]] = defaultdict(list)
        for options in bands:
            band = options.difficulty_range
            tasks = fingerprint(f"{options.given()} x {rollouts}")
            leaf = f"{environment.name}-{band_name(band)}-{tasks}"
            run = Run(environment.name, options, model, folder / leaf, rollouts, concurrency)
            finished = models.play(run, f"{environment.name} {band_name(band)}")
            self.failures += failures_of(model.name, finished)
            for rollout in finished:
                played[rollout.env, band_of(rollout.difficulty, options.tasks)].append(rollout)
        summaries: dict[str, dict[Band, Summary]] = {}
        for env, band in sorted(played):
            summaries.setdefault(env, {})[band] = summarise(played[env, band])
        for env, by_band in summaries.items():
            rates = [(b, s.solve_rate) for b, s in by_band.items() if s.solve_rate is not None]
            advice = advise(rates)
            self.results[env] = {"bands": _listed(by_band), "advice": advice, "traces": str(folder)}
            rows = {(band_name(band),): summary for band, summary in by_band.items()}
            footer = f"{advice.message}\nTraces: {folder}"
            self.tables.append(rollout_table(f"{env}: {model.name}", ["difficulty"], rows, footer))
            for band, rate in rates:
                self._plot(env, model.name, Point(fmean(band), rate, by_band[band].solve_interval))

    def _plot(self, env: str, player: str, point: Point) -> None:
        self.curves.setdefault(env, {}).setdefault(player, []).append(point)


def _listed(by_band: dict[Band, Survey] | dict[Band, Summary]) -> list[dict[str, Any]]:
    return [
        {"min_difficulty": low, "max_difficulty": high, **asdict(found)}
        for (low, high), found in by_band.items()
    ]
