"""The sentences of a worked solution. One task keeps one wording throughout."""

from typing import NamedTuple, Self

from certigym import Rng

PHRASINGS = {
    "chains": ("Least minutes:", "At their quickest:", "Quickest times:"),
    "bound": (
        "The bound is {bound}.",
        "So the bound is {bound}.",
        "That gives a bound of {bound}.",
    ),
    "rule": (
        "I guess: earliest start first, then most minutes ahead.",
        "My guess: start what can start soonest, most minutes ahead first.",
    ),
    "place": (
        "{task}: {label}, {start} to {end}",
        "{task}, {label}, from {start} to {end}",
        "{task} ({label}) runs {start} to {end}",
    ),
    "follows": (", after {other}", ", once {other} ends"),
    "queues": (
        ", when {other} frees the {holder}",
        ", having waited for {other} to free the {holder}",
    ),
    "undo": (
        "That misses my aim of {aim}, so undo it.",
        "That misses my aim of {aim}; take it back.",
    ),
    "settle": (
        "I guess that {aim} cannot be met, and aim for {total}.",
        "My guess is that {aim} is out of reach, so I aim for {total}.",
    ),
    "proved": (
        "It ends at {end}, the bound, so it is shortest.",
        "The end, {end}, meets the bound: nothing is shorter.",
    ),
    "unproved": (
        "It ends at {end}, {excess} over the bound. I have not shown that it is shortest.",
        "The end, {end}, is {excess} over the bound, so it is only my best guess.",
    ),
}


class Wording(NamedTuple):
    chains: str
    bound: str
    rule: str
    place: str
    follows: str
    queues: str
    undo: str
    settle: str
    proved: str
    unproved: str

    @classmethod
    def draw(cls, rng: Rng) -> Self:
        return cls(**{name: rng.choice(phrasings) for name, phrasings in PHRASINGS.items()})
