"""What a mix is made of."""

from typing import Any, Self

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, field_validator, model_validator

from certigym import registry
from certigym.errors import BadInput
from certigym.options import COUNTS, ENDLESS, Options, comma_list
from certigym.seeding import digest

MAX_ENTRIES = 100
INHERITED = {"split", "min_difficulty", "max_difficulty", "reward", "max_attempts", "cross_check"}
WHOLE_MIX_ONLY = {"split", "seed_offset", "workers", "curriculum", *COUNTS}


class Entry(BaseModel):
    """An environment and its weight; every other key is one of its options."""

    model_config = ConfigDict(extra="allow", defer_build=True)

    env: str = Field(validation_alias=AliasChoices("env", "id"))
    weight: float = Field(default=1.0, ge=1e-6, le=1e6, strict=True)

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, entry: object) -> object:
        return {"env": entry} if isinstance(entry, str) else entry


class MixOptions(Options):
    envs: list[Entry] | None = Field(default=None, min_length=1, max_length=MAX_ENTRIES)
    """Names, or objects with `env`, `weight` and the entry's options. Unset: all, equally."""

    @field_validator("envs", mode="before")
    @classmethod
    def _from_weights(cls, envs: object) -> object:
        if isinstance(envs, dict):
            return [{"env": env, "weight": weight} for env, weight in envs.items()]
        return comma_list(envs)

    @model_validator(mode="after")
    def _usable(self) -> Self:
        if self.source and self.envs:
            raise ValueError("give source or envs, not both; an entry may have its own source")
        if not self.entries():
            raise ValueError("envs: no environment is installed to mix")
        for position in range(len(self.entries())):
            self.entry_options(position, 0)
        return self

    def changes_reward(self) -> bool:
        positions = range(len(self.entries()))
        return any(self.entry_options(position, 0).changes_reward() for position in positions)

    def entries(self) -> list[Entry]:
        return self.envs or [Entry(env=puzzle.name) for puzzle in registry.puzzles()]

    def entry_options(self, position: int, seed_offset: int) -> Options:
        """The options of an entry's own endless stream, from its task `seed_offset` on."""
        entry = self.entries()[position]
        own = entry.model_extra or {}
        try:
            if misplaced := own.keys() & WHOLE_MIX_ONLY:
                raise BadInput(f"{min(misplaced)} belongs to the whole mix, not to an entry")
            puzzle = registry.puzzle(entry.env)
            values: dict[str, Any] = self.model_dump(include=INHERITED, exclude_defaults=True)
            if not puzzle.repairable:
                values["max_attempts"] = 1
            # Two entries of one environment must not draw the same tasks.
            values["seed"] = digest(f"entry {position} of mix {self.seed}") % 2**48
            values |= {"num_examples": ENDLESS, "seed_offset": seed_offset, **own}
            options: Options = puzzle.options.parse(values)
        except BadInput as error:
            raise BadInput(f"envs.{position} ({entry.env}): {error}") from None
        return options
