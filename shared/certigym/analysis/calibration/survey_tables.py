"""Surveys as tables, with a column for each band."""

from collections.abc import Iterator, Mapping

from certigym.analysis.bands import Band
from certigym.analysis.calibration.survey import Survey
from certigym.analysis.tables import Table, percent, table_of

BANDS_PER_TABLE = 8
SHARES = ("blind_floor", "rejection_rate", "repeats", "repeats_up_to_renaming")


def survey_tables(name: str, surveys: Mapping[Band, Survey]) -> Iterator[Table]:
    title = f"{name}: lazy policies (reward / solved) and task traits (mean or share)"
    bands = list(surveys)
    for start in range(0, len(bands), BANDS_PER_TABLE):
        part = {band: surveys[band] for band in bands[start : start + BANDS_PER_TABLE]}
        rows: dict[tuple[str], dict[str, str | None]] = {}
        for heading, band, cell in _cells(part):
            rows.setdefault((heading,), dict.fromkeys(map(str, part)))[str(band)] = cell
        note = f"{sum(found.tasks for found in part.values())} tasks; no model was run."
        yield table_of(title, ["difficulty"], rows, note)


def _cells(surveys: Mapping[Band, Survey]) -> Iterator[tuple[str, Band, str | None]]:
    """Each cell with its row and column, in an order that keeps related rows together."""
    for band, found in surveys.items():
        for policy, score in found.policies.items():
            cell = f"{score.mean_reward:.2f} / {score.solve_rate:.0%}"
            yield policy.replace("_", " "), band, cell
    for trait in dict.fromkeys(trait for found in surveys.values() for trait in found.traits):
        for band, found in surveys.items():
            values = found.traits.get(trait, {})
            if values.keys() == {"mean", "median"}:
                mean = values["mean"]
                yield trait, band, f"{mean:.0f}" if mean >= 100 else f"{mean:.2f}"
            else:
                for label, share in values.items():
                    yield f"{trait}: {label}", band, percent(share)
    for name in SHARES:
        for band, found in surveys.items():
            yield name.replace("_", " "), band, percent(getattr(found, name))
