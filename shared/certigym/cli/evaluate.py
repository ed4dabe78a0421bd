"""`certigym eval`."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from certigym.cli import models
from certigym.cli.arguments import (
    Arguments,
    AsJson,
    Count,
    Environments,
    JsonOptions,
    finite_options,
)
from certigym.cli.output import note, say_json, say_table, tracked
from certigym.errors import BadInput
from certigym.tasks.config import Config
from certigym.tasks.rows import STANDARD_INPUT
from certigym.tasks.supply import Supply

if TYPE_CHECKING:
    from certigym.analysis.results import Rollout
    from certigym.analysis.runner import Model
    from certigym.analysis.tables import Table

DEFAULT_COUNT = 32
SCRIPTED_NOTE = (
    "The players are scripted policies, not models. For a model: --model M --base-url URL"
)


def evaluate(
    words: Environments = None,
    model_name: models.ModelName = None,
    base_url: models.BaseUrl = None,
    api_key_var: models.ApiKeyVar = None,
    count: Count = None,
    rollouts: models.Rollouts = 1,
    concurrency: models.Concurrency = 128,
    max_tokens: models.MaxTokens = None,
    sampling: models.Sampling = "{}",
    output_dir: models.OutputDir = Path("outputs"),
    html: models.Html = None,
    json_options: JsonOptions = "{}",
    as_json: AsJson = False,
) -> None:
    """Play 32 eval tasks of each puzzle through verifiers, with scripted players or a model."""
    from certigym.analysis.results import grouped, summarise
    from certigym.analysis.runner import Run
    from certigym.analysis.tables import rollout_table

    model = models.named_model(model_name, base_url, api_key_var, max_tokens, sampling)
    arguments = Arguments.read(words, json_options, count)
    selected = arguments.selected(split="eval", num_examples=DEFAULT_COUNT)
    runs = [(environment, finite_options(environment, given)) for environment, given in selected]
    output_dir.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=time.strftime("eval-%Y%m%d-%H%M%S-"), dir=output_dir))

    played: dict[tuple[str, str], list[Rollout]] = {}
    for environment, options in runs:
        with _players(environment, options, model) as players:
            for player in players:
                leaf = f"{environment.name}--{player.name.replace('/', '--')}"
                run = Run(environment.name, options, player, folder / leaf, rollouts, concurrency)
                finished = models.play(run, f"{environment.name} {player.name}")
                for env, part in sorted(grouped(finished, lambda rollout: rollout.env).items()):
                    label = env if environment.puzzle else f"{environment.name}/{env}"
                    played[label, player.name] = part

    summaries = {label: summarise(part) for label, part in played.items()}
    table = rollout_table(
        "Rollouts through verifiers",
        ["environment", "player"],
        summaries,
        f"Traces: {folder}" if model else f"{SCRIPTED_NOTE}\nTraces: {folder}",
    )
    if as_json:
        results = [
            {"env": env, "player": player, "scripted": model is None, **asdict(summary)}
            for (env, player), summary in summaries.items()
        ]
        say_json({"results": results, "traces": str(folder)})
    else:
        say_table(table)
    if html:
        _write_report(html, table, played)


@contextmanager
def _players(environment: Supply, options: Config, model: Model | None) -> Iterator[list[Model]]:
    if model:
        yield [model]
        return
    if options.tasks.source == STANDARD_INPUT:
        raise BadInput("source: the scripted players read it more than once, so give a file")
    from certigym.analysis.endpoint import Completion, serving
    from certigym.analysis.players import EVAL_PLAYERS, MODEL_PREFIX, Script, eval_replies
    from certigym.analysis.runner import Model

    prepared = environment.map(eval_replies, options)
    script = Script(tracked(prepared, f"{environment.name} scripts", options.tasks.count()))

    async def respond(request: dict[str, Any]) -> Completion:
        return Completion(script.reply(request))

    with serving(respond) as base_url:
        yield [Model(MODEL_PREFIX + player, base_url) for player in EVAL_PLAYERS]


def _write_report(path: Path, table: Table, played: dict[tuple[str, str], list[Rollout]]) -> None:
    from certigym.analysis.bands import solve_rate_curve
    from certigym.analysis.curves import draw_curves
    from certigym.analysis.report import render_report
    from certigym.analysis.results import Point, failures_of
    from certigym.tasks.saving import save

    curves: dict[str, dict[str, list[Point]]] = {}
    for (env, player), rollouts in played.items():
        if points := solve_rate_curve(rollouts):
            curves.setdefault(env, {})[player] = points
    image = draw_curves(curves, "solve rate", "png") if curves else None
    failures = [one for (_, name), part in played.items() for one in failures_of(name, part)]
    save(path, render_report("certigym eval", [table], image, failures).encode())
    note(f"wrote {path}")
