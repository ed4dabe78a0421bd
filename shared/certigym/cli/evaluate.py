"""`certigym eval`."""

from pathlib import Path

from certigym.cli import models
from certigym.cli.arguments import Arguments, AsJson, Count, Environments, JsonOptions
from certigym.cli.output import TERMINAL
from certigym.cli.reports import Destination
from certigym.trainers.verifiers import REQUEST_TIMEOUT

DEFAULT_COUNT = 32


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
    timeout: models.Timeout = REQUEST_TIMEOUT,
    output_dir: models.OutputDir = Path("outputs"),
    fresh: models.Fresh = False,
    retry_errors: models.RetryErrors = False,
    html: models.Html = None,
    json_options: JsonOptions = "{}",
    as_json: AsJson = False,
) -> None:
    """Play 32 eval tasks of each puzzle through verifiers, with scripted players or a model."""
    from certigym.analysis import evaluation
    from certigym.analysis.runs.runner import RunOptions

    destination = Destination(as_json, html)
    model = models.named_model(model_name, base_url, api_key_var, max_tokens, sampling)
    start = models.start_of(fresh, retry_errors)
    options = RunOptions(output_dir, rollouts, concurrency, timeout, start)
    chosen = models.held_out(Arguments.read(words, json_options, count), num_examples=DEFAULT_COUNT)
    destination.deliver(evaluation.evaluate(chosen, model, options, TERMINAL))
