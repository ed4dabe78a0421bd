"""What an answer earns, apart from the rules that say whether it is right."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from pydantic import field_validator

from certigym.answers.markers import Pair
from certigym.answers.reasoning import final_text
from certigym.puzzle.instance import InstanceT
from certigym.puzzle.settings import Settings, comma_list
from certigym.puzzle.verdict import AnswerT, Verdict


class RewardOptions(Settings):
    """The options that `grade` takes. A puzzle adds its own in a subclass."""

    reward: Literal["shaped", "additive", "binary"] = "shaped"
    """`shaped` pays 0 for a reply that takes no reasoning, `additive` pays each part on its own,
    and `binary` pays 1 for solved and 0 otherwise."""
    reasoning_markers: list[str] | None = None
    """What opens and what closes reasoning, for a model whose pair is not built in."""

    @field_validator("reasoning_markers", mode="before")
    @classmethod
    def _split_markers(cls, given: object) -> object:
        return comma_list(given)

    @field_validator("reasoning_markers")
    @classmethod
    def _one_pair(cls, markers: list[str] | None) -> list[str] | None:
        if markers is None:
            return None
        if len(markers) != 2 or markers[0] in markers[1] or markers[1] in markers[0]:
            raise ValueError("give an opening and a closing marker, neither a part of the other")
        return markers

    @property
    def own_markers(self) -> Pair | None:
        return Pair(*self.reasoning_markers) if self.reasoning_markers else None

    def final_text(self, reply: str | None, cut_off: bool) -> str:
        """What follows the reasoning. Raises `Unreadable` if the reply never got that far."""
        return final_text(reply, cut_off=cut_off, markers=self.own_markers)


RewardOptionsT = TypeVar("RewardOptionsT", bound=RewardOptions)


@dataclass(frozen=True, kw_only=True)
class Rubric(Generic[InstanceT, AnswerT, RewardOptionsT]):
    """A reward as a weighted sum of parts. The core deals with `reward="binary"`."""

    options: type[RewardOptionsT]
    parts: tuple[str, ...]
    """The name of every part that any instance can have."""
    weights: Callable[[InstanceT, RewardOptionsT], Mapping[str, float]]
    """The weight of each of this instance's parts; they sum to 1."""
    scores: Callable[[InstanceT, AnswerT, Verdict, RewardOptionsT], Mapping[str, float]]
    """The score of each of those parts, from 0 to 1."""


def all_or_nothing(part: str) -> Rubric[Any, Any, RewardOptions]:
    """One part, which pays 1 for a solved answer."""
    return Rubric(
        options=RewardOptions,
        parts=(part,),
        weights=lambda instance, options: {part: 1.0},
        scores=lambda instance, answer, verdict, options: {part: float(verdict.status == "solved")},
    )
