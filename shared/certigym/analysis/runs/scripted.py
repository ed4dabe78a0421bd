"""The players of `certigym eval` without a model, served as a model would be."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from certigym.analysis.endpoint import Completion, serving
from certigym.analysis.players import PROBE, answering, lazy_players, play_out
from certigym.analysis.runs.model import Model
from certigym.puzzle.seeding import Rng
from certigym.tasks import dispatch, registry
from certigym.tasks.task import Task

PLAYERS = ("scripted/optimal", "scripted/greedy", "scripted/random")

Script = Mapping[str, list[str]]
"""Each player's replies to one task."""


def write_script(task: Task) -> Script:
    puzzle = registry.puzzle(task.env)
    solution, lazy = puzzle.solve(task.instance).reply, lazy_players(puzzle)
    random = PROBE if task.scoring.get("max_turns", 1) > 1 else "random"
    players = (
        answering(lambda instance, rng: solution),
        lazy[puzzle.greedy or "empty"],
        lazy.get(random, lazy["empty"]),
    )
    return {
        name: play_out(dispatch.play(task.instance, **task.scoring), player, Rng(task.id)) or [""]
        for name, player in zip(PLAYERS, players, strict=True)
    }


@contextmanager
def scripted_models(scripts: Iterable[tuple[Task, Script]]) -> Iterator[list[Model]]:
    by_prompt = {task.prompt[-1]["content"]: script for task, script in scripts}

    async def respond(request: dict[str, Any]) -> Completion:
        said = [message["content"] for message in request["messages"]]
        asked = max(position for position, text in enumerate(said) if text in by_prompt)
        replies = by_prompt[said[asked]][request["model"]]
        turn = (len(said) - asked) // 2
        # A player with nothing more to say repeats its last move until the turns run out.
        return Completion(replies[min(turn, len(replies) - 1)])

    with serving(respond) as base_url:
        yield [Model(name, base_url) for name in PLAYERS]
