"""The base of every puzzle's instance model."""

from collections.abc import Collection
from functools import cache
from typing import Annotated, Any, NoReturn, Self, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, GetCoreSchemaHandler, StringConstraints, field_validator
from pydantic_core import core_schema

from certigym.text import fold, fold_all

FORMAT_VERSION = 1
MAX_INSTANCE_CHARS = 8_000_000

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


K = TypeVar("K")
V = TypeVar("V")


class FrozenDict(dict[K, V]):
    """A map that cannot be edited, for the fields of an instance."""

    __slots__ = ()

    def _refuse(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise TypeError("an instance cannot be edited; make a new one")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[type, tuple[dict[K, V]]]:
        return FrozenDict, (dict(self),)

    @classmethod
    def __get_pydantic_core_schema__(
        cls, source: Any, handler: GetCoreSchemaHandler
    ) -> core_schema.CoreSchema:
        keys, values = map(handler.generate_schema, get_args(source))
        return core_schema.no_info_after_validator_function(
            cls, core_schema.dict_schema(keys, values)
        )


class Instance(BaseModel):
    """A task's data and ground truth. It is immutable all the way down, since caches hold it.

    Fields are tuples, `FrozenDict`s and frozen dataclasses, which are quicker to build than models.
    """

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    env: str
    format_version: int = FORMAT_VERSION

    @field_validator("format_version")
    @classmethod
    def _known_version(cls, version: int) -> int:
        if version != FORMAT_VERSION:
            raise ValueError(
                f"this release reads format {FORMAT_VERSION}, not {version}; "
                "a later format needs a later certigym"
            )
        return version

    @classmethod
    def unchecked(cls, **fields: Any) -> Self:
        """`model_construct` at a third of the cost, for a generator's own output."""
        instance = cls.__new__(cls)
        instance.__setstate__(
            {
                "__dict__": _defaults(cls) | fields,
                "__pydantic_fields_set__": set(fields),
                "__pydantic_extra__": None,
                "__pydantic_private__": None,
            }
        )
        return instance

    def has_truth(self) -> bool:
        """Whether the ground truth is stored. A task from a file is solved if it is not."""
        return True

    def gradable(self) -> bool:
        """Whether a reply can be graded without solving first."""
        return self.has_truth()

    def to_json(self) -> str:
        return self.model_dump_json(exclude_none=True)


@cache
def _defaults(model: type[Instance]) -> dict[str, Any]:
    """Every field, in order. Instances can share their defaults, which are immutable."""
    fields = model.model_fields.items()
    return {name: field.get_default(call_default_factory=True) for name, field in fields}


InstanceT = TypeVar("InstanceT", bound=Instance)


def require_distinct(names: Collection[str], field: str) -> None:
    """Refuse names that a reply could not tell apart."""
    if len(set(fold_all(names))) == len(names):
        return
    seen: dict[str, str] = {}
    for name in names:
        key = fold(name)
        if key in seen:
            raise ValueError(
                f"{field}: {name!r} appears twice"
                if seen[key] == name
                else f"{field}: {seen[key]!r} and {name!r} differ only in letter case or form"
            )
        seen[key] = name
