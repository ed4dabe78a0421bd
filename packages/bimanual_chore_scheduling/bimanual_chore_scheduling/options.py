"""The options of bimanual chore scheduling."""

from statistics import fmean
from typing import Self

from pydantic import Field, model_validator

from bimanual_chore_scheduling import shape
from certigym.puzzle.dial import DECIMALS
from certigym.puzzle.options import Options, Span

LEEWAY = 0.25
"""How far a range may move a kitchen's label from where its size lies on the dial."""


class ChoreOptions(Options):
    GENERATOR_ONLY = ("tasks", "chains")

    tasks: int | None = Field(default=None, ge=shape.MIN_TASKS, le=shape.MAX_TASKS)
    """How many tasks. Unset: 2 at difficulty -1, 12 at 0, 26 at 1, 48 at 2 and 100 at 3."""
    chains: int | None = Field(default=None, ge=shape.MIN_CHAINS, le=shape.MAX_CHAINS)
    """How many recipes compete; setting it picks a kitchen. Unset: 4 above 1, 7 at 2, 9 at 3."""

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.tasks is None or self.chains is None:
            return self
        least, most = shape.MIN_CHAIN_LENGTH, shape.MAX_CHAIN_LENGTH
        refusal = f"tasks={self.tasks} cannot make chains={self.chains}"
        if not least <= self.tasks / self.chains <= most:
            raise ValueError(f"{refusal}: a chain has {least} to {most} tasks")
        if self.tasks < shape.STANDARD_TASKS:
            raise ValueError(f"{refusal}: a kitchen has at least {shape.STANDARD_TASKS} tasks")
        return self

    def span(self) -> Span | None:
        """Where the size lies on the dial; with both options set, halfway between their places."""
        dials = {"tasks": shape.TASKS, "chains": shape.CHAINS}
        sizes = {name: size for name in dials if (size := getattr(self, name)) is not None}
        if not sizes:
            return None
        place = fmean([dials[name].difficulty_of(size) for name, size in sizes.items()])
        if place >= shape.KITCHEN_START:
            # A size that is not set follows the label, and so makes up half of the move.
            place = self._moved_towards_range(place, LEEWAY * len(dials) / len(sizes))
        label = round(place, DECIMALS)
        return Span(label, label, " with ".join(f"{name}={size}" for name, size in sizes.items()))

    def _moved_towards_range(self, place: float, reach: float) -> float:
        low, high = self.min_difficulty, self.max_difficulty
        if low is not None and place < low <= place + reach:
            return low
        if high is not None and max(place - reach, shape.KITCHEN_START) <= high < place:
            return high
        return place
