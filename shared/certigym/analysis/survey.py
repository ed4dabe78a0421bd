"""Calibration without a model: what lazy policies earn, and what the tasks are like."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from certigym.analysis.players import lazy_replies
from certigym.analysis.results import Failure, grouped
from certigym.puzzle.seeding import digest
from certigym.tasks.generation import GeneratedJob
from certigym.tasks.task import Job


@dataclass(frozen=True, slots=True)
class Observation:
    env: str
    scores: Mapping[str, tuple[float, bool]]
    """Each policy's reward, and whether it solved the task."""
    traits: Mapping[str, float | str]
    rejected: int
    prompt: int
    skeleton: int
    failure: Failure | None
    """The greedy answer, unless it solved the task."""


@dataclass(frozen=True)
class PolicyScore:
    tasks: int
    mean_reward: float
    solve_rate: float


@dataclass(frozen=True)
class Survey:
    tasks: int
    policies: dict[str, PolicyScore]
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
        instance, rejected = job.generate(draw), draw.rejected
        prompt = puzzle.prompt(instance)
    else:
        task = job.make()
        instance, prompt, rejected = puzzle.parse(task.instance), task.prompt[-1]["content"], 0
    options = job.config.reward.given()
    replies = lazy_replies(puzzle, instance, prompt)
    grades = {name: puzzle.grade(instance, reply, **options) for name, reply in replies.items()}
    greedy = puzzle.greedy or "empty"
    failure = Failure(
        puzzle.name, greedy, instance.to_json(), replies[greedy], grades[greedy].reward
    )
    return Observation(
        env=puzzle.name,
        scores={name: (grade.reward, grade.solved) for name, grade in grades.items()},
        traits={**puzzle.traits(instance), "prompt characters": len(prompt)},
        rejected=rejected,
        prompt=digest(prompt),
        skeleton=digest(puzzle.skeleton(instance) if puzzle.skeleton else prompt),
        failure=None if grades[greedy].solved else failure,
    )


def survey(seen: Sequence[Observation]) -> Survey:
    scores = grouped((item for one in seen for item in one.scores.items()), lambda item: item[0])
    traits = grouped((item for one in seen for item in one.traits.items()), lambda item: item[0])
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
