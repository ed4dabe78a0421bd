"""Results as tables of plain text, for the terminal and the HTML report alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from certigym.analysis.results import OUTCOMES, Summary
from certigym.analysis.survey import Survey

LabelT = TypeVar("LabelT", bound=tuple[str, ...])


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    label_columns: int = 1
    """The columns after these hold numbers."""


def band_name(band: tuple[float, float]) -> str:
    return f"{band[0]:g}" if band[0] == band[1] else f"{band[0]:g}-{band[1]:g}"


def rollout_table(
    title: str, labels: Sequence[str], rows: Mapping[LabelT, Summary], note: str = ""
) -> Table:
    failures = OUTCOMES[1:]
    header = [*labels, "n", "reward", "solved (95% CI)", *(o.replace("_", " ") for o in failures)]
    grouped = any(summary.mixed_groups is not None for summary in rows.values())
    cells = [
        [
            *label,
            str(summary.rollouts),
            "-" if summary.mean_reward is None else f"{summary.mean_reward:.3f}",
            _rate_with_interval(summary),
            *(str(summary.counts[outcome]) for outcome in failures),
            *([_percent(summary.mixed_groups)] if grouped else []),
        ]
        for label, summary in rows.items()
    ]
    return Table(title, header + ["rewards differ"] * grouped, cells, note, len(labels))


def survey_table(env: str, surveys: Mapping[tuple[float, float], Survey]) -> Table:
    """A column for each band."""
    rows: dict[str, dict[tuple[float, float], str]] = {}
    for band, found in surveys.items():
        for policy, score in found.policies.items():
            cell = f"{score.mean_reward:.2f} / {score.solve_rate:.0%}"
            rows.setdefault(policy.replace("_", " "), {})[band] = cell
    for trait in dict.fromkeys(trait for found in surveys.values() for trait in found.traits):
        for band, found in surveys.items():
            values = found.traits.get(trait, {})
            if values.keys() == {"mean", "median"}:
                mean = values["mean"]
                rows.setdefault(trait, {})[band] = f"{mean:.0f}" if mean >= 100 else f"{mean:.2f}"
            else:
                for label, share in values.items():
                    rows.setdefault(f"{trait}: {label}", {})[band] = _percent(share)
    for name in ("rejection_rate", "repeats", "repeats_up_to_renaming"):
        shares = {band: _percent(getattr(found, name)) for band, found in surveys.items()}
        rows[name.replace("_", " ")] = shares
    return Table(
        title=f"{env}: lazy policies (reward / solved) and task traits (mean or share)",
        header=["difficulty", *map(band_name, surveys)],
        rows=[[name, *(row.get(band, "-") for band in surveys)] for name, row in rows.items()],
        note=f"{sum(found.tasks for found in surveys.values())} tasks; no model was run.",
    )


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.0%}"


def _rate_with_interval(summary: Summary) -> str:
    if summary.solve_interval is None:
        return "-"
    low, high = summary.solve_interval
    return f"{_percent(summary.solve_rate)} ({100 * low:.0f}-{100 * high:.0f})"
