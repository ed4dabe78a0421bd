"""A task on the wire, and its scoring."""

import asyncio
from collections import Counter
from collections.abc import Callable, Coroutine, Iterable
from typing import Any, ClassVar, get_args

import verifiers.v1 as vf

from certigym.errors import BadInput
from certigym.puzzle.episode import Episode, MoveEpisode
from certigym.puzzle.validation import validate
from certigym.puzzle.verdict import Status
from certigym.tasks import registry
from certigym.tasks.adaptive import outcomes
from certigym.tasks.config import Config
from certigym.tasks.task import Task
from certigym.trainers.verifiers import transcript
from certigym.trainers.verifiers.deferred import DeferrableTask
from certigym.trainers.verifiers.harness import LATER_TURN_FAILED

AnyTrace = vf.Trace[Any, Any, Any]

BINARY = "binary"
"""The reward that pays 1 for solved, beside the puzzle's own parts."""


class PuzzleData(vf.TaskData):
    """All that scoring needs: an env server rebuilds the task from this alone."""

    env: str
    difficulty: float | None = None
    instance: str
    play_options: dict[str, Any]
    """A row's `scoring`, which is a name that verifiers 0.4.1 has for itself."""
    observer: dict[str, Any]
    adaptive: str | None = None
    mixed: bool = False
    """Whether the taskset holds several environments, so that metrics should say which."""

    @classmethod
    def of(cls, task: Task, config: Config, *, mixed: bool) -> "PuzzleData":
        prompt: Any = task.prompt
        system = None
        if len(prompt) > 1 and prompt[0]["role"] == "system":
            system, prompt = prompt[0]["content"], prompt[1:]
        if len(prompt) == 1 and prompt[0]["role"] == "user":
            prompt = prompt[0]["content"]  # some harnesses take only text
        return cls(
            id=task.id,
            env=task.env,
            difficulty=task.difficulty,
            prompt=prompt,
            system_prompt=system,
            instance=task.instance,
            play_options=dict(task.scoring),
            observer=config.observer.given(),
            adaptive=task.adaptive,
            mixed=mixed,
        )


class PuzzleTask(DeferrableTask, vf.Task[PuzzleData, vf.State, vf.TaskConfig]):
    """An environment's subclass has a `vf.reward` method for each part: see `reward_methods`."""

    PARTS: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def require_known_rewards(cls, config: vf.TaskConfig) -> None:
        for name, reward in config.rewards.items():
            if reward.fn is None and name not in cls.PARTS:
                raise BadInput(
                    f"task.rewards.{name}: no such part; the parts are {', '.join(cls.PARTS)}"
                )

    @property
    def key(self) -> str:
        return self.data.id or self.hash

    def hooks(self, attr: str) -> list[Callable[..., Any]]:
        """Of the reward methods for parts, only those that this task has."""
        hooks = super().hooks(attr)
        if attr != "reward":
            return hooks
        absent = set(self.PARTS) - _default_weights(transcript.start(vars(self.data))).keys()
        if BINARY in self.config.rewards:
            absent.discard(BINARY)
        return [hook for hook in hooks if hook.__name__ not in absent]

    async def score(
        self, trace: AnyTrace, runtime: vf.Runtime | None = None, *rest: Any, **named: Any
    ) -> None:
        if self.scoring_deferred:
            return
        data, record = self.data, as_json(trace)
        replies = transcript.replies(record)
        episode = transcript.replay(vars(data), replies)
        _describe(trace, episode, replies[: episode.replies])
        trace.record_metric("reasoning_only", transcript.has_reasoning_only_reply(record))

        observer = episode.puzzle.observer
        if observer and data.observer and trace.num_turns:
            await observer.observe(observer.options.parse(data.observer), data, trace)
        await super().score(trace, runtime, *rest, **named)
        self._weigh(trace, episode)

        solved = episode.finish().solved
        if data.mixed:
            trace.record_metrics({f"{data.env}/reward": trace.reward, f"{data.env}/solved": solved})
        if data.adaptive:
            aimed = outcomes.parse_id(self.key)
            trace.record_metrics(dict.fromkeys(["level", f"{aimed.entry}/level"], aimed.difficulty))
            if runtime is not None:  # `vf-replay` has none, and its rollouts are already counted
                outcomes.record(data.adaptive, self.key, solved)

    async def validate(self, runtime: vf.Runtime) -> bool | None:
        puzzle = registry.puzzle(self.data.env)
        found = await asyncio.to_thread(validate, puzzle, self.data.instance)
        return None if found.outcome == "unchecked" else found.outcome == "agreed"

    def _weigh(self, trace: AnyTrace, episode: Episode) -> None:
        """A method has one weight, but a part's depends on the task and on the attempts taken."""
        defaults = _default_weights(episode)
        for part in self.PARTS:
            if reward := trace.rewards.get(part):
                configured = self.config.rewards.get(part)
                if configured is None or configured.weight is None:
                    reward.weight = defaults.get(part, 0.0)
                reward.weight *= episode.discount


def reward_methods(parts: Iterable[str]) -> dict[str, Any]:
    """The body of a `PuzzleTask` subclass, so that `task.rewards.<part>` finds each part."""
    names = tuple(dict.fromkeys([*parts, BINARY]))
    return {"PARTS": names} | {f"_{name}_part": _reward_method(name) for name in names}


def as_json(trace: AnyTrace) -> dict[str, Any]:
    return trace.model_dump(include=transcript.FIELDS_READ)


def _reward_method(part: str) -> Callable[..., Coroutine[Any, Any, float]]:
    async def score_of_part(self: PuzzleTask, trace: AnyTrace) -> float:
        info = trace.info
        return float(info["status"] == "solved" if part == BINARY else info["parts"][part])

    score_of_part.__name__ = part
    return vf.reward(score_of_part)


def _default_weights(episode: Episode) -> dict[str, float]:
    weights = episode.puzzle.rubric.weights(episode.instance, episode.reward_options)
    if episode.reward_options.reward == "binary":
        return dict.fromkeys(weights, 0.0) | {BINARY: 1.0}
    return dict(weights)


def _describe(trace: AnyTrace, episode: Episode, replies: list[transcript.Reply]) -> None:
    """Put the finished episode in the trace's info and metrics."""
    grade = episode.finish()
    last = replies[-1] if replies else transcript.Reply("", cut_off=False)
    kinds = Counter(violation.kind for violation in grade.violations)
    first_try_solved = grade.solved and len(replies) == 1
    trace.info.update(
        env=episode.puzzle.name,
        status=grade.status,
        parts=dict(grade.parts),
        violations=dict(kinds),
        replies=len(replies),
        cut_off_replies=[position for position, reply in enumerate(replies) if reply.cut_off],
        first_try_solved=first_try_solved,
    )
    trace.record_metrics(
        {
            **{status: grade.status == status for status in get_args(Status)},
            **{f"violations_{kind}": kinds[kind] for kind in episode.puzzle.violation_kinds},
            "cut_off": last.cut_off,
            "attempts": 1 if isinstance(episode, MoveEpisode) else max(1, len(replies)),
            "turns": len(replies),
            "first_try_solved": first_try_solved,
            "later_turn_failed": trace.stop_condition == LATER_TURN_FAILED,
            "length": len(last.text),
        }
    )
