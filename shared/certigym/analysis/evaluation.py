"""`certigym eval`: how a model, or the scripted players, do on some tasks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from certigym.analysis.bands import Band
from certigym.analysis.monitor import SILENT, Monitor
from certigym.analysis.reports import score_tables
from certigym.analysis.reports.report import Curves, Report
from certigym.analysis.reports.runs import curves_of, listed_by_band, of_run
from certigym.analysis.runs.model import Model
from certigym.analysis.runs.runner import Run, RunOptions, Selection, play_run
from certigym.analysis.runs.traces import Rollout
from certigym.analysis.scores.breakdown import by_difficulty, by_trait, overall
from certigym.analysis.scores.effort import Effort, effort
from certigym.analysis.scores.facts import Facts, facts_of
from certigym.analysis.scores.score import Score, score
from certigym.analysis.scores.track import Departures, departures
from certigym.analysis.statistics import grouped
from certigym.analysis.tables import Table
from certigym.tasks.config import Config
from certigym.tasks.supply import Supply

LABELS = ("environment", "player")
SCRIPTED_NOTE = (
    "The players are scripted policies, not models. For a model: --model M --base-url URL"
)


class Label(NamedTuple):
    env: str
    player: str


@dataclass(frozen=True)
class Result:
    """One player on one puzzle."""

    score: Score
    effort: Effort
    by_difficulty: dict[Band, Score]
    by_trait: dict[str, dict[str, Score]]
    left_track: Departures | None

    @classmethod
    def of(cls, rollouts: Sequence[Rollout], facts: Facts) -> "Result":
        return cls(
            score(rollouts, facts),
            effort(rollouts),
            by_difficulty(rollouts, facts),
            by_trait(rollouts, facts),
            departures(rollouts),
        )

    def fields(self) -> dict[str, Any]:
        return {
            **asdict(self.score),
            **asdict(self.effort),
            "by_difficulty": listed_by_band(self.by_difficulty),
            "by_trait": self.by_trait,
            "left_track": self.left_track,
        }

    def parts(self) -> Iterator[tuple[str, Score]]:
        yield "all", self.score
        yield from ((f"difficulty {band}", found) for band, found in self.by_difficulty.items())
        for trait, scores in self.by_trait.items():
            yield from ((f"{trait}: {label}", found) for label, found in scores.items())


def evaluate(
    chosen: Sequence[tuple[Supply, Config]],
    model: Model | None,
    options: RunOptions,
    monitor: Monitor = SILENT,
) -> Report:
    selections = [
        Selection(environment.name, environment, config) for environment, config in chosen
    ]
    run = play_run("eval", selections, model, options, monitor)
    facts = facts_of(run.rollouts, selections[0].config.work.workers)
    parts = dict(_parts(selections, run))
    results = {label: Result.of(rollouts, facts) for label, rollouts in parts.items()}
    overalls = {
        player: found
        for player, labels in grouped(parts, lambda label: label.player).items()
        if (found := overall([one for label in labels for one in parts[label]], facts))
    }
    scores = {label: result.score for label, result in results.items()}
    note = f"Traces: {run.folder}" if model else f"{SCRIPTED_NOTE}\nTraces: {run.folder}"
    faults = list(_fault_tables(results))
    # Three scripted players on several puzzles would push the summary off the screen.
    in_terminal = model is not None or len(faults) == 1
    report = Report(
        title="certigym eval",
        data={
            "results": [
                {**label._asdict(), "scripted": model is None, **result.fields()}
                for label, result in results.items()
            ],
            "overall": [{"player": name, **asdict(found)} for name, found in overalls.items()],
        },
        tables=[
            score_tables.score_table("Rollouts through verifiers", LABELS, scores, note),
            *_effort_tables(results),
            *(faults if in_terminal else ()),
            *(score_tables.overall_table(name, found) for name, found in overalls.items()),
        ],
        further_tables=() if in_terminal else faults,
        curves=_curves(results),
    )
    return of_run(report, run, model, facts, scores.values())


def _parts(selections: Sequence[Selection], run: Run) -> Iterator[tuple[Label, list[Rollout]]]:
    for (_, environment, _), by_player in zip(selections, run.played, strict=True):
        prefix = "" if environment.puzzle else f"{environment.name}/"
        by_label = {
            Label(prefix + env, player): part
            for player, rollouts in by_player.items()
            for env, part in grouped(rollouts, lambda rollout: rollout.task.env).items()
        }
        yield from sorted(by_label.items(), key=lambda item: item[0].env)


def _effort_tables(results: Mapping[Label, Result]) -> Iterator[Table]:
    yield from score_tables.effort_tables(LABELS, {at: one.effort for at, one in results.items()})
    if left := {label: one.left_track for label, one in results.items() if one.left_track}:
        yield score_tables.departure_table(LABELS, left)


def _fault_tables(results: Mapping[Label, Result]) -> Iterator[Table]:
    for env, labels in grouped(results, lambda label: label.env).items():
        scores = {
            (label.player, part): found
            for label in labels
            for part, found in results[label].parts()
        }
        yield score_tables.fault_table(
            f"{env}: where and why it fails", ["player", "tasks"], scores
        )


def _curves(results: Mapping[Label, Result]) -> Curves:
    curves: Curves = {}
    for label, result in results.items():
        if lines := curves_of(label.player, result.by_difficulty):
            curves.setdefault(label.env, {}).update(lines)
    return curves
