"""`certigym calibrate`."""

from pathlib import Path
from typing import Annotated

import typer

from certigym.cli import models
from certigym.cli.arguments import Arguments, AsJson, Count, Environments, JsonOptions
from certigym.cli.interrupts import prompt_exit
from certigym.cli.output import TERMINAL
from certigym.cli.reports import Destination
from certigym.trainers.verifiers import REQUEST_TIMEOUT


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
    timeout: models.Timeout = REQUEST_TIMEOUT,
    output_dir: models.OutputDir = Path("outputs"),
    fresh: models.Fresh = False,
    retry_errors: models.RetryErrors = False,
    plot: Annotated[Path | None, typer.Option(help="Draw the curves to this .png or .svg.")] = None,
    html: models.Html = None,
    json_options: JsonOptions = "{}",
    as_json: AsJson = False,
) -> None:
    """Score lazy policies, or a model, on 20 eval tasks in each difficulty band from -1 to 3."""
    from certigym.analysis.calibration.model import calibrate_model
    from certigym.analysis.calibration.policies import calibrate_policies
    from certigym.analysis.runs.runner import RunOptions

    destination = Destination(as_json, html, plot)
    model = models.named_model(model_name, base_url, api_key_var, max_tokens, sampling)
    start = models.start_of(fresh, retry_errors)
    options = RunOptions(output_dir, rollouts, concurrency, timeout, start)
    chosen = models.held_out(Arguments.read(words, json_options, count))
    if model:
        destination.deliver(calibrate_model(chosen, model, options, TERMINAL))
    with prompt_exit():
        report = calibrate_policies(chosen, TERMINAL)
    destination.deliver(report)
