"""Grading through `grade` and the trainer hooks, on usual replies and hostile ones."""

import importlib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice

from calibration.speed.generation import load
from calibration.speed.timing import DIFFICULTIES, at, cpu_seconds, figure, tasks_at
from certigym.analysis.tables import Table
from certigym.environment import installed
from certigym.tasks import dispatch, registry
from certigym.trainers import compute_score, trl_reward

REPLY_CHARS = 8000
SPELLINGS = 70
"""More than any cache holds, so that each is new every time round."""
REASONING = 'Suppose {S3, S4} share day 2, so $x_{1} = (4, 5)$; that "fails", as it\'s taken.\n'
HOSTILE = [
    *("{", '{"S1":', '{"schedule":', "[", "\\boxed{", "<think>", "7", "1 2 3 4\n", '{"a":1}'),
    *("<", "<eos>", "</think>[THINK]", "\\fbox{", '\\{"S1":', "\uff1aa"),
]


def tables() -> Iterator[Table]:
    yield Table(
        "An 8 kB reply, microseconds",
        [
            "environment",
            "difficulty",
            "`grade`, new instance",
            "`grade`, in a group",
            "TRL",
            "verl",
        ],
        [_row(env, difficulty) for env in registry.names() for difficulty in DIFFICULTIES],
        "CPU time; the target is 200. The instance is JSON text and the reply is prose with braces "
        "and quotes, then the right answer. In a group, and through the hooks, the instance has "
        "been seen with an earlier reply.",
        label_columns=2,
    )
    instances = [load(puzzle.name, 1)[0]["instance"] for puzzle in registry.puzzles()]
    yield Table(
        "1 MB of one repeated text, milliseconds",
        ["text", *(puzzle.name for puzzle in registry.puzzles())],
        [
            [f"`{text.strip()}`", *(figure(_hostile(instance, text)) for instance in instances)]
            for text in HOSTILE
        ],
        "CPU time; the target is 500. The worse of the bare text and the text inside a box.",
    )


def _row(env: str, difficulty: int) -> list[str]:
    grade = importlib.import_module(installed(env).module).grade
    trl = trl_reward(eos_token_ids=0)
    pairs = []
    for instance in load(env, tasks_at(difficulty, 40), **at(difficulty))["instance"]:
        answer = dispatch.solve(instance).reply
        pairs.append((instance, (REASONING * 200)[: REPLY_CHARS - len(answer)] + "\n" + answer))
    known = list(islice(cycle(pairs[:20]), 4 * SPELLINGS))
    new = [(one + " " * (count % SPELLINGS), reply) for count, (one, reply) in enumerate(known)]

    def microseconds(call: Callable[[str, str], object], cases: list[tuple[str, str]]) -> str:
        best = min(cpu_seconds(lambda: [call(*case) for case in cases]) for _ in range(3))
        return figure(best / len(cases) * 1e6)

    return [
        env,
        str(difficulty),
        microseconds(grade, new),
        microseconds(grade, known),
        microseconds(lambda instance, reply: trl(completions=[reply], instance=[instance]), known),
        microseconds(lambda instance, reply: compute_score(env, reply, instance), known),
    ]


def _hostile(instance: str, text: str) -> float:
    reply = text * (1_000_000 // len(text.encode()))
    replies = (reply, f"\\boxed{{{reply}}}")
    return max(cpu_seconds(partial(dispatch.grade, instance, one)) for one in replies) * 1e3
