"""What the README of shoot scheduling claims, measured."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from statistics import fmean, median, quantiles
from typing import Annotated, Any

import typer

from calibration.features.shoot_scheduling import features, label
from calibration.markdown import publish
from calibration.speed.timing import cpu_seconds, figure
from certigym import BadInput, Rng
from certigym.analysis.tables import Table
from certigym.puzzle.episode import MoveEpisode
from shoot_scheduling import ENVIRONMENT, PUZZLE, checker, moves, policies
from shoot_scheduling.model import Claim, Shoot
from shoot_scheduling.search.backtracking import Search
from shoot_scheduling.search.network import Network

SEED = 7301
TURNS = 20
FRONTIER_WORK = 5_000_000
Band = tuple[float, float]


def shoots(count: int, band: Band, **more: Any) -> list[Shoot]:
    options = _range(band) | {"num_examples": count, "seed": SEED, "workers": 1, **more}
    return [PUZZLE.parse(t.instance) for t in ENVIRONMENT.tasks(ENVIRONMENT.configure(options))]


def floors(count: int) -> Table:
    names = [*policies.BLIND, "first_fit", "most_constrained_first"]
    rows = []
    for level in (-1, -0.7, -0.6, -0.4, -0.3, 0, 0.1, 0.25, 0.5, 1):
        made = shoots(count, (level, level))
        rows.append([f"{level:g}", *(f"{_solved(made, name):.1%}" for name in names)])
    note = f"{count:,} tasks a row. The first {len(policies.BLIND)} policies are blind."
    return Table("What lazy policies solve", ["difficulty", *names], rows, note)


def frontier(count: int) -> Table:
    greedy, searched = count // 10, max(count // 100, 5)
    rows = []
    for level in (1.25, 1.5, 2, 2.5, 3):
        made = shoots(greedy, (level, level))
        grades = [PUZZLE.grade(s, policies.most_constrained_first(s, Rng(""))) for s in made]
        broken = median(len(grade.violations) for grade in grades)
        found = fmean(bool(Search(Network.of(s)).run(FRONTIER_WORK)) for s in made[:searched])
        solved = fmean(grade.solved for grade in grades)
        rows.append([f"{level:g}", f"{solved:.1%}", f"{broken:g}", f"{found:.0%}"])
    return Table(
        "Hard and frontier shoots",
        ["difficulty", "greedy solves", "rules that greedy breaks", "backtracking solves"],
        rows,
        f"Greedy is `most_constrained_first`, on {greedy} tasks, with its median of broken rules. "
        f"Backtracking is our own search on {searched}, stopped after {FRONTIER_WORK:,} looks at a "
        "scene (tens of thousands of guesses).",
    )


def impossible(count: int) -> Table:
    claims = [name for name in policies.POLICIES if name.startswith("claim")]
    sized = {(0.5, 0.5): count, (0.5, 0.75): count, (0.75, 1.0): 4 * count, (1.0, 1.25): count // 2}
    header = ["difficulty", "tasks", "impossible", "cap", *claims, "boosted trees"]
    return Table(
        "Shoots with `impossible=0.5`",
        [*header, "ms to make", "ms to judge", "most work"],
        [_impossible_row(tasks, band, claims) for band, tasks in sized.items()],
        "The claim policies play the impossible tasks. Boosted trees guess the kind from "
        "[counts](../features/shoot_scheduling.py), in five folds; chance is 50%. Most work is the "
        f"largest share of the judge's {checker.CLAIM_WORK:,} that any claim took, of each stored "
        "conflict and the policies' claims on both kinds.",
    )


def _impossible_row(count: int, band: Band, claims: Sequence[str]) -> list[str]:
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.model_selection import cross_val_score

    made: list[Shoot] = []
    making = cpu_seconds(lambda: made.extend(shoots(count, band, impossible=0.5)))
    planless = [shoot for shoot in made if shoot.conflict]
    replies = [(shoot, PUZZLE.solve(shoot).reply) for shoot in planless]
    judging = cpu_seconds(lambda: [PUZZLE.grade(*pair) for pair in replies])
    replies += [(s, PUZZLE.policies[name](s, Rng("")) or "") for s in made for name in claims]
    trees = HistGradientBoostingClassifier(learning_rate=0.05, max_depth=4)
    told = cross_val_score(trees, list(map(features, made)), list(map(label, made))).mean()
    caps = [shoot.conflict_cap or 0 for shoot in made]
    return [
        _name(band),
        f"{count:,}",
        f"{len(planless) / count:.1%}",
        f"{min(caps)} to {max(caps)}",
        *(f"{_solved(planless, name):.1%}" for name in claims),
        f"{told:.1%}",
        figure(1000 * making / count),
        figure(1000 * judging / len(planless)),
        f"{max(_work(*pair) for pair in replies) / checker.CLAIM_WORK:.2%}",
    ]


def _work(shoot: Shoot, claim: str) -> int:
    answer = PUZZLE.reader(shoot, claim)
    assert isinstance(answer, Claim)
    search = Search(Network.of(shoot.only(answer.scenes)))
    search.run(checker.CLAIM_WORK)
    return search.work


def in_moves(count: int) -> Table:
    rows = []
    for band in ((0.0, 0.0), (0.5, 0.5), (0.0, 1.0), (1.0, 1.0)):
        steps, checks, solved, rng = [], [], 0.0, Rng("probe")
        for shoot in shoots(count // 2, band):
            episode = MoveEpisode(PUZZLE, shoot, PUZZLE.rubric.options(), TURNS)
            placed = dict.fromkeys(rng.sample(shoot.solution or (), 1), rng.between(1, shoot.days))
            bare = shoot.model_copy(update={"solution": None})
            checks.append(cpu_seconds(partial(moves.can_complete, bare, placed, 60)))
            while not episode.done:
                move = moves.probe(shoot, episode.placed, episode.progress, rng)
                steps.append(cpu_seconds(partial(episode.step, move)))
            solved += episode.reward
        times = (fmean(steps), median(checks), quantiles(checks, n=100)[-1])
        rows.append([_name(band), f"{solved / len(checks):.1%}", *(figure(1e3 * t) for t in times)])
    return Table(
        "Moves",
        ["difficulty", "the prober solves", "ms a step", "ms for `on_track`", "99th percentile"],
        rows,
        f"{count // 2:,} episodes of {TURNS} turns. `on_track` is a median, with one scene placed "
        "at random and the stored plan taken away, so that it has to search.",
    )


def worked(count: int) -> Table:
    cases = [
        ((-1.0, 0.0), 0, count),
        ((0.0, 1.0), 0, count),
        ((1.0, 1.0), 0, count),
        ((1.0, 1.0), 1, count // 2),
        ((1.25, 1.25), 0, count // 10),
        ((1.5, 1.5), 0, count // 10),
    ]
    rows = []
    for band, share, tasks in cases:
        texts: list[str] = []
        made = shoots(tasks, band, impossible=share)
        seconds = cpu_seconds(partial(_explain_all, made, texts.append))
        lengths = [len(text) for text in texts] or [0]
        marks = (("Undo", "was wrong"), ("start again",))
        shares = [sum(any(m in text for m in some) for text in texts) / tasks for some in marks]
        rows.append(
            [
                _name(band) + (", impossible" if share else ""),
                f"{tasks:,}",
                *(f"{share:.1%}" for share in (len(texts) / tasks, *shares)),
                *map(figure, (median(lengths), max(lengths), tasks / seconds)),
            ]
        )
    header = ["difficulty", "tasks", "fit", "undo a guess", "start again"]
    return Table("Worked solutions", [*header, "median characters", "most", "a second"], rows)


def _explain_all(made: Sequence[Shoot], keep: Callable[[str], None]) -> None:
    for shoot in made:
        with suppress(BadInput):
            keep(PUZZLE.explain(shoot))


def _solved(made: Sequence[Shoot], policy: str) -> float:
    rng = Rng(policy)
    return fmean(PUZZLE.grade(s, PUZZLE.policies[policy](s, rng)).solved for s in made)


def _range(band: Band) -> dict[str, Any]:
    return {"min_difficulty": band[0], "max_difficulty": band[1]}


def _name(band: Band) -> str:
    return f"{band[0]:g}" if band[0] == band[1] else f"{band[0]:g} to {band[1]:g}"


def tables(count: int) -> Iterator[Table]:
    return (table(count) for table in (floors, frontier, impossible, in_moves, worked))


def main(count: Annotated[int, typer.Option(min=100, help="Tasks in most rows")] = 2000) -> None:
    """Rewrite calibration/results/shoots.md."""
    command = f"uv run --with scikit-learn python -m calibration.shoots --count {count}"
    publish("shoots", command, tables(count))


if __name__ == "__main__":
    typer.run(main)
