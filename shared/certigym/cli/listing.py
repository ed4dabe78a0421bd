"""`certigym list`."""

from typing import Annotated, Any

import typer

from certigym.cli.arguments import AsJson
from certigym.cli.output import say, say_json
from certigym.tasks import registry
from certigym.tasks.config import OptionGroups


def list_environments(
    env: Annotated[str | None, typer.Argument(help="Show this environment's options.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the installed environments, or one environment's options."""
    if env:
        options = describe_options(registry.environment(env).groups)
        if as_json:
            return say_json(options)
        for option in options:
            default = "" if option["default"] is None else f" (default: {option['default']})"
            say(f"--{option['name'].replace('_', '-')}{default}\n    {option['help']}")
        return None
    found = [registry.environment(name) for name in registry.names()]
    if as_json:
        return say_json([{"name": one.name, "summary": one.summary} for one in found])
    for one in found:
        say(f"{one.name:<{max(map(len, registry.names()))}}  {one.summary}")
    return None


def describe_options(groups: OptionGroups) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "default": field.default,
            "help": " ".join((field.description or "").split()),
        }
        for name, field in groups.fields().items()
    ]
