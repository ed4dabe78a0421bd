"""The installed environments, found through entry points so that the core imports none."""

from __future__ import annotations

import re
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import TYPE_CHECKING

import jiter

from certigym.errors import BadInput
from certigym.puzzle.instance import Instance
from certigym.text import brief

if TYPE_CHECKING:
    from certigym.puzzle.spec import AnyPuzzle
    from certigym.tasks.supply import Supply

GROUP = "certigym.environments"
SOURCES_GROUP = "certigym.sources"
"""Each entry point names the path of a file of tasks that a package ships."""
# As certigym writes instances; it saves parsing each one twice.
_ENV_FIRST = re.compile(r'\{"env": ?"([\w-]+)"')


@cache
def _entries() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group=GROUP)}


@cache
def named_sources() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group=SOURCES_GROUP)}


def source_file(source: str) -> str:
    """The file that a `source` stands for: a shipped one by its name, or else itself."""
    return str(named_sources()[source].load()) if source in named_sources() else source


def names() -> list[str]:
    return sorted(_entries())


def canonical(name: str) -> str:
    return name.strip().lower().replace("_", "-")


@cache
def environment(name: str) -> Supply:
    entry = _entries().get(canonical(name))
    if entry is None:
        folder = brief(canonical(name).replace("-", "_"))
        raise BadInput(
            f"no environment {brief(name)!r} is installed (installed: {', '.join(names())}). "
            "If it is another of certigym's: "
            f'uv pip install "git+REPOSITORY_URL#subdirectory=packages/{folder}"'
        )
    found: Supply = entry.load()
    return found


def puzzle(name: str) -> AnyPuzzle:
    found = environment(name).puzzle
    if found is None:
        raise BadInput(f"{name} holds other environments' tasks and has none of its own")
    return found


def puzzles() -> list[AnyPuzzle]:
    return [found for name in names() if (found := environment(name).puzzle)]


def puzzle_of(instance: str | Instance) -> AnyPuzzle:
    """The puzzle that an instance names in its `env` field."""
    if isinstance(instance, Instance):
        return puzzle(instance.env)
    if not isinstance(instance, str):
        raise BadInput(f"an instance is JSON text or a model, not a {type(instance).__name__}")
    if named := _ENV_FIRST.match(instance):
        return puzzle(named[1])
    try:
        fields = jiter.from_json(instance.encode())
    except ValueError as error:
        raise BadInput(f"the instance is not valid JSON: {error}") from None
    if not isinstance(fields, dict) or not isinstance(fields.get("env"), str):
        raise BadInput("field env: an instance must name its environment")
    return puzzle(fields["env"])
