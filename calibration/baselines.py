"""Baselines on certigym-bench-1: the blind floor, the lazy policies and a small model."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

import certigym_mix
from calibration.local_model import solved_by
from calibration.markdown import publish
from certigym import Rng, play
from certigym.analysis.players import blind_players, lazy_players, play_out
from certigym.analysis.statistics import grouped, wilson
from certigym.analysis.tables import Table, percent, rate_with_interval, table_of
from certigym.puzzle.dial import BANDS
from certigym.tasks import registry

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
MAX_REPLY_TOKENS = 400
TRIES = 20

Row = dict[str, Any]


def _band(row: Row) -> str:
    return next(name for name, (_, high) in BANDS.items() if row["difficulty"] < high)


def _solve_rate(rows: Sequence[Row], name: str) -> float | None:
    """None for a policy that applies to none of the tasks."""
    player = lazy_players(registry.puzzle(rows[0]["env"]))[name]
    applied, solved = False, []
    for row in rows:
        for attempt in range(TRIES):
            episode = play(row["instance"])
            applied |= bool(play_out(episode, player, Rng(f"{row['id']} {attempt}")))
            solved.append(episode.finish().solved)
    return fmean(solved) if applied else None


def tables() -> Iterator[Table]:
    bench = certigym_mix.load_dataset(source="certigym-bench-1", split="eval").to_list()
    by_env = grouped(bench, lambda row: row["env"])
    floors: dict[str, dict[str, float]] = {}
    lazy: dict[tuple[str, str], dict[str, str | None]] = {}
    for env, rows in by_env.items():
        puzzle = registry.puzzle(env)
        for band, cell in grouped(rows, _band).items():
            rates = {name: _solve_rate(cell, name) for name in puzzle.policies}
            blind = [rates.get(name) or 0.0 for name in blind_players(puzzle)]
            floors.setdefault(env, {})[band] = max(blind)
            for name, rate in rates.items():
                lazy.setdefault((env, name), {})[band] = percent(rate)
    score = fmean(rate for cells in floors.values() for rate in cells.values())
    yield table_of(
        "The blind floor",
        ["environment"],
        {
            (env,): {band: percent(rate) for band, rate in cells.items()}
            for env, cells in floors.items()
        },
        f"What the best blind policy solves of each cell. As one score, it is {score:.1%}.",
    )
    yield table_of(
        "What each lazy policy solves",
        ["environment", "policy"],
        {label: cells for label, cells in lazy.items() if any(cells.values())},
        f"The mean of {TRIES} tries at each task. A dash means that the policy does not apply.",
    )
    model = []
    for env, rows in by_env.items():
        solved = solved_by(MODEL, grouped(rows, _band)["on-ramp"], MAX_REPLY_TOKENS)
        shown = rate_with_interval(fmean(solved), wilson(fmean(solved), len(solved)))
        model.append([env, f"{sum(solved)} of {len(solved)}", str(shown)])
    yield Table(
        f"{MODEL} on the on-ramp",
        ["environment", "solved", "rate (95% CI)"],
        model,
        f"Untrained, with one greedy reply of at most {MAX_REPLY_TOKENS} tokens.",
    )


if __name__ == "__main__":
    publish("baselines", "uv run --with torch python -m calibration.baselines", tables())
