"""A task on the wire, and its scoring."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, get_args

import verifiers.v1 as vf

from certigym import registry
from certigym.adapter.harness import INTERRUPTED
from certigym.adapter.judge import second_opinion
from certigym.options import Judge, Options
from certigym.repair import RETRY_FACTOR
from certigym.rows import located
from certigym.task import Task
from certigym.validation import validate
from certigym.verdict import Grade, Status

AnyTrace = vf.Trace[Any, Any, Any]


class PuzzleData(vf.TaskData):
    """All that scoring needs: an env server rebuilds the task from this alone."""

    env: str
    difficulty: float | None = None
    instance: str
    grading: dict[str, Any]
    max_attempts: int = 1
    judge: Judge | None = None
    mixed: bool = False
    """Whether the taskset holds several environments, so that metrics should say which."""

    @classmethod
    def of(cls, task: Task, options: Options, *, mixed: bool) -> "PuzzleData":
        puzzle = registry.puzzle(task.env)
        plain = len(task.prompt) == 1 and task.prompt[0]["role"] == "user"
        return cls.model_validate(
            {
                **task.columns(),
                "prompt": task.prompt[0]["content"] if plain else task.prompt,
                "grading": options.model_dump(include=set(puzzle.grading.model_fields)),
                "max_attempts": options.max_attempts if puzzle.repairable else 1,
                "judge": options.judge(),
                "mixed": mixed,
            }
        )


class PuzzleTask(vf.Task[PuzzleData, vf.State, vf.TaskConfig]):
    @property
    def key(self) -> str:
        return self.data.id or self.hash

    def grade(self, trace: AnyTrace) -> Grade:
        """The verdict on the trace's last reply, before any discount for extra attempts."""
        data = self.data
        with located(f"task {data.id}"):
            return registry.puzzle(data.env).grade(
                data.instance, trace.last_reply, cut_off=_cut_off(trace), **data.grading
            )

    async def score(self, trace: AnyTrace, runtime: vf.Runtime | None = None) -> None:
        if self.scoring_deferred:
            return
        data = self.data
        puzzle = registry.puzzle(data.env)
        grade, attempts = self.grade(trace), self._attempts(trace)

        discount = RETRY_FACTOR ** (attempts - 1)
        binary = data.grading.get("reward") == "binary"
        for part, weight in puzzle.weights(puzzle.parse(data.instance)).items():
            trace.record_reward(part, grade.parts[part], 0.0 if binary else weight * discount)
        if binary:
            trace.record_reward("binary", grade.reward, discount)

        kinds = Counter(violation.kind for violation in grade.violations)
        metrics: dict[str, float] = {
            **{status: grade.status == status for status in get_args(Status)},
            **{f"violations_{kind}": kinds[kind] for kind in puzzle.violation_kinds},
            "cut_off": _cut_off(trace),
            "attempts": attempts,
            "length": len(trace.last_reply),
        }
        if data.mixed:
            metrics[f"{data.env}/reward"] = grade.reward * discount
            metrics[f"{data.env}/solved"] = grade.solved
        trace.record_metrics(metrics)
        trace.info.update(env=data.env, status=grade.status)

        if data.judge and trace.num_turns:
            await second_opinion(data.judge, data, puzzle.solve(data.instance).reply, trace)
        await super().score(trace, runtime)

    async def validate(self, runtime: vf.Runtime) -> bool | None:
        found = await asyncio.to_thread(validate, self.data.env, self.data.instance)
        return None if found.outcome == "unchecked" else found.outcome == "agreed"

    def _attempts(self, trace: AnyTrace) -> int:
        """Counted from the transcript, so that a replay agrees; tool calls are not attempts."""
        if self.data.max_attempts == 1:
            return 1
        prompt = self.data.prompt
        given = _replies_to_user(prompt) if isinstance(prompt, list) else 0
        return min(max(1, _replies_to_user(trace.messages) - given), self.data.max_attempts)


def _replies_to_user(messages: Sequence[vf.Message]) -> int:
    return sum((a.role, b.role) == ("user", "assistant") for a, b in pairwise(messages))


def _cut_off(trace: AnyTrace) -> bool:
    # Not `trace.is_truncated`: that also holds when a turn limit stops a repair of a whole reply.
    last = next((call for call in reversed(trace.calls) if call.error is None), None)
    return bool(trace.info.get(INTERRUPTED) or (last and last.finish_reason == "length"))
