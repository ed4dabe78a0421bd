"""What the commands share: which environments or files to use, and with which options."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, ClassVar, get_args

import typer

from certigym.errors import BadInput
from certigym.puzzle.options import Options
from certigym.tasks import registry
from certigym.tasks.config import Config, OptionGroups
from certigym.tasks.rows import STANDARD_INPUT
from certigym.tasks.sources import stored_jobs
from certigym.tasks.supply import Supply

Count = Annotated[int | None, typer.Option("-n", help="How many tasks (num_examples).")]
JsonOptions = Annotated[
    str, typer.Option("-a", "--args", metavar="JSON", help="Environment options, as an object.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Environments = Annotated[
    list[str] | None, typer.Argument(metavar="[ENV...]", help="Default: every installed puzzle.")
]
Ray = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Ray cluster.")]
TimeLimit = Annotated[float, typer.Option(min=0.001, help="Seconds for each solver call.")]

BOOLEANS = ("true", "false", "yes", "no", "on", "off", "1", "0")


class FileOptions(Options):
    GUARDS_SPLIT: ClassVar[bool] = False  # looking at a file trains nothing


ANY_FILE = Supply(
    name="file",
    summary="The tasks in a file",
    groups=OptionGroups(FileOptions),
    entries=lambda config: [],
    stream=lambda config, start: stored_jobs(None, config, start),
)


@dataclass(frozen=True)
class Arguments:
    targets: list[str]
    flags: dict[str, str | bool]
    """Environment options given as flags; their types depend on the environment."""
    values: dict[str, Any]

    @classmethod
    def read(cls, words: Sequence[str] | None, json_text: str, count: int | None) -> Arguments:
        values = json_object("-a", json_text)
        targets, flags = _split(list(words or []))
        if count is not None:
            if "num_examples" in flags:
                raise BadInput("-n and --num-examples are one option; give it once")
            flags["num_examples"] = str(count)
        if twice := flags.keys() & values.keys():
            raise BadInput(f"option {min(twice)} is given both as a flag and in -a")
        return cls(targets, flags, values)

    def given(self, groups: OptionGroups, **defaults: Any) -> dict[str, Any]:
        """The options as values. A default count yields to any other, and to a source."""
        given = {name: _typed(groups, name, text) for name, text in self.flags.items()}
        given |= self.values
        if given.keys() & {*groups.tasks.COUNT_OPTIONS, "source"}:
            defaults.pop("num_examples", None)
        return defaults | given

    def only_target(self, wanted: str) -> str:
        if len(self.targets) != 1:
            raise BadInput(f"give one {wanted}, not {len(self.targets)}")
        return self.targets[0]

    def selected(
        self, *, files: bool = False, **defaults: Any
    ) -> Iterator[tuple[Supply, dict[str, Any]]]:
        """Each target with its options; with no target, every installed puzzle."""
        targets = self.targets or [puzzle.name for puzzle in registry.puzzles()]
        if not targets:
            raise BadInput("no environment is installed")
        for target in dict.fromkeys(targets):
            if files and is_file(target):
                as_source = Arguments([], self.flags, {**self.values, "source": target})
                yield ANY_FILE, as_source.given(ANY_FILE.groups, **defaults)
            elif target in registry.named_sources():
                each_puzzle = Arguments([], self.flags, {**self.values, "source": target})
                yield from each_puzzle.selected(**defaults)
            elif is_file(target):
                raise BadInput(
                    f"{target} is no environment; for a file, give ENV --source {target}"
                )
            else:
                environment = registry.environment(target)
                yield environment, self.given(environment.groups, **defaults)


def json_object(flag: str, text: str) -> dict[str, Any]:
    try:
        values = json.loads(text)
    except ValueError as error:
        raise BadInput(f"{flag} is not valid JSON: {error}") from None
    if not isinstance(values, dict):
        raise BadInput(f"{flag} takes a JSON object, such as " """'{"seed": 1}'""")
    return values


def finite_config(environment: Supply, given: Mapping[str, Any]) -> Config:
    if given.get("adaptive"):
        raise BadInput("option adaptive: this command needs tasks that do not follow a model")
    try:
        config = environment.configure(given)
    except BadInput as error:
        raise BadInput(f"{environment.name}: {error}") from None
    if config.tasks.is_endless():
        raise BadInput("num_examples: this command needs a count, not an endless taskset")
    return config


def is_file(target: str) -> bool:
    if registry.canonical(target) in registry.names():
        return False
    path, named = Path(target), (STANDARD_INPUT, *registry.named_sources())
    return target in named or bool(path.suffix) or path.exists()


def _split(words: list[str]) -> tuple[list[str], dict[str, str | bool]]:
    """Click leaves the flags that it does not know among the positional words."""
    targets: list[str] = []
    flags: dict[str, str | bool] = {}
    while words:
        word = words.pop(0)
        if not word.startswith("-") or word == STANDARD_INPUT:
            targets.append(word)
            continue
        name, equals, value = word.lstrip("-").partition("=")
        name = name.replace("-", "_")
        following = words[0] if words else "--"
        if equals:
            flags[name] = value
        elif name.startswith("no_"):
            flags[name.removeprefix("no_")] = False
        elif following.startswith("--") or (following.lower() not in BOOLEANS and _is_switch(name)):
            flags[name] = True
        else:
            flags[name] = words.pop(0)
    return targets, flags


def _is_switch(name: str) -> bool:
    if name in ANY_FILE.groups.fields():
        return _may_be(bool, ANY_FILE.groups, name)
    return any(_may_be(bool, OptionGroups.of(puzzle), name) for puzzle in registry.puzzles())


def _typed(groups: OptionGroups, name: str, text: str | bool) -> object:
    if isinstance(text, str) and not _may_be(str, groups, name):
        with suppress(ValueError):
            return json.loads(text)
    return text


def _may_be(kind: type, groups: OptionGroups, name: str) -> bool:
    field = groups.fields().get(name)
    return field is not None and kind in (field.annotation, *get_args(field.annotation))
