"""Narrow each scene's days by the rules, guess where that stalls, and undo at a dead end."""

import time
from collections import deque
from typing import Literal, NamedTuple

from certigym.errors import Unproved
from shoot_scheduling.model import Plan
from shoot_scheduling.search.network import Days, Network, after_earliest, before_latest, earliest

WORK_BETWEEN_CLOCK_CHECKS = 10_000

Rule = Literal["rival", "after", "before"]
"""How a scene stands to the one that takes days from it."""


class Guess(NamedTuple):
    scene: int
    day: int
    days_before: list[Days]


class Search:
    """A search for a plan. A subclass can follow each step by extending its method."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.days = [network.open_days.get(scene, 0) for scene in range(len(network.ids))]
        """What is left to each scene; nothing once it is placed, or if it is dropped."""
        self.placed: dict[int, int] = {}
        self.guesses: list[Guess] = []
        self.changed = deque(network.open_days)
        """The scenes whose days have shrunk since their effect on others was worked out."""
        self.stuck = not all(network.open_days.values()) or network.overbooked() is not None
        self.work = len(self.days) + sum(map(len, network.users.values()))
        """Roughly, how many times a scene has been looked at."""
        self._trouble = [1 + len(rivals) / len(self.days) for rivals in network.rivals]

    def run(self, max_work: int) -> bool | None:
        """Whether there is a plan; None if so much more work does not tell. It can be run on."""
        limit = self.work + max_work
        while self.work <= limit:
            if self.stuck:
                if not self.guesses:
                    return False
                self.undo(self.guesses.pop())
            elif self.changed:
                self._propagate(self.changed.popleft())
            elif any(self.days):
                self.guess(*self.choose())
            else:
                return True
        return None

    def run_for(self, time_limit: float) -> bool:
        deadline = time.monotonic() + time_limit
        while (has_plan := self.run(WORK_BETWEEN_CLOCK_CHECKS)) is None:
            if time.monotonic() > deadline:
                raise Unproved(f"search found neither a plan nor a refutation in {time_limit:g} s")
        return has_plan

    def plan(self) -> Plan:
        """The plan that `run` found."""
        return {self.network.ids[scene]: day for scene, day in sorted(self.placed.items())}

    def choose(self) -> tuple[int, int]:
        """A scene and a day to guess. Scenes that have met dead ends go first."""
        trouble = self._trouble
        _, scene = min(
            [
                (days.bit_count() / trouble[scene], scene)
                for scene, days in enumerate(self.days)
                if days
            ]
        )
        return scene, earliest(self.days[scene])

    def guess(self, scene: int, day: int) -> None:
        self.work += len(self.days)
        self.guesses.append(Guess(scene, day, self.days.copy()))
        self.days[scene] = 1 << day
        self.changed.append(scene)

    def undo(self, guess: Guess) -> None:
        self.work += len(self.days)
        self.days, self.changed = guess.days_before, deque([guess.scene])
        self.days[guess.scene] &= ~self.days_like(guess.day)
        self.stuck = not self.days[guess.scene]

    def days_like(self, day: int) -> Days:
        """The days that nothing tells from `day`. A guess that fails on one fails on them all."""
        alike, later = -1, self.network.later
        for scene, days in enumerate(self.days):
            if days and later[scene]:
                return 1 << day
            alike &= days if days >> day & 1 else ~days
        return alike

    def place(self, scene: int, day: int) -> None:
        days, taken = self.days, 1 << day
        self.placed[scene], days[scene] = day, 0
        rivals = self.network.rivals[scene]
        self.work += len(rivals)
        for rival in rivals:
            if days[rival] & taken and not self.stuck:
                self.narrow(rival, days[rival] ^ taken, "rival", scene)

    def narrow(self, scene: int, left: Days, rule: Rule, cause: int) -> None:
        self.days[scene] = left
        if left:
            self.changed.append(scene)
        else:
            self.stuck = True
            self._trouble[scene] += 1
            self._trouble[cause] += 1

    def _propagate(self, scene: int) -> None:
        self.work += 1
        days, network = self.days[scene], self.network
        if days and network.later[scene]:
            self._keep_order(network.later[scene], "after", scene)
        if days and network.earlier[scene]:
            self._keep_order(network.earlier[scene], "before", scene)
        if days.bit_count() == 1 and not self.stuck:
            self.place(scene, earliest(days))

    def _keep_order(self, scenes: list[int], rule: Rule, cause: int) -> None:
        self.work += len(scenes)
        days, allowed_by = self.days, after_earliest if rule == "after" else before_latest
        for scene in scenes:
            if not self.stuck and (left := days[scene] & allowed_by(days[cause])) != days[scene]:
                self.narrow(scene, left, rule, cause)
