"""What `eval` and `calibrate` share: naming a model, and playing it."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlsplit

import typer
from pydantic import HttpUrl, ValidationError

from certigym.cli.arguments import json_object
from certigym.cli.output import EXIT_FAILED, note, progress
from certigym.errors import BadInput, describe
from certigym.text import brief

if TYPE_CHECKING:
    from certigym.analysis.results import Rollout
    from certigym.analysis.runner import Model, Run

ModelName = Annotated[str | None, typer.Option("--model", "-m", help="The model's name.")]
BaseUrl = Annotated[str | None, typer.Option(help="Its OpenAI-compatible endpoint.")]
ApiKeyVar = Annotated[str | None, typer.Option(help="The variable that holds its API key.")]
MaxTokens = Annotated[int | None, typer.Option(min=1, help="The longest reply.")]
Sampling = Annotated[str, typer.Option(metavar="JSON", help="Other sampling parameters.")]
Rollouts = Annotated[int, typer.Option("--rollouts", "-r", min=1, help="Rollouts a task.")]
Concurrency = Annotated[int, typer.Option("--concurrency", "-c", min=1, help="Rollouts at once.")]
OutputDir = Annotated[Path, typer.Option("--output-dir", "-o", help="Where traces go.")]
Html = Annotated[Path | None, typer.Option("--html", help="Write an HTML report.")]


def named_model(
    name: str | None,
    base_url: str | None,
    api_key_var: str | None,
    max_tokens: int | None,
    sampling: str,
) -> Model | None:
    if name is None and base_url is None:
        if api_key_var or max_tokens or sampling != "{}":
            raise BadInput("--api-key-var, --max-tokens and --sampling need --model and --base-url")
        return None
    from verifiers.v1 import SamplingConfig

    from certigym.analysis.runner import Model

    if not name or not base_url:
        raise BadInput("--model and --base-url go together")
    try:
        HttpUrl(base_url)
    except ValidationError:
        raise BadInput(
            f"--base-url must be an http:// or https:// URL: {brief(base_url)}"
        ) from None
    if api_key_var and not os.environ.get(api_key_var):
        raise BadInput("--api-key-var names a variable that is not set; give its name, not the key")
    parameters = json_object("--sampling", sampling)
    if max_tokens:
        parameters["max_tokens"] = max_tokens
    try:
        SamplingConfig.model_validate(parameters)
    except ValidationError as error:
        raise BadInput(describe(error, "--sampling")) from None
    return Model(name, base_url, api_key_var or Model.api_key_var, parameters)


def play(run: Run, label: str) -> list[Rollout]:
    """The run's rollouts. Exits when none could be scored, since that is no score of 0."""
    _bypass_proxy_for_loopback(run.model.base_url)
    count = run.options.tasks.count()
    with progress(label, count and count * run.rollouts) as update:
        rollouts = run.play(update)
    errors = [rollout.error for rollout in rollouts if rollout.outcome == "errored"]
    if len(errors) == len(rollouts):
        note(
            f"error: every rollout of {run.env} failed, so there is no score. Is {run.model.name} "
            f"being served at {run.model.base_url}? {brief(errors[0], 500)}\nTraces: {run.traces}"
        )
        raise typer.Exit(EXIT_FAILED)
    if errors:
        note(f"{label}: {len(errors)} rollouts errored and are not scored: {brief(errors[0], 500)}")
    return rollouts


def _bypass_proxy_for_loopback(base_url: str) -> None:
    """verifiers' client would send even a loopback request to HTTP_PROXY."""
    host = urlsplit(base_url).hostname
    excepted = os.environ.get("no_proxy") or os.environ.get("NO_PROXY") or ""
    if host in ("127.0.0.1", "localhost") and excepted != "*" and host not in excepted.split(","):
        os.environ["no_proxy"] = f"{excepted},{host}".lstrip(",")
