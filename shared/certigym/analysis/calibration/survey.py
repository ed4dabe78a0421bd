"""Calibration without a model: what lazy policies earn, and what the tasks are like."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from certigym.analysis.players import blind_players, lazy_players, play_out
from certigym.analysis.runs.traces import Rollout
from certigym.analysis.statistics import grouped
from certigym.puzzle.seeding import Rng, digest
from certigym.tasks import dispatch
from certigym.tasks.generation import GeneratedJob
from certigym.tasks.task import Job


@dataclass(frozen=True, slots=True)
class Observation:
    env: str
    scores: Mapping[str, tuple[float, bool]]
    """The reward of each policy that applies, and whether it solved the task."""
    blind_policies: Sequence[str]
    traits: Mapping[str, float | str]
    rejected: int
    prompt: int
    skeleton: int
    failure: Rollout | None
    """The greedy policy's episode, unless it solved the task."""


@dataclass(frozen=True)
class PolicyScore:
    tasks: int
    mean_reward: float
    solve_rate: float


@dataclass(frozen=True)
class Survey:
    tasks: int
    policies: dict[str, PolicyScore]
    blind_floor: float | None
    """The share of all the tasks that the best blind policy solves."""
    traits: dict[str, dict[str, float]]
    """A number's mean and median, or the share of each label."""
    rejection_rate: float
    """The share of its candidates that the generator threw away."""
    repeats: float
    repeats_up_to_renaming: float


def observe(job: Job) -> Observation:
    puzzle = job.puzzle
    if isinstance(job, GeneratedJob):
        draw = job.draw()
        task, rejected = job.task_of(job.generate(draw)), draw.rejected
    else:
        task, rejected = job.make(), 0
    instance = puzzle.parse(task.instance)
    prompt, scores, failure = puzzle.prompt(instance), {}, None
    for name, player in lazy_players(puzzle).items():
        episode = dispatch.play(instance, **task.scoring)
        if replies := play_out(episode, player, Rng(prompt)):
            scores[name] = episode.reward, episode.finish().solved
            if name == puzzle.greedy and not episode.finish().solved:
                failure = Rollout.of_episode(task, name, episode, replies)
    return Observation(
        env=puzzle.name,
        scores=scores,
        blind_policies=[name for name in blind_players(puzzle) if name in scores],
        traits={**puzzle.traits(instance), "prompt characters": len(task.prompt[-1]["content"])},
        rejected=rejected,
        prompt=digest(prompt),
        skeleton=digest(puzzle.skeleton(instance) if puzzle.skeleton else prompt),
        failure=failure,
    )


def survey(seen: Sequence[Observation]) -> Survey:
    scores = grouped((item for one in seen for item in one.scores.items()), lambda item: item[0])
    traits = grouped((item for one in seen for item in one.traits.items()), lambda item: item[0])
    blind = {name for one in seen for name in one.blind_policies}
    guessed = [sum(solved for _, (_, solved) in scores[name]) for name in blind]
    rejected = sum(one.rejected for one in seen)
    return Survey(
        tasks=len(seen),
        policies={
            name: PolicyScore(
                len(items),
                fmean(reward for _, (reward, _) in items),
                fmean(solved for _, (_, solved) in items),
            )
            for name, items in scores.items()
        },
        blind_floor=max(guessed) / len(seen) if guessed else None,
        traits={name: _describe([value for _, value in items]) for name, items in traits.items()},
        rejection_rate=rejected / (rejected + len(seen)),
        repeats=1 - len({one.prompt for one in seen}) / len(seen),
        repeats_up_to_renaming=1 - len({one.skeleton for one in seen}) / len(seen),
    )


def _describe(values: Sequence[float | str]) -> dict[str, float]:
    numbers = [value for value in values if not isinstance(value, str)]
    if len(numbers) == len(values):
        return {"mean": fmean(numbers), "median": float(median(numbers))}
    labels = Counter(map(str, values))
    return {label: labels[label] / len(values) for label in sorted(labels)}
