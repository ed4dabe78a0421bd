"""Named values from a user. The docstring under a field is its help text."""

from collections.abc import Mapping
from typing import Any, Self, get_args

from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo, field_validator

from certigym.errors import BadInput, describe

OWN_KEY_VAR = "CERTIGYM_API_KEY"
"""The default key for a URL that a user names: a provider's key must not go to another's URL."""


class Settings(BaseModel):
    """A group of options, each refused by name when it is unknown or impossible."""

    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, defer_build=True, use_attribute_docstrings=True
    )

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(dict(values))
        except ValidationError as error:
            raise BadInput(describe(error, "option")) from None

    def given(self) -> dict[str, Any]:
        """The options that the user named, as JSON values."""
        return self.model_dump(mode="json", exclude_unset=True)

    @field_validator("*", mode="before")
    @classmethod
    def _no_flag_for_a_number(cls, value: object, info: ValidationInfo) -> object:
        # A command-line flag without its value arrives as True, which would pass for 1.
        if isinstance(value, bool):
            declared = cls.model_fields[info.field_name or ""].annotation
            if bool not in (declared, *get_args(declared)):
                raise ValueError(f"needs a value, not {value}")
        return value


def comma_list(value: object) -> object:
    """For list options: `a,b`, or `["a,b"]` as `vf-eval` passes it, is `a` and `b`."""
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list):
        return value
    split = (map(str.strip, item.split(",")) if isinstance(item, str) else [item] for item in items)
    return [part for parts in split for part in parts]
