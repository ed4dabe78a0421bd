import json
import random

import pytest

from certigym.puzzle.seeding import split_of
from spatio_temporal import PUZZLE
from tests.packages.spatio_temporal.oracle import COMPASS
from tests.support import make_tasks, prompt_of

MOVE_OF = {offset: move for move, offset in COMPASS.items()}


def disguised(world, rng):
    """The world mirrored, turned, shifted within a larger grid, and with its agents renamed."""
    east, north, turned = rng.choice([1, -1]), rng.choice([1, -1]), rng.choice([1, -1])
    shift = [world["size"] + rng.randrange(9) for _ in "xy"]

    def offset(x, y):
        return (east * x, north * y)[::turned]

    def cell(at):
        return [along + by for along, by in zip(offset(*at), shift, strict=True)]

    names = [agent["id"] for agent in world["agents"]]
    text = json.dumps(
        world
        | {
            "size": 2 * world["size"] + 9,
            "obstacles": list(map(cell, world["obstacles"])),
            "agents": [
                agent
                | {"at": cell(agent["at"])}
                | {"moves": [MOVE_OF[offset(*COMPASS[move])].lower() for move in agent["moves"]]}
                for agent in world["agents"]
            ],
            "packages": [p | {"at": cell(p["at"])} if "at" in p else p for p in world["packages"]],
        }
    )
    for old, new in zip(names, rng.sample(range(100), len(names)), strict=True):
        text = text.replace(f'"{old}"', f'"R{new}"')
    for move in COMPASS:
        text = text.replace(f'"{move.lower()}"', f'"{move}"')
    return text


@pytest.mark.parametrize("split", ["train", "eval"])
@pytest.mark.parametrize(
    "options",
    [
        {"max_difficulty": 0},
        {"max_difficulty": 1.2},
        {"max_difficulty": 0.3, "question_kinds": ["lost_moves"]},
        {"min_difficulty": 2.1, "max_difficulty": 2.1},
        {"agents": 7, "max_difficulty": 0.3},
        {"steps": 1, "max_difficulty": 0.1},
    ],
    ids=str,
)
def test_from_zero_up_no_disguise_moves_a_task_to_the_other_split(options, split):
    rng = random.Random(0)
    for task in make_tasks(PUZZLE.name, 25, split=split, **options):
        other = PUZZLE.parse(disguised(json.loads(task.instance), rng))
        assert split_of(PUZZLE.split_key(other)) == split


@pytest.mark.parametrize("options", [{}, {"size": 3}, {"question_kinds": ["lost_moves"]}], ids=str)
def test_the_foot_of_the_ramp_has_two_splits_that_share_no_task(options):
    train, held_out = (
        set(
            map(
                prompt_of,
                make_tasks(
                    PUZZLE.name, 200, split=split, min_difficulty=-1, max_difficulty=-1, **options
                ),
            )
        )
        for split in ("train", "eval")
    )
    assert train.isdisjoint(held_out)
    assert len(held_out) >= (3 if "size" in options else 20)


@pytest.mark.parametrize("split", ["train", "eval"])
@pytest.mark.parametrize("agents", range(2, 10))
def test_even_a_full_grid_has_both_splits(agents, split):
    full = {"size": 3, "agents": agents, "obstacles": 0, "question_kinds": "position,meeting"}
    for task in make_tasks(PUZZLE.name, 5, split=split, **full):
        assert split_of(PUZZLE.split_key(PUZZLE.parse(task.instance))) == split


def test_eval_tasks_at_zero_are_varied():
    tasks = make_tasks(PUZZLE.name, 300, split="eval", max_difficulty=0)
    assert len({PUZZLE.split_key(PUZZLE.parse(task.instance)) for task in tasks}) >= 20
