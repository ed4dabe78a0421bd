"""What the README of spatio-temporal simulation claims, measured."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from operator import ne
from statistics import fmean, median
from typing import Annotated, Any

import typer

from calibration.features.spatio_temporal import features, label
from calibration.markdown import publish
from calibration.speed.timing import cpu_seconds, figure
from certigym import BadInput, Rng
from certigym.analysis.tables import Table
from certigym.testing.samples import make_tasks
from spatio_temporal import PUZZLE
from spatio_temporal.generation.steering import ANY_STRIDE
from spatio_temporal.model import KINDS, World
from spatio_temporal.routes import LAZY_ROUTES, home_in
from spatio_temporal.simulator import Board, rerouted

SEED = 7301
LABELS_TO_LEARN = 25
CLIMBING_TRIES = 1000
BANDS = {"-1 to 0": (-1, 0), "0 to 1": (0, 1), "0.5 to 1": (0.5, 1), "1 to 2": (1, 2)}
Level = float | str
"""A difficulty, or one of `BANDS`."""


def options(level: Level, **more: Any) -> dict[str, Any]:
    low, high = BANDS[level] if isinstance(level, str) else (level, level)
    return {"min_difficulty": low, "max_difficulty": high, "seed": SEED, **more}


def worlds(count: int, level: Level, **more: Any) -> list[World]:
    tasks = make_tasks(PUZZLE.name, count, **options(level, **more))
    return [PUZZLE.parse(task.instance) for task in tasks]


def solve_rate(made: Sequence[World], policy: str) -> float:
    rng, play = Rng(policy), PUZZLE.policies[policy]
    return fmean(PUZZLE.grade(world, play(world, rng)).solved for world in made)


def floors(count: int) -> Table:
    rows = []
    for level in (-1, -0.7, -0.5, -0.2, 0, 0.5, 1, 2):
        tasks = count // (20 if level == 2 else 4)
        samples = [worlds(tasks, level, question_kinds=kinds) for kinds in (None, *KINDS)]
        best = [max(solve_rate(made, name) for name in PUZZLE.blind_policies) for made in samples]
        rows.append([str(level), f"{tasks:,}", *(f"{share:.0%}" for share in best)])
    note = f"The best of {', '.join(PUZZLE.blind_policies)}."
    header = ["difficulty", "tasks a cell", "default kinds", *KINDS]
    return Table("What a blind guess solves", header, rows, note)


def shortcuts(count: int) -> Table:
    names = ["ignore_blocking", "first_move_only", "drop_last_move", "drop_second_last_move"]
    levels: list[Level] = [-0.2, 0, 0.25, 0.5, 1, "0 to 1"]
    rows = []
    for level in levels:
        asked = {
            kind: worlds(count // 2, level, question_kinds=kind) for kind in ("position", "carrier")
        }
        shares = [solve_rate(asked["position"], name) for name in names]
        shares.append(solve_rate(asked["carrier"], "ignore_blocking"))
        rows.append([str(level), *(f"{share:.0%}" for share in shares)])
    header = ["difficulty", *names, "ignore_blocking, on a carrier"]
    return Table("Shortcuts to a position", header, rows, f"{count // 2:,} tasks a cell.")


def leaks(count: int) -> Table:
    cases: list[tuple[Level, int]] = [("0.5 to 1", 3 * count), (2, count // 2)]
    return Table(
        "Boosted trees on cheap features",
        ["kind", "difficulty", "tasks", "constant", "trees", "points over"],
        [_leak_row(kind, level, tasks) for level, tasks in cases for kind in KINDS],
        "Two thirds of the tasks train and the rest test. The [features]"
        "(../features/spatio_temporal.py) are the named agents' starts, moves and lone tracks. "
        "Cells are learned as offsets from the start. For lost moves only the last planted move is "
        "learned, which the end cell narrows down and which alone earns nothing.",
        label_columns=2,
    )


def _leak_row(kind: str, level: Level, count: int) -> list[str]:
    from sklearn.ensemble import HistGradientBoostingClassifier

    made = worlds(count, level, question_kinds=kind)
    train, test = made[: 2 * count // 3], made[2 * count // 3 :]
    common = [name for name, _ in Counter(map(label, train)).most_common(LABELS_TO_LEARN)]
    train = [world for world in train if label(world) in common]
    trees = HistGradientBoostingClassifier(
        max_iter=40, max_leaf_nodes=12, max_bins=63, l2_regularization=2, early_stopping=False
    )
    trees.fit(list(map(features, train)), list(map(label, train)))
    told = trees.score(list(map(features, test)), list(map(label, test)))
    constant = fmean(label(world) == common[0] for world in test)
    shares = f"{constant:.1%}", f"{told:.1%}", f"{100 * (told - constant):+.1f}"
    return [kind, str(level), f"{count:,}", *shares]


def lost_moves(count: int) -> Table:
    rows = []
    for level in (-0.5, 0, 0.5, 1, 1.5, 2, 2.25, 2.5, 2.75, 3):
        made = worlds(count // 10, level, question_kinds="lost_moves")
        shares = (
            max(solve_rate(made, name) for name in LAZY_ROUTES),
            fmean(map(_share_displaced, made)),
            fmean(_share_displaced(world) > 0.5 for world in made),
            fmean(map(_climbs, made[: count // 50])),
        )
        shape = f"{len(made[0].agents)} x {made[0].steps}"
        rows.append([str(level), shape, *(f"{share:.0%}" for share in shares)])
    header = ["difficulty", "agents x steps", "best lazy route solves", "others displaced"]
    return Table(
        "Lost moves",
        [*header, "tasks with most displaced", "hill climbing solves"],
        rows,
        f"{count // 10:,} tasks a row. An agent is displaced if it ends elsewhere when the lost "
        f"agent stands still. Hill climbing gets {CLIMBING_TRIES:,} whole simulations on each of "
        f"{count // 50} tasks, and changes one move at a time.",
    )


def _share_displaced(world: World) -> float:
    board = Board(world)
    timeline, lost = board.timeline(), board.number[world.question.subjects[0]]
    end, still = (
        board.walk(each)[-1] for each in (timeline, rerouted(timeline, lost, [0] * world.steps))
    )
    return fmean(end[agent] != still[agent] for agent in range(len(end)) if agent != lost)


def _climbs(world: World) -> bool:
    board, rng = Board(world), Rng("climb")
    timeline, lost = board.timeline(), board.number[world.question.subjects[0]]
    track = board.walk(timeline)
    best, least = home_in(board, timeline, lost, track[-1][lost]), len(board.agents)
    route = best
    for _ in range(CLIMBING_TRIES):
        tried = board.walk(rerouted(timeline, lost, route))
        misplaced = sum(map(ne, tried[-1], track[-1]))
        if not misplaced and board.ending(tried) == board.ending(track):
            return True
        if misplaced <= least:
            best, least = route, misplaced
        route = best.copy()
        route[rng.below(len(route))] = rng.choice(ANY_STRIDE)
    return False


def worked(count: int) -> Table:
    cases: list[tuple[Level, str | None, int]] = [
        *((level, None, count // 2) for level in (-1, "-1 to 0", "0 to 1")),
        *((level, None, count // 20) for level in ("1 to 2", 2, 2.25)),
        *((level, "lost_moves", count // 10) for level in ("-1 to 0", 0, 0.5, 1)),
    ]
    header = ["difficulty", "kinds", "tasks", "explained", "by a guessed route"]
    return Table(
        "Worked solutions",
        [*header, "median characters", "most", "a second"],
        [_worked_row(*case) for case in cases],
        label_columns=2,
    )


def _worked_row(level: Level, kinds: str | None, count: int) -> list[str]:
    made, texts = worlds(count, level, question_kinds=kinds), []

    def explain_all() -> None:
        for world in made:
            with suppress(BadInput):
                texts.append(PUZZLE.explain(world))

    seconds = cpu_seconds(explain_all)
    lengths = [len(text) for text in texts] or [0]
    guessed = sum("Guess a whole route" in text for text in texts)
    shares = (f"{part / count:.0%}" for part in (len(texts), guessed))
    numbers = map(figure, (median(lengths), max(lengths), count / seconds))
    return [str(level), kinds or "default", f"{count:,}", *shares, *numbers]


def main(count: Annotated[int, typer.Option(min=200, help="Scales every sample")] = 4000) -> None:
    """Rewrite calibration/results/grids.md."""
    tables = (table(count) for table in (floors, shortcuts, lost_moves, worked, leaks))
    publish(
        "grids", f"uv run --with scikit-learn python -m calibration.grids --count {count}", tables
    )


if __name__ == "__main__":
    typer.run(main)
