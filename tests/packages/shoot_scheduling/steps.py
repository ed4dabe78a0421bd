"""Replays the text of a worked solution against the rules. Shares no code with the package."""

import json
import re

from tests.packages.shoot_scheduling import oracle

LEFT = (r"(.+), so (\w+) has (.+) left\.", r"(.+)\. That leaves (\w+) with (.+)\.")
FORCED = (r"(\w+) must be on D(\d+)\.", r"So (\w+) goes on D(\d+)\.", r"Put (\w+) on D(\d+)\.")
UNDO = (r"Undo the guess of (\w+) on D(\d+)", r"The guess of (\w+) on D(\d+) was wrong")


def check(shoot, text):
    """Raise AssertionError at the first line that is false, or that does not follow."""
    *lines, answer = text.split("\n")
    state, cleared = Replay(shoot), False
    for line in lines:
        if line == "This is taking long, so I start again.":
            state, cleared = Replay(shoot), False
        elif line == "So there is no plan.":
            assert state.refuted() and state.shoot is shoot, line
        elif found := match(
            line, r"I guess that the conflict is (.+), and drop all other scenes\."
        ):
            state, cleared = Replay(oracle.only(shoot, found[0].split(", "))), False
        elif line == "So these scenes cannot all be shot.":
            assert state.refuted(), line
            cleared = True
        else:
            state.step(line)
    answer = json.loads(answer)
    if "impossible" in answer:
        assert cleared and sorted(answer["impossible"]) == sorted(state.scenes)
    else:
        assert answer == {scene: f"D{day}" for scene, day in state.placed.items()}
        assert oracle.is_valid(shoot, state.placed)


def match(line, *patterns):
    return next((m.groups() for pattern in patterns if (m := re.fullmatch(pattern, line))), None)


def read_days(text):
    days = set()
    for part in [] if text == "no day" else text.split(", "):
        ends = [int(day.removeprefix("D")) for day in part.split(" to ")]
        days.update(range(ends[0], ends[-1] + 1))
    return days


class Replay:
    def __init__(self, shoot):
        self.shoot = shoot
        self.scenes = {scene["id"]: scene for scene in shoot["scenes"]}
        self.days = dict.fromkeys(self.scenes, frozenset(range(1, shoot["days"] + 1)))
        self.placed, self.guesses, self.dead = {}, [], False

    def refuted(self):
        return self.dead and not self.guesses

    def step(self, line):
        if found := match(line, *LEFT):
            why, scene, days = found
            assert scene in self.scenes, line
            ruled_out = self.ruled_out(why, scene)
            assert self.days[scene] - ruled_out == read_days(days), line
            self.days[scene], self.dead = read_days(days), days == "no day"
            return
        assert not self.dead, line
        if found := match(line, *FORCED):
            scene, day = found[0], int(found[1])
            assert self.days.get(scene) == {day} and scene not in self.placed, line
            self.placed[scene] = day
        elif found := match(line, r"(?:Guess|Nothing is forced, so I guess) (\w+) on D(\d+)\."):
            scene, day = found[0], int(found[1])
            assert day in self.days.get(scene, ()) and scene not in self.placed, line
            assert all(len(self.days[id]) > 1 for id in self.scenes if id not in self.placed), line
            self.guesses.append((scene, day, dict(self.days), dict(self.placed)))
            self.days[scene], self.placed[scene] = {day}, day
        else:
            found = match(line, r"(.+) all need (.+), but have only (.+) between them\.")
            assert found, line
            ids, days = set(found[0].split(", ")), read_days(found[2])
            assert all(self.needs(id, found[1]) for id in ids), line
            assert set().union(*(self.days[id] for id in ids)) == days, line
            assert len(days) < len(ids), line
            self.dead = True

    def needs(self, id, name):
        scene = self.scenes.get(id)
        return scene and (name in scene["cast"] or name == f"the {scene['set']} set")

    def ruled_out(self, why, scene):
        """The days that this reason takes from the scene, if it is true."""
        if found := match(why, *UNDO):
            assert self.dead and self.guesses, why
            guessed, day, self.days, self.placed = self.guesses.pop()
            assert (scene, str(day)) == found and scene == guessed, why
            return {day}
        assert not self.dead, why
        if found := match(why, rf"In {scene}, (.+)"):
            return self.days_off(found[0], scene)
        if found := match(why, rf"{scene} shares (.+) with (\w+)"):
            name, other = found
            assert other != scene and other in self.placed, why
            assert self.needs(scene, name) and self.needs(other, name), why
            return {self.placed[other]}
        found = match(why, rf"{scene} comes (after|before) (\w+)")
        assert found, why
        side, other = found
        assert ([other, scene] if side == "after" else [scene, other]) in self.shoot["precedence"]
        if side == "after":
            return set(range(min(self.days[other]) + 1))
        return set(range(max(self.days[other]), self.shoot["days"] + 1))

    def days_off(self, text, scene):
        unavailable = self.shoot["unavailable"]
        true = {a: set(unavailable[a]) for a in self.scenes[scene]["cast"] if unavailable.get(a)}
        said = [] if text == "nobody is off" else [p.split(" is off ") for p in text.split(" and ")]
        assert {actor: read_days(days) for actor, days in said} == true, text
        return set().union(*true.values())
