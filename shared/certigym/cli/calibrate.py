"""`certigym calibrate`."""

from pathlib import Path
from typing import Annotated

import typer

from certigym.cli import models
from certigym.cli.arguments import (
    Arguments,
    AsJson,
    Count,
    Environments,
    JsonOptions,
    finite_options,
)
from certigym.cli.output import note, say_json, say_table

DEFAULT_COUNT = 20


def calibrate(
    words: Environments = None,
    model_name: models.ModelName = None,
    base_url: models.BaseUrl = None,
    api_key_var: models.ApiKeyVar = None,
    count: Count = None,
    rollouts: models.Rollouts = 4,
    concurrency: models.Concurrency = 128,
    max_tokens: models.MaxTokens = None,
    sampling: models.Sampling = "{}",
    output_dir: models.OutputDir = Path("outputs"),
    plot: Annotated[Path | None, typer.Option(help="Draw the curves to this .png or .svg.")] = None,
    html: models.Html = None,
    json_options: JsonOptions = "{}",
    as_json: AsJson = False,
) -> None:
    """Score lazy policies, or a model, on 20 eval tasks in each difficulty band from 0 to 2."""
    from certigym.analysis.bands import split_into_bands
    from certigym.analysis.curves import draw_curves
    from certigym.analysis.pictures import format_of
    from certigym.analysis.report import render_report
    from certigym.cli.calibration import Calibration
    from certigym.tasks.saving import save

    model = models.named_model(model_name, base_url, api_key_var, max_tokens, sampling)
    plot_format = format_of(plot) if plot else ""
    arguments = Arguments.read(words, json_options, count)
    plans = []
    for environment, given in arguments.selected(split="eval", num_examples=DEFAULT_COUNT):
        finite_options(environment, given)
        plans.append((environment, split_into_bands(environment, given)))

    found = Calibration()
    for environment, bands in plans:
        if model:
            found.play(environment, bands, model, output_dir, rollouts, concurrency)
        else:
            found.survey(environment, bands)

    if as_json:
        say_json({"model": model_name, "environments": found.results})
    else:
        for table in found.tables:
            say_table(table)
    measure = "solve rate" if model else "mean reward"
    if plot:
        save(plot, draw_curves(found.curves, measure, plot_format))
        note(f"wrote {plot}")
    if html:
        image = draw_curves(found.curves, measure, "png")
        save(
            html, render_report("certigym calibrate", found.tables, image, found.failures).encode()
        )
        note(f"wrote {html}")
