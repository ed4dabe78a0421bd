"""The entries of a mix: each one's name, seed and options."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

from certigym.errors import BadInput, located
from certigym.puzzle.options import ENDLESS
from certigym.puzzle.seeding import digest
from certigym.puzzle.turns import TurnOptions, options_taken_by
from certigym.tasks import registry
from certigym.tasks.config import Config
from certigym.tasks.generation import Entry
from certigym_mix.options import Ingredient, MixOptions

INHERITED = {"split", "min_difficulty", "max_difficulty", "adaptive", "system_prompt"}
WHOLE_MIX_ONLY = {"split", "seed_offset", "workers", "curriculum", "adaptive"}


@dataclass(frozen=True)
class WeightedEntry(Entry):
    weight: float


def entries(config: Config) -> list[WeightedEntry]:
    """In order of name, so that the order in which they are written changes nothing."""
    options = cast(MixOptions, config.tasks)
    if options.source:
        return []
    ingredients = options.envs or [Ingredient(env=puzzle.name) for puzzle in registry.puzzles()]
    if not ingredients:
        raise BadInput("envs: no environment is installed to mix")
    found = []
    for position, (name, ingredient) in enumerate(
        zip(_names(ingredients), ingredients, strict=True)
    ):
        with located(f"envs.{position} ({ingredient.env})"):
            found.append(_entry(name, ingredient, config))
    for option, value in config.turns:
        if value > 1 and not any(options_taken_by(one.puzzle, {option: value}) for one in found):
            raise BadInput(f"option {option}: must be 1, since no entry of the mix allows more")
    return sorted(found, key=lambda entry: entry.name)


def _entry(name: str, ingredient: Ingredient, mix: Config) -> WeightedEntry:
    puzzle, own = registry.puzzle(ingredient.env), ingredient.model_extra or {}
    if misplaced := own.keys() & (WHOLE_MIX_ONLY | puzzle.options.COUNT_OPTIONS):
        raise BadInput(f"{min(misplaced)} belongs to the whole mix, not to an entry")
    inherited = mix.tasks.model_dump(include=INHERITED, exclude_none=True)
    scoring = options_taken_by(puzzle, mix.scoring)
    turn_options = TurnOptions.model_fields.keys()
    if own.keys() & turn_options:  # an entry's own way to play replaces the mix's
        scoring = {key: value for key, value in scoring.items() if key not in turn_options}
    given: dict[str, Any] = {
        "seed": digest(f"entry {name} of mix {mix.tasks.seed}") % 2**48,
        "num_examples": ENDLESS,
        "cross_check": mix.work.cross_check,
    }
    config = registry.environment(puzzle.name).configure(given | inherited | scoring | own)
    return WeightedEntry(name, puzzle, config, ingredient.weight)


def _names(ingredients: Sequence[Ingredient]) -> list[str]:
    """An entry is named after its environment; several of one are told apart by their options."""
    envs = [registry.canonical(ingredient.env) for ingredient in ingredients]
    given = Counter(ingredient.name for ingredient in ingredients if ingredient.name)
    unnamed = Counter(env for env, one in zip(envs, ingredients, strict=True) if not one.name)
    for name, count in given.items():
        if count > 1 or name in unnamed:
            raise BadInput(f"envs: two entries are named {name!r}")
    names: list[str] = []
    repeats: Counter[str] = Counter()
    for env, ingredient in zip(envs, ingredients, strict=True):
        name = ingredient.name or (env if unnamed[env] == 1 else _described(env, ingredient))
        repeats[name] += 1
        names.append(name if repeats[name] == 1 else f"{name}#{repeats[name]}")
    return names


def _described(env: str, ingredient: Ingredient) -> str:
    options = sorted((ingredient.model_extra or {}).items())
    # 1 and 1.0 are one value, and a saved config may give either.
    values = [
        f"{key}={json.dumps(value, default=str).removesuffix('.0')}" for key, value in options
    ]
    return f"{env}({','.join(values)})" if values else env
