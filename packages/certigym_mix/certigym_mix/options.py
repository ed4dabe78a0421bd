"""What a mix is made of, as its user writes it."""

from typing import Self

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, field_validator, model_validator

from certigym import Options
from certigym.puzzle.settings import comma_list

MAX_ENTRIES = 100


class Ingredient(BaseModel):
    """An environment, its weight and its name; every other key is one of its options."""

    model_config = ConfigDict(extra="allow", defer_build=True)

    env: str = Field(validation_alias=AliasChoices("env", "id"))
    weight: float = Field(default=1.0, ge=1e-6, le=1e6, strict=True)
    name: str | None = Field(default=None, min_length=1, max_length=200)

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, entry: object) -> object:
        return {"env": entry} if isinstance(entry, str) else entry


class MixOptions(Options):
    envs: list[Ingredient] | None = Field(default=None, min_length=1, max_length=MAX_ENTRIES)
    """Names, or objects with `env`, `weight`, `name` and that environment's options.
    Unset: every installed puzzle, equally."""

    @field_validator("envs", mode="before")
    @classmethod
    def _from_weights(cls, envs: object) -> object:
        if isinstance(envs, dict):
            return [{"env": env, "weight": weight} for env, weight in envs.items()]
        return comma_list(envs)

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if self.source and self.envs:
            raise ValueError("give source or envs, not both; an entry may have its own source")
        return self
