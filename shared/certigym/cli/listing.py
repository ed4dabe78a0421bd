"""`certigym list`."""

import ast
import inspect
from itertools import pairwise
from typing import Annotated, Any

import typer

from certigym import registry
from certigym.cli.arguments import AsJson
from certigym.cli.output import say, say_json
from certigym.options import Options, Settings


def list_environments(
    env: Annotated[str | None, typer.Argument(help="Show this environment's options.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the installed environments, or one environment's options."""
    if env:
        options = describe_options(registry.environment(env).options)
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


def describe_options(options: type[Options]) -> list[dict[str, Any]]:
    helps: dict[str, str] = {}
    for base in reversed(options.__mro__):
        if issubclass(base, Settings):
            helps |= _docstrings(base)
    defaults = options().model_dump(mode="json")
    return [{"name": name, "default": defaults[name], "help": helps[name]} for name in defaults]


def _docstrings(settings: type) -> dict[str, str]:
    """Read on demand: pydantic's own support would parse the source at every import."""
    found = {}
    definition = ast.parse(inspect.getsource(settings)).body[0]
    for pair in pairwise(ast.iter_child_nodes(definition)):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=text)):
                found[name] = " ".join(str(text).split())
            case ast.AnnAssign(target=ast.Name(id=name)), _:
                found[name] = ""
    return found
