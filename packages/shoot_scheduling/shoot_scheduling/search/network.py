"""A shoot in the form that search needs: scenes are numbers, and sets of days are bits."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

from shoot_scheduling.model import Shoot

Days = int
"""A set of days: day d is bit d."""


def as_days(numbers: Collection[int]) -> Days:
    return sum(1 << day for day in set(numbers))


def members(bits: int) -> Iterator[int]:
    """The positions of the bits that are set, lowest first."""
    while bits:
        yield earliest(bits)
        bits &= bits - 1


def earliest(days: Days) -> int:
    return (days & -days).bit_length() - 1


def after_earliest(days: Days) -> Days:
    """Every day that is later than one of `days`."""
    return -2 << earliest(days)


def before_latest(days: Days) -> Days:
    """Every day that is earlier than one of `days`."""
    return (1 << days.bit_length() - 1) - 1


class Resource(NamedTuple):
    """What can serve only one scene a day."""

    kind: Literal["set", "actor"]
    name: str


@dataclass(frozen=True, slots=True)
class Network:
    ids: list[str]
    open_days: dict[int, Days]
    """The scenes to shoot, each with the days on which none of its cast is off."""
    users: dict[Resource, list[int]]
    """The scenes of each resource that has several."""
    rivals: list[list[int]]
    """For each scene, those that cannot share its day."""
    earlier: list[list[int]]
    """For each scene, those that must come before it."""
    later: list[list[int]]

    @classmethod
    def of(cls, shoot: Shoot) -> Self:
        calendar = as_days(range(1, shoot.days + 1))
        days_off = {actor: as_days(days) for actor, days in shoot.unavailable.items()}
        open_days = dict.fromkeys(range(len(shoot.scenes)), calendar)
        on_set: defaultdict[str, list[int]] = defaultdict(list)
        with_actor: defaultdict[str, list[int]] = defaultdict(list)
        for number, scene in enumerate(shoot.scenes):
            on_set[scene.set].append(number)
            for actor in scene.cast:
                with_actor[actor].append(number)
                open_days[number] &= ~days_off.get(actor, 0)
        users = {Resource("actor", name): s for name, s in with_actor.items() if len(s) > 1}
        users |= {Resource("set", name): s for name, s in on_set.items() if len(s) > 1}

        # As bits, since a thousand scenes may share a thousand actors.
        sharing = [0] * len(shoot.scenes)
        for scenes in users.values():
            together = sum(1 << scene for scene in scenes)
            for number in scenes:
                sharing[number] |= together
        rivals = [list(members(bits & ~(1 << number))) for number, bits in enumerate(sharing)]

        ids = [scene.id for scene in shoot.scenes]
        numbers = {scene_id: number for number, scene_id in enumerate(ids)}
        earlier: list[list[int]] = [[] for _ in ids]
        later: list[list[int]] = [[] for _ in ids]
        for first, second in shoot.precedence:
            earlier[numbers[second]].append(numbers[first])
            later[numbers[first]].append(numbers[second])
        return cls(ids, open_days, users, rivals, earlier, later)

    def only(self, scenes: Collection[int]) -> Self:
        """With every other scene dropped."""
        return replace(self, open_days={scene: self.open_days[scene] for scene in scenes})

    def limited(self, limits: dict[int, Days]) -> Self:
        """With some scenes held to some days."""
        narrowed = {scene: self.open_days[scene] & days for scene, days in limits.items()}
        return replace(self, open_days=self.open_days | narrowed)

    def overbooked(self) -> Resource | None:
        """A resource with more scenes than those scenes have days between them."""
        open_days = self.open_days
        for resource, scenes in self.users.items():
            needed = offered = 0
            for scene in scenes:
                if scene in open_days:
                    needed += 1
                    offered |= open_days[scene]
            if needed > offered.bit_count():
                return resource
        return None

    def tightest_first(self) -> list[int]:
        """The scenes by how few days they have, then by how many rivals."""
        days, rivals = self.open_days, self.rivals
        return sorted(days, key=lambda scene: (days[scene].bit_count(), -len(rivals[scene])))
