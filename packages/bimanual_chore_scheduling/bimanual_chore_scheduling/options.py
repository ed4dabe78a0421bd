"""The options of bimanual chore scheduling."""

from typing import Self

from pydantic import Field, model_validator

from bimanual_chore_scheduling import shape
from certigym.puzzle.options import Options, Span


class ChoreOptions(Options):
    GENERATOR_ONLY = ("tasks", "chains")

    tasks: int | None = Field(default=None, ge=shape.TASKS[0], le=shape.MAX_TASKS)
    """How many tasks; above 26 is the frontier. Unset: 12 at difficulty 0, 26 at 1, 48 at 2."""
    chains: int | None = Field(default=None, ge=shape.MIN_CHAINS, le=shape.MAX_CHAINS)
    """How many competing chains; setting it picks the frontier. Unset: 4, rising to 7 at 2."""

    @model_validator(mode="after")
    def _possible(self) -> Self:
        least, most = shape.MIN_CHAIN_LENGTH, shape.MAX_CHAIN_LENGTH
        if self.tasks and self.chains and not least <= self.tasks / self.chains <= most:
            raise ValueError(
                f"tasks={self.tasks} cannot make chains={self.chains}: "
                f"a chain has {least} to {most} tasks"
            )
        return self

    def span(self) -> Span | None:
        if self.tasks is None and self.chains is None:
            return None
        implied = shape.difficulty_of(self.tasks, self.chains)
        fixed = self.model_dump(include={"tasks", "chains"}, exclude_none=True)
        cause = " with ".join(f"{name}={value}" for name, value in fixed.items())
        return Span(implied, implied, cause)
