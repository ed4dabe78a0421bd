"""What `eval` and `calibrate` share: the flags that name a model, and those that shape a run."""

from pathlib import Path
from typing import Annotated, Any

import typer

from certigym.analysis.runs.folder import Start
from certigym.analysis.runs.model import Model
from certigym.cli.arguments import Arguments, finite_config, json_object
from certigym.cli.output import note
from certigym.errors import BadInput
from certigym.puzzle.turns import TurnOptions, options_taken_by
from certigym.tasks.config import Config
from certigym.tasks.supply import Supply

MAX_TASKS = 1_000_000

ModelName = Annotated[str | None, typer.Option("--model", "-m", help="The model's name.")]
BaseUrl = Annotated[str | None, typer.Option(help="Its OpenAI-compatible endpoint.")]
ApiKeyVar = Annotated[str | None, typer.Option(help="The variable that holds its API key.")]
MaxTokens = Annotated[int | None, typer.Option(min=1, help="The longest reply.")]
Sampling = Annotated[str, typer.Option(metavar="JSON", help="Other sampling parameters.")]
Timeout = Annotated[
    float, typer.Option(metavar="SECONDS", help="For one request; it is retried, then errored.")
]
Rollouts = Annotated[int, typer.Option("--rollouts", "-r", min=1, help="Rollouts of each task.")]
Concurrency = Annotated[int, typer.Option("--concurrency", "-c", min=1, help="Rollouts at once.")]
OutputDir = Annotated[Path, typer.Option("--output-dir", "-o", help="Where traces go.")]
Fresh = Annotated[bool, typer.Option("--fresh", help="Do not resume an interrupted run.")]
RetryErrors = Annotated[
    bool, typer.Option("--retry-errors", help="Play the last run's errored rollouts again.")
]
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
    if not name or not base_url:
        raise BadInput("--model and --base-url go together")
    parameters = json_object("--sampling", sampling)
    if max_tokens:
        parameters["max_tokens"] = max_tokens
    model = Model(name, base_url.strip(), api_key_var or Model.api_key_var, parameters)
    model.require_usable()
    return model


def start_of(fresh: bool, retry_errors: bool) -> Start:
    if fresh and retry_errors:
        raise BadInput("give --fresh or --retry-errors, not both")
    return Start.FRESH if fresh else Start.RETRY_ERRORS if retry_errors else Start.RESUME


def held_out(arguments: Arguments, **defaults: Any) -> list[tuple[Supply, Config]]:
    """Each target's eval tasks. "Every puzzle" is those that can be played in the way asked for."""
    chosen = []
    for environment, given in arguments.selected(split="eval", **defaults):
        turns = {name: given[name] for name in TurnOptions.model_fields if given.get(name, 1) != 1}
        if not arguments.targets and environment.puzzle:
            TurnOptions.parse(turns)
            if refused := turns.keys() - options_taken_by(environment.puzzle, turns):
                note(f"leaving out {environment.name}, which does not take {min(refused)}")
                continue
        config = finite_config(environment, given)
        if (config.tasks.count() or 0) > MAX_TASKS:
            raise BadInput(f"num_examples: a run holds its tasks in memory, at most {MAX_TASKS:,}")
        chosen.append((environment, config))
    if not chosen:
        raise BadInput("no installed puzzle can be played in that way")
    return chosen
