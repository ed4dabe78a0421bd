"""Replays the text of a worked solution from the rules, and fails at the first false statement.

Shares no code with the package. Every line must be understood, and no move or transfer left out.
"""

import re
from collections import deque
from copy import deepcopy

from tests.packages.spatio_temporal.oracle import COMPASS, history, touching

CELL = r"\(-?\d+, -?\d+\)"


class FalseStep(AssertionError):
    pass


def check(world, text):
    """Returns how many guesses were taken back."""
    replay = Replay(world, text)
    if world["question"]["kind"] == "lost_moves":
        replay.search()
    else:
        replay.simulation()
    replay.require(not replay.lines, "text after the answer")
    return replay.backtracks


def cells_in(text):
    return [tuple(map(int, re.findall(r"-?\d+", cell))) for cell in re.findall(CELL, text)]


class Replay:
    def __init__(self, world, text):
        self.world, self.question = world, world["question"]
        self.lines, self.line, self.backtracks = deque(text.split("\n")), "", 0
        self.agents = {a["id"]: a for a in sorted(world["agents"], key=lambda a: a["id"].lower())}
        self.steps = len(world["agents"][0]["moves"])
        self.at = {name: tuple(agent["at"]) for name, agent in self.agents.items()}
        self.places = {p["id"]: p.get("carrier") or tuple(p["at"]) for p in world["packages"]}
        self.past = [deepcopy((self.at, self.places))]
        self.state(self.take("(?:Start|At t=0|At first): (.*)")[0])

    def require(self, holds, why):
        if not holds:
            raise FalseStep(f"{why}: {self.line}")

    def next_is(self, pattern):
        return self.lines and re.match(pattern, self.lines[0])

    def take(self, pattern):
        self.line = self.lines.popleft() if self.lines else "(the end)"
        found = re.fullmatch(pattern, self.line)
        self.require(found, f"expected {pattern}")
        return found.groups()

    def expect(self, line):
        self.take(re.escape(line))

    def where(self, place):
        return f"with {place}" if isinstance(place, str) else f"on the ground at {place}"

    def state(self, listed):
        facts = [f"{name} at {cell}" for name, cell in self.at.items()]
        facts += [f"{name} {self.where(place)}" for name, place in self.places.items()]
        self.require(sorted(listed.removesuffix(".").split("; ")) == sorted(facts), "wrong state")

    def step(self, guess=None):
        t, (was_at, was_placed) = len(self.past), self.past[-1]
        self.take(f"(?:t=|Step ){t}:")
        for name, agent in self.agents.items():
            lost = guess and name == self.question["agent"]
            self.move(name, guess if lost else agent["moves"][t - 1])
        for name, cell in self.at.items():
            for package, place in self.places.items():
                if place == cell and name not in self.places.values():
                    self.expect(f"{name} is empty-handed at {cell}, so it picks up {package}.")
                    self.places[package] = name
        asked = self.question.get("package")
        if asked and not isinstance(self.places[asked], str):
            self.expect(f"{asked} stays on the ground.")
        for giver in self.agents:
            for package in [each for each, place in was_placed.items() if place == giver]:
                self.handoff(giver, package, was_at)
        self.past.append(deepcopy((self.at, self.places)))

    def move(self, name, move):
        start, (dx, dy) = self.at[name], COMPASS[move]
        if move == "stay":
            self.expect(f"{name} stays at {start}.")
            return
        offsets, way, cause, end = self.take(
            rf"{name} at {re.escape(str(start))} (?:goes|moves|heads) {move}(?: \((.*?)\))?: "
            rf"({CELL}(?:, {CELL})*)(?: is (.*), so {name} (?:stops|halts|ends) at ({CELL}))?\."
        )
        spelled = ", ".join(f"{axis}{by:+}" for axis, by in (("x", dx), ("y", dy)) if by)
        self.require(offsets in (None, spelled), "wrong direction")
        looked_at, blocker = [], None
        while not blocker and len(looked_at) < self.agents[name]["speed"]:
            looked_at.append((self.at[name][0] + dx, self.at[name][1] + dy))
            blocker = self.blocker(looked_at[-1])
            if not blocker:
                self.at[name] = looked_at[-1]
        self.require(cells_in(way) == looked_at, "wrong cells")
        self.require(cause == blocker, "wrong block")
        self.require(end in (None, str(self.at[name])), "wrong stop")

    def blocker(self, cell):
        if not all(0 <= along < self.world["size"] for along in cell):
            return "off the grid"
        if list(cell) in self.world["obstacles"]:
            return "an obstacle"
        return next((f"taken by {name}" for name, at in self.at.items() if at == cell), None)

    def handoff(self, giver, package, was_at):
        for name, cell in self.at.items():
            newly = touching(self.at[giver], cell) and not touching(was_at[giver], was_at[name])
            if newly and name not in self.places.values():
                self.expect(
                    f"{giver} is newly adjacent to empty-handed {name}, and hands it {package}."
                )
                self.places[package] = name
                return
        if package == self.question.get("package"):
            self.expect(f"{giver} is newly adjacent to no one empty-handed, and keeps {package}.")

    def simulation(self):
        answer = self.snapshot() if "t" in self.question else self.meeting()
        self.expect(f"\\boxed{{{answer}}}")

    def meeting(self):
        one, other = self.question["agents"]
        timed = self.question["kind"] == "meeting_time"
        for t in range(1, self.steps + 1):
            self.step()
            (x1, y1), (x2, y2) = self.at[one], self.at[other]
            met = touching((x1, y1), (x2, y2))
            apart = f"{abs(x1 - x2)} apart in x and {abs(y1 - y2)} in y"
            self.expect(f"{one} and {other} are {apart}: {'adjacent' if met else 'not adjacent'}.")
            if met:
                self.expect(f"So they first meet at t={t}.")
                return t if timed else "Yes"
        self.expect("So they never meet.")
        return "Never" if timed else "No"

    def snapshot(self):
        question = self.question
        for _ in range(question["t"]):
            self.step()
        so = f"So at t={question['t']},"
        if name := question.get("agent"):
            self.expect(f"{so} {name} is at {self.at[name]}.")
            return self.at[name]
        if name := question.get("package"):
            place = self.places[name]
            held = isinstance(place, str)
            self.expect(
                f"{so} {name} is {self.where(place)}{f' at {self.at[place]}' if held else ''}."
            )
            if question["kind"] == "carrier":
                return place if held else "No one"
            return self.at[place] if held else place
        one, other = question["agents"]
        (x1, y1), (x2, y2) = self.at[one], self.at[other]
        across, up = abs(x1 - x2), abs(y1 - y2)
        sums = f"|{x1} - {x2}| + |{y1} - {y2}| = {across} + {up} = {across + up}"
        self.expect(f"{so} {one} is at {x1, y1} and {other} is at {x2, y2}: {sums}.")
        return across + up

    def search(self):
        lost, moves = self.question["agent"], f"({'|'.join(COMPASS)})"
        goal_at, holds = history(self.world)[-1]
        goal_places = self.places | {package: name for name, package in holds.items()}
        self.expect(f"{lost} must end at {goal_at[lost]}.")
        route, dead = [], False
        while not self.next_is("Everything"):
            if self.next_is("Back"):
                t, listed = self.take(r"Back to t=(\d+): (.*)")
                self.require(int(t) < len(self.past), "back to a later step")
                del self.past[int(t) + 1 :], route[int(t) :]
                self.at, self.places = deepcopy(self.past[-1])
                self.state(listed)
                self.backtracks, dead = self.backtracks + 1, False
            elif self.next_is("Dead end"):
                self.dead_end(goal_at, goal_places)
                dead = True
            else:
                if self.next_is("Guess a whole"):
                    [listed] = self.take(r"Guess a whole route instead: (.*)\.")
                    guesses = listed.split(", ")
                else:
                    guesses = self.take(rf"Guess {moves} for t={len(self.past)}\.")
                self.require(not dead, "a guess from a dead end")
                self.require(set(guesses) <= set(COMPASS), "no such move")
                self.require(len(route) + len(guesses) <= self.steps, "too many moves")
                for guess in guesses:
                    route.append(guess)
                    self.step(guess)
        self.expect("Everything ends where it must.")
        self.require((len(route), self.at, self.places) == (self.steps, goal_at, goal_places), "no")
        self.expect(f"\\boxed{{{', '.join(route)}}}")

    def dead_end(self, goal_at, goal_places):
        [said] = self.take(r"Dead end: (.*)\.")
        t, lost = len(self.past) - 1, self.question["agent"]
        true = [
            f"{name} is at {cell}, and has no moves left that reach {goal_at[name]}"
            for name, cell in self.at.items()
            if name != lost and goal_at[name] not in self.reachable(name, t)
        ]
        if t == self.steps:
            true += [
                f"{name} ends {self.where(place)}, not {self.where(goal_places[name])}"
                for name, place in self.places.items()
                if place != goal_places[name]
            ]
        elif not self.has_a_hopeful_move(lost, t, goal_at[lost]):
            true.append(f"no move leaves {lost} in reach of {goal_at[lost]}")
        self.require(said in true, "no dead end")

    def reachable(self, name, t):
        """Wherever the agent's moves after step t can end, however each is cut short."""
        agent, cells = self.agents[name], {self.at[name]}
        for dx, dy in map(COMPASS.get, agent["moves"][t:]):
            cells = {(x + k * dx, y + k * dy) for x, y in cells for k in range(agent["speed"] + 1)}
        return cells

    def has_a_hopeful_move(self, lost, t, goal):
        reach = self.agents[lost]["speed"] * (self.steps - t - 1)
        for move in COMPASS:
            agents = [
                agent
                | {"at": self.at[name], "moves": [move if name == lost else agent["moves"][t]]}
                for name, agent in self.agents.items()
            ]
            x, y = history(self.world | {"agents": agents, "packages": []})[-1][0][lost]
            if max(abs(x - goal[0]), abs(y - goal[1])) <= reach:
                return True
        return False
