"""Scores as tables."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from certigym.analysis.runs.traces import OUTCOMES
from certigym.analysis.scores.breakdown import Overall
from certigym.analysis.scores.effort import Effort
from certigym.analysis.scores.score import Score
from certigym.analysis.scores.track import Departures
from certigym.analysis.statistics import Interval
from certigym.analysis.tables import (
    Cells,
    LabelT,
    Table,
    decimal,
    percent,
    rate_with_interval,
    table_of,
)
from certigym.puzzle.dial import BANDS

MAX_TURNS_LISTED = 12


def score_table(
    title: str, labels: Sequence[str], scores: Mapping[LabelT, Score], note: str = ""
) -> Table:
    def cells(score: Score) -> Cells:
        return {
            "n": str(score.rollouts),
            "reward": decimal(score.mean_reward, 3),
            **_solved(score),
            **{outcome.replace("_", " "): str(score.counts[outcome]) for outcome in OUTCOMES[1:]},
            "rewards differ": percent(score.mixed_groups),
        }

    return table_of(title, labels, {label: cells(one) for label, one in scores.items()}, note)


def fault_table(title: str, labels: Sequence[str], scores: Mapping[LabelT, Score]) -> Table:
    def cells(score: Score) -> Cells:
        faults = ", ".join(f"{kind} {count}" for kind, count in score.violations.items())
        return {"n": str(score.rollouts), **_solved(score), "rollouts by fault": faults or "none"}

    table = table_of(title, labels, {label: cells(one) for label, one in scores.items()})
    return replace(table, ends_in_text=True)


def effort_tables(labels: Sequence[str], efforts: Mapping[LabelT, Effort]) -> list[Table]:
    """Those that have anything to show."""
    most = max((k for effort in efforts.values() for k in effort.pass_at), default=1)
    ks = sorted({most, *(2**power for power in range(most.bit_length()))}) if most > 1 else []
    budgets = sorted({budget for one in efforts.values() for budget in one.solve_rate_by_budget})

    def spent(effort: Effort) -> Cells:
        tokens = effort.output_tokens
        return {
            **{f"pass@{k}": percent(effort.pass_at.get(k)) for k in ks},
            "solved first try": percent(effort.first_try_rate),
            "mean attempts": decimal(effort.mean_attempts, 2),
            "mean turns": decimal(effort.mean_turns, 1),
            "output tokens: mean": decimal(tokens.mean if tokens else None, 0),
            "median": decimal(tokens.median if tokens else None, 0),
            "most": decimal(tokens.most if tokens else None, 0),
        }

    def within(effort: Effort) -> Cells:
        return {f"{n:,}": percent(effort.solve_rate_by_budget.get(n)) for n in budgets}

    tables = [
        table_of(title, labels, {label: cells(effort) for label, effort in efforts.items()})
        for title, cells in (("Effort", spent), ("Solved within a budget of output tokens", within))
    ]
    return [table for table in tables if len(table.header) > len(labels)]


def departure_table(labels: Sequence[str], found: Mapping[LabelT, Departures]) -> Table:
    def cells(departures: Departures) -> Cells:
        turns = [f"{turn}: {count}" for turn, count in departures.by_turn.items()]
        listed = [*turns[:MAX_TURNS_LISTED], "..."] if len(turns) > MAX_TURNS_LISTED else turns
        return {
            "failed": str(departures.failed),
            "still on track": str(departures.still_on_track),
            "unproved": str(departures.unproved),
            "left the track": str(sum(departures.by_turn.values())),
            "median turn": decimal(departures.median_turn, 1),
            "turn: episodes": ", ".join(listed) or "none",
        }

    title = "The turn at which failed episodes left the track for good"
    table = table_of(title, labels, {label: cells(one) for label, one in found.items()})
    return replace(table, ends_in_text=True)


def overall_table(player: str, overall: Overall) -> Table:
    def cell(score: Score | None) -> str | None:
        if score is None:
            return None
        return f"{percent(score.solve_rate)} of {score.tasks}" if score.tasks else "errored"

    rows = {
        (env,): {band: cell(scores.get(band)) for band in BANDS}
        for env, scores in overall.cells.items()
    }
    note = "No overall score, since a cell has none."
    if overall.interval:
        note = (
            f"Overall score: {overall.score:.1%} (95% CI {_span(overall.interval)}), "
            "the mean of the cells."
        )
    if overall.bounds[0] < overall.bounds[1]:
        note += f" With the errored rollouts, the true score lies in {_span(overall.bounds)}."
    return table_of(f"{player}: tasks solved, by puzzle and band", ["environment"], rows, note)


def _solved(score: Score) -> Cells:
    low, high = score.solve_bounds
    return {
        "solved (95% CI)": rate_with_interval(score.solve_rate, score.solve_interval),
        "true rate lies in": f"{low:.0%}-{high:.0%}" if score.counts["errored"] else None,
        "blind floor": percent(score.blind_floor),
    }


def _span(interval: Interval) -> str:
    return f"{interval[0]:.1%} to {interval[1]:.1%}"
