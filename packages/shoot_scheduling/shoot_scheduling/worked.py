"""Worked solutions: our own search, telling each of its steps."""

from collections.abc import Iterator
from itertools import groupby

from certigym import Rng
from certigym.puzzle.spec import DEFAULT_TIME_LIMIT, MAX_WORKED_CHARS
from shoot_scheduling import solver
from shoot_scheduling.answers import reply_for
from shoot_scheduling.generation.shape import SCENES
from shoot_scheduling.model import Claim, Plan, Shoot
from shoot_scheduling.search.backtracking import Guess, Rule, Search
from shoot_scheduling.search.network import Days, Network, members

PATIENCE = MAX_WORKED_CHARS // 4
"""The characters that a first search may take, where there is a shorter way to start again."""
MAX_SCENES_GUIDED = SCENES.whole(1)
"""In a larger shoot, a run of right guesses would be luck that no model could learn."""
SHORTEST_RUN = 4
"""So many days in a row are written as `D1 to D4`."""

LEFT = ("{why}, so {scene} has {days} left.", "{why}. That leaves {scene} with {days}.")
FORCED = ("{scene} must be on {day}.", "So {scene} goes on {day}.", "Put {scene} on {day}.")
GUESS = ("Guess {scene} on {day}.", "Nothing is forced, so I guess {scene} on {day}.")
UNDO = ("Undo the guess of {scene} on {day}", "The guess of {scene} on {day} was wrong")


def explain(shoot: Shoot, rng: Rng) -> Iterator[str]:
    can_restart = shoot.conflict is not None or len(shoot.scenes) <= MAX_SCENES_GUIDED
    search = ToldSearch(shoot, rng)
    has_plan = search.tell(PATIENCE if can_restart else MAX_WORKED_CHARS)
    # Past MAX_WORKED_CHARS the core stops reading here, and refuses the task.
    yield from search.lines
    if has_plan:
        yield reply_for(search.plan())
        return
    yield "This is taking long, so I start again." if has_plan is None else "So there is no plan."

    answer = solver.true_answer(shoot, DEFAULT_TIME_LIMIT)
    if isinstance(answer, Claim):
        yield f"I guess that the conflict is {', '.join(answer.scenes)}, and drop all other scenes."
        search = ToldSearch(shoot.only(answer.scenes), rng)
    else:
        search = ToldSearch(shoot, rng, guide=answer)
    search.tell(MAX_WORKED_CHARS)
    yield from search.lines
    if isinstance(answer, Claim):
        yield "So these scenes cannot all be shot."
    yield reply_for(answer)


class ToldSearch(Search):
    """Guesses on a scene with the fewest days: at random, or else as the plan `guide` has it."""

    def __init__(self, shoot: Shoot, rng: Rng, guide: Plan | None = None) -> None:
        super().__init__(Network.of(shoot))
        self.shoot, self.rng, self.guide = shoot, rng, guide
        self.ids = self.network.ids
        self.lines: list[str] = []
        self._length = 0
        self._left, self._forced, self._guess, self._undo = map(
            rng.choice, (LEFT, FORCED, GUESS, UNDO)
        )

    def tell(self, max_chars: int) -> bool | None:
        """Whether there is a plan; None if the lines pass `max_chars` before that is known."""
        self._tell_open_days()
        has_plan = None
        while has_plan is None and self._length <= max_chars:
            has_plan = self.run(max_work=0)  # one step
        return has_plan

    def choose(self) -> tuple[int, int]:
        counts = {scene: days.bit_count() for scene, days in enumerate(self.days) if days}
        fewest = min(counts.values())
        tightest = self.rng.shuffled(scene for scene in counts if counts[scene] == fewest)
        scene = max(tightest, key=lambda one: len(counts.keys() & self.network.rivals[one]))
        if self.guide:
            return scene, self.guide[self.ids[scene]]
        return scene, self.rng.choice(list(members(self.days[scene])))

    def guess(self, scene: int, day: int) -> None:
        self._say(self._guess.format(scene=self.ids[scene], day=f"D{day}"))
        super().guess(scene, day)

    def undo(self, guess: Guess) -> None:
        super().undo(guess)
        why = self._undo.format(scene=self.ids[guess.scene], day=f"D{guess.day}")
        self._say_left(why, guess.scene)

    def days_like(self, day: int) -> Days:
        """Only the day that was tried, so that the reader need take nothing on trust."""
        return 1 << day

    def place(self, scene: int, day: int) -> None:
        just_guessed = self.guesses and self.guesses[-1].scene == scene
        if not just_guessed:
            self._say(self._forced.format(scene=self.ids[scene], day=f"D{day}"))
        super().place(scene, day)

    def narrow(self, scene: int, left: Days, rule: Rule, cause: int) -> None:
        super().narrow(scene, left, rule, cause)
        one, other = self.shoot.scenes[scene], self.shoot.scenes[cause]
        if rule != "rival":
            relation = f"comes {rule}"
        elif shared := set(one.cast).intersection(other.cast):
            relation = f"shares {min(shared)} with"
        else:
            relation = f"shares the {one.set} set with"
        self._say_left(f"{one.id} {relation} {other.id}", scene)

    def _tell_open_days(self) -> None:
        for number, scene in enumerate(self.shoot.scenes):
            away = [
                f"{actor} is off {', '.join(f'D{day}' for day in days)}"
                for actor in scene.cast
                if (days := self.shoot.unavailable.get(actor))
            ]
            self._say_left(f"In {scene.id}, {' and '.join(away) or 'nobody is off'}", number)
            if not self.days[number]:
                return
        if resource := self.network.overbooked():
            scenes, days_left = self.network.users[resource], 0
            for number in scenes:
                days_left |= self.days[number]
            name = resource.name if resource.kind == "actor" else f"the {resource.name} set"
            self._say(
                f"{', '.join(self.ids[number] for number in scenes)} all need {name}, "
                f"but have only {_written(days_left)} between them."
            )

    def _say_left(self, why: str, scene: int) -> None:
        days = _written(self.days[scene])
        self._say(self._left.format(why=why, scene=self.ids[scene], days=days))

    def _say(self, line: str) -> None:
        self.lines.append(line)
        self._length += len(line) + 1


def _written(days: Days) -> str:
    parts = []
    for _, numbered in groupby(enumerate(members(days)), key=lambda pair: pair[1] - pair[0]):
        run = [f"D{day}" for _, day in numbered]
        parts += [f"{run[0]} to {run[-1]}"] if len(run) >= SHORTEST_RUN else run
    return ", ".join(parts) or "no day"
