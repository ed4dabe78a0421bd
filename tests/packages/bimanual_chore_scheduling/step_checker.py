"""Replays the text of a worked solution against the rules, on raw JSON. It uses no package code."""

import json
import re
from collections import Counter
from functools import cache
from itertools import count

from tests.packages.bimanual_chore_scheduling.oracle import HANDS, replay

PLACE = re.compile(
    r"(?P<guess>Guess: )?(?P<task>\w+)(?:: | \(|, )(?P<label>\w+)(?:, |\) runs |, from )"
    r"(?P<start>\d+) to (?P<end>\d+)(?:, (?P<wait>.+))?\."
)
FOLLOWS = re.compile(r"after (\w+)|once (\w+) ends")
QUEUES = re.compile(r"(?:when|having waited for) (\w+) (?:frees|to free) the (.+)")
OBJECTION = re.compile(
    r"But then (\w+) ends at (\d+) at best(?:, and (\d+) more minutes make (\d+))?\. "
    r"(.+)"
)
UNDO = re.compile(r"That misses my aim of (\d+)(?:, so undo it|; take it back)\.")
SETTLE = re.compile(
    r"(?:I guess|My guess is) that (\d+) (?:cannot be met, and|is out of reach, so I) "
    r"aim for (\d+)\."
)
LOAD = re.compile(
    r"Work for the (.+?): (.+) = (\d+)\.(?: Shared by (\d+), that takes (\d+)\.)?"
    r"(?: At least (\d+) before and (\d+) after make (\d+)\.)?"
)
BOUND = re.compile(r"(?:The bound is|So the bound is|That gives a bound of) (\d+)\.")
PROVED = re.compile(
    r"It ends at (\d+), the bound, so it is shortest\."
    r"|The end, (\d+), meets the bound: nothing is shorter\."
)
UNPROVED = re.compile(
    r"(?:It ends at|The end,) (\d+),(?: is)? (\d+) over the bound"
    r"(?:\. I have not shown that it is shortest|, so it is only my best guess)\."
)


def check(instance, text):
    """Raises AssertionError at the first false line. Returns how many steps were undone."""
    lines = text.splitlines()
    replayed = Replay(instance)
    bound_at = next(number for number, line in enumerate(lines) if BOUND.fullmatch(line))
    bound = int(BOUND.fullmatch(lines[bound_at])[1])
    assert not re.search(r"\d", lines[0])
    assert bound == max(replayed.bound_shown(line) for line in lines[1:bound_at])
    assert "guess" in lines[bound_at + 1]

    *steps, closing, answer = lines[bound_at + 2 :]
    undone, aim, steps = 0, bound, iter(steps)
    for line in steps:
        step = PLACE.fullmatch(line)
        assert step, line
        replayed.place(step)
        if replayed.soonest_end() <= aim:
            continue
        objection = OBJECTION.fullmatch(next(steps, ""))
        assert objection, "a step that misses the aim must say so"
        *chain, verdict = objection.groups()
        total = replayed.chain_shown(*chain)
        if undo := UNDO.fullmatch(verdict):
            assert int(undo[1]) == aim
            replayed.undo()
            undone += 1
        else:
            settle = SETTLE.fullmatch(verdict)
            assert settle, verdict
            assert (int(settle[1]), int(settle[2])) == (aim, total)
            aim = total
    assert json.loads(answer) == {"schedule": replayed.rows}
    assert len(replayed.rows) == len(instance["tasks"])
    end = replay(instance, replayed.rows)
    if proved := PROVED.fullmatch(closing):
        assert int(proved[1] or proved[2]) == end == bound
    else:
        unproved = UNPROVED.fullmatch(closing)
        assert unproved, closing
        assert (int(unproved[1]), int(unproved[2])) == (end, end - bound)
    return undone


class Replay:
    def __init__(self, instance):
        self.tasks = {task["id"]: task for task in instance["tasks"]}
        self.capacity = {"left arm": 1, "right arm": 1, **instance["stations"]}
        self.least = {name: min(task["minutes"].values()) for name, task in self.tasks.items()}
        self.head, self.tail = cache(self._head), cache(self._tail)
        self.rows, self.ends, self.busy = [], {}, Counter()

    def _head(self, name):
        return max((self.head(n) + self.least[n] for n in self.tasks[name]["after"]), default=0)

    def _tail(self, name):
        later = [n for n, task in self.tasks.items() if name in task["after"]]
        return max((self.least[n] + self.tail(n) for n in later), default=0)

    def holds(self, name, label):
        return {f"{hand} arm": 1 for hand in HANDS[label]} | self.tasks[name]["stations"]

    def bound_shown(self, line):
        if load := LOAD.fullmatch(line):
            return self.load_shown(*load.groups())
        terms, _, total = line.partition(" = ")
        path = [term.split(" ") for term in terms.split(" + ")]
        for index, (name, minutes) in enumerate(path):
            assert int(minutes) == self.least[name]
            assert index == 0 or path[index - 1][0] in self.tasks[name]["after"]
        length = sum(int(minutes) for _, minutes in path)
        assert int(total or path[0][1]) == length
        return length

    def load_shown(self, holder, terms, work, shared, minutes, before, after, total):
        names, summed = [], 0
        for term in terms.split(" + "):
            name, least, *times = term.split(" ")
            units = int(times[1]) if times else 1
            assert int(least) == self.least[name]
            for label in self.tasks[name]["minutes"]:
                pair = holder == "pair of arms"
                assert units == (len(HANDS[label]) if pair else self.holds(name, label).get(holder))
            names.append(name)
            summed += units * int(least)
        assert len(set(names)) == len(names)
        assert int(work) == summed
        capacity = 2 if holder == "pair of arms" else self.capacity[holder]
        assert int(shared or 1) == capacity
        length = -(-summed // capacity)
        assert int(minutes or work) == length
        if total is None:
            return length
        assert int(before) == min(map(self.head, names))
        assert int(after) == min(map(self.tail, names))
        assert int(total) == int(before) + length + int(after)
        return int(total)

    def earliest(self, name, label):
        task, holds = self.tasks[name], self.holds(name, label).items()
        return next(
            start
            for start in count(max((self.ends[n] for n in task["after"]), default=0))
            if all(
                self.busy[holder, minute] + units <= self.capacity[holder]
                for minute in range(start, start + task["minutes"][label])
                for holder, units in holds
            )
        )

    def picks(self):
        """What the stated rule of thumb would choose from, first choice first."""
        picks = [
            (name, label, self.earliest(name, label))
            for name, task in self.tasks.items()
            if name not in self.ends and all(n in self.ends for n in task["after"])
            for label in task["minutes"]
        ]

        def rank(pick):
            name, label, start = pick
            return start, -self.least[name] - self.tail(name), self.tasks[name]["minutes"][label]

        return sorted(picks, key=rank)

    def place(self, step):
        name, label, start, end = step["task"], step["label"], int(step["start"]), int(step["end"])
        picks = self.picks()
        assert (name, label, start) in picks
        rank = picks.index((name, label, start))
        assert step["guess"] or rank == 0, "a step that leaves the rule must say that it guesses"
        assert not self.rows or start >= self.rows[-1][2]
        assert end == start + self.tasks[name]["minutes"][label]
        assert bool(step["wait"]) == (start > 0)
        if step["wait"]:
            self.check_wait(name, label, start, step["wait"])
        self.occupy(name, label, start, 1)
        self.rows.append([name, label, start])
        self.ends[name] = end

    def check_wait(self, name, label, start, wait):
        if follows := FOLLOWS.fullmatch(wait):
            other = follows[1] or follows[2]
            assert other in self.tasks[name]["after"]
        else:
            queues = QUEUES.fullmatch(wait)
            assert queues, wait
            other, holder = queues.groups()
            assert any(n == other and holder in self.holds(n, its) for n, its, _ in self.rows)
            units = self.holds(name, label).get(holder, 0)
            assert self.busy[holder, start - 1] + units > self.capacity[holder]
        assert self.ends[other] == start

    def best_end(self, name):
        labels = self.tasks[name]["minutes"].items()
        return self.ends.get(name) or min(self.earliest(name, label) + m for label, m in labels)

    def soonest_end(self):
        """By the chains of the task just placed, and of those that are ready."""
        names = {self.rows[-1][0], *(name for name, _, _ in self.picks())}
        return max(self.best_end(name) + self.tail(name) for name in names)

    def chain_shown(self, name, end, more, total):
        assert int(end) == self.best_end(name)
        assert int(more or 0) == self.tail(name)
        assert int(total or end) == int(end) + self.tail(name) == self.soonest_end()
        return int(total or end)

    def undo(self):
        last = self.rows.pop()
        del self.ends[last[0]]
        self.occupy(*last, -1)

    def occupy(self, name, label, start, sign):
        for minute in range(start, start + self.tasks[name]["minutes"][label]):
            for holder, units in self.holds(name, label).items():
                self.busy[holder, minute] += sign * units
