"""An entry's whole run in a bounded number of points."""

from dataclasses import dataclass, field

MAX_PERIODS = 200


@dataclass(slots=True)
class Period:
    """The outcomes of some consecutive tasks."""

    tasks: int = 0
    rollouts: int = 0
    solved: int = 0
    groups: int = 0
    """Tasks with more than one rollout."""
    mixed: int = 0
    """Groups with both a success and a failure."""
    level: float = 0.0
    """At the period's end."""

    def followed_by(self, later: "Period") -> "Period":
        return Period(
            self.tasks + later.tasks,
            self.rollouts + later.rollouts,
            self.solved + later.solved,
            self.groups + later.groups,
            self.mixed + later.mixed,
            later.level,
        )


@dataclass(slots=True)
class History:
    periods: list[Period] = field(default_factory=list)
    tasks_per_period: int = 8

    def period_for_new_task(self) -> Period:
        if not self.periods or self.periods[-1].tasks >= self.tasks_per_period:
            if len(self.periods) == MAX_PERIODS:
                pairs = zip(self.periods[::2], self.periods[1::2], strict=True)
                self.periods = [earlier.followed_by(later) for earlier, later in pairs]
                self.tasks_per_period *= 2
            self.periods.append(Period())
        return self.periods[-1]
