"""A task on the wire, and its scoring."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any, get_args

import verifiers.v1 as vf

from certigym.errors import located
from certigym.puzzle.episode import Episode
from certigym.puzzle.validation import validate
from certigym.puzzle.verdict import Status
from certigym.tasks import dispatch, registry
from certigym.tasks.config import Config
from certigym.tasks.task import Task
from certigym.trainers.verifiers.harness import INTERRUPTED

AnyTrace = vf.Trace[Any, Any, Any]


class PuzzleData(vf.TaskData):
    """All that scoring needs: an env server rebuilds the task from this alone."""

    env: str
    difficulty: float | None = None
    instance: str
    scoring: dict[str, Any]
    observer: dict[str, Any]
    mixed: bool = False
    """Whether the taskset holds several environments, so that metrics should say which."""

    @classmethod
    def of(cls, task: Task, config: Config, *, mixed: bool) -> "PuzzleData":
        plain = len(task.prompt) == 1 and task.prompt[0]["role"] == "user"
        return cls.model_validate(
            {
                **task.row(),
                "prompt": task.prompt[0]["content"] if plain else task.prompt,
                "scoring": task.scoring,
                "observer": config.observer.given(),
                "mixed": mixed,
            }
        )


class PuzzleTask(vf.Task[PuzzleData, vf.State, vf.TaskConfig]):
    @property
    def key(self) -> str:
        return self.data.id or self.hash

    def replay(self, trace: AnyTrace) -> Episode:
        """The episode so far, from the transcript, so that `vf-replay` agrees with the run."""
        data = self.data
        given = len(data.prompt) if isinstance(data.prompt, list) else 0
        replies = _replies(trace.messages[given:])
        with located(f"task {data.id}"):
            episode = dispatch.play(data.instance, **data.scoring)
            for number, reply in enumerate(replies, 1):
                if not episode.done:
                    episode.step(reply, cut_off=number == len(replies) and _cut_off(trace))
        return episode

    async def score(self, trace: AnyTrace, runtime: vf.Runtime | None = None) -> None:
        if self.scoring_deferred:
            return
        data = self.data
        puzzle = registry.puzzle(data.env)
        episode = self.replay(trace)
        grade, discount = episode.finish(), episode.discount

        binary = episode.reward_options.reward == "binary"
        for part, weight in puzzle.rubric.weights(episode.instance, episode.reward_options).items():
            trace.record_reward(part, grade.parts[part], 0.0 if binary else weight * discount)
        if binary:
            trace.record_reward("binary", grade.reward, discount)

        kinds = Counter(violation.kind for violation in grade.violations)
        metrics: dict[str, float] = {
            **{status: grade.status == status for status in get_args(Status)},
            **{f"violations_{kind}": kinds[kind] for kind in puzzle.violation_kinds},
            "cut_off": _cut_off(trace),
            "attempts": max(1, episode.replies),
            "length": len(trace.last_reply),
        }
        if data.mixed:
            metrics[f"{data.env}/reward"] = grade.reward * discount
            metrics[f"{data.env}/solved"] = grade.solved
        trace.record_metrics(metrics)
        trace.info.update(env=data.env, status=grade.status)

        if puzzle.observer and data.observer and trace.num_turns:
            await puzzle.observer.observe(puzzle.observer.options.parse(data.observer), data, trace)
        await super().score(trace, runtime)

    async def validate(self, runtime: vf.Runtime) -> bool | None:
        found = await asyncio.to_thread(
            validate, registry.puzzle(self.data.env), self.data.instance
        )
        return None if found.outcome == "unchecked" else found.outcome == "agreed"


def _replies(messages: Sequence[vf.Message]) -> list[str]:
    """The last word of each of the model's turns; tool calls are not replies."""
    turns = groupby(messages, lambda message: message.role == "user")
    said = [[m for m in turn if m.role == "assistant"] for _, turn in turns]
    return [str(turn[-1].content or "") for turn in said if turn]


def _cut_off(trace: AnyTrace) -> bool:
    # Not `trace.is_truncated`: that also holds when a turn limit stops a repair of a whole reply.
    last = next((call for call in reversed(trace.calls) if call.error is None), None)
    return bool(trace.info.get(INTERRUPTED) or (last and last.finish_reason == "length"))
