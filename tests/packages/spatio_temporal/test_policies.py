"""No shortcut may pay, and none may be so reliably wrong that avoiding it pays."""

from collections import Counter
from functools import cache
from itertools import product
from statistics import mean

import pytest

from certigym.puzzle.seeding import Rng
from spatio_temporal import PUZZLE
from spatio_temporal.model import SIMULATION_KINDS
from spatio_temporal.prompt import reply_for
from spatio_temporal.simulator import NO_BLOCKING, NO_COLLISIONS, Board, gap, unpack
from tests.packages.spatio_temporal.worlds import relay
from tests.support import make_tasks

HARDER = [(0.5, 1), (0.5, 0.5), (1, 1), (2, 2)]
MAIN_POLICIES = ["ignore_blocking", "ignore_handoffs", "start_state", "constant", "random"]


@cache
def sample(kind, low, high):
    # A band of five points around a half needs many more tasks than a ceiling does.
    count = {"meeting": 800, "meeting_time": 400, "position": 400}.get(kind, 150)
    if high == 2:
        count = 500 if kind == "meeting" else 40
    options = {"question_kinds": [kind], "min_difficulty": low, "max_difficulty": high}
    return [PUZZLE.parse(task.instance) for task in make_tasks(PUZZLE.name, count, **options)]


def scores(worlds, policies):
    """Each policy's score, and that of the sample's own commonest answer."""
    found = {"commonest": max(Counter(world.answer for world in worlds).values()) / len(worlds)}
    for name in policies:
        rng = Rng(name)
        replies = [(PUZZLE.policies[name](world, rng), world.answer) for world in worlds]
        if replies[0][0] is not None:
            found[name] = mean(reply == reply_for(answer) for reply, answer in replies)
    return found


@pytest.mark.parametrize("difficulty", HARDER, ids=str)
@pytest.mark.parametrize("kind", SIMULATION_KINDS)
def test_from_half_difficulty_up_no_policy_pays(kind, difficulty):
    low, high = (0.45, 0.55) if kind == "meeting" else (0, 0.4)
    found = scores(sample(kind, *difficulty), PUZZLE.policies)
    assert all(low <= score <= high for score in found.values()), found


@pytest.mark.parametrize("kind", SIMULATION_KINDS)
def test_over_the_default_range_no_policy_pays(kind):
    found = scores(sample(kind, 0, 1), MAIN_POLICIES)
    assert max(found.values()) <= 0.55, found


@pytest.mark.parametrize(("band", "most"), [((0, 0), 0.33), ((0.25, 0.25), 0.2), ((0, 1), 0.15)])
def test_leaving_out_moves_seldom_gives_a_position_but_sometimes_does(band, most):
    slips = ["first_move_only", "drop_last_move", "drop_second_last_move"]
    found = scores(sample("position", *band), slips)
    assert all(0.01 < found[name] <= most for name in slips), found


def test_yes_and_no_stay_balanced_where_nothing_can_block():
    assert scores(sample("meeting", 0, 0), [])["commonest"] <= 0.55


def test_ruling_out_a_shortcuts_carrier_gains_nothing():
    found = scores(sample("carrier", 0.5, 1), MAIN_POLICIES)
    assert min(found.values()) >= 0.1, found


def test_the_start_and_the_wording_say_nothing_of_a_meeting():
    def clues(world):
        board = Board(world)
        one, other = (board.number[name] for name in world.question.agents)
        end = board.walk(board.timeline(), NO_BLOCKING)[-1]
        yield "named in order", one < other
        yield "names A", 0 in (one, other)
        yield "close at first", sum(map(abs, unpack(board.start[one] - board.start[other]))) <= 3
        yield "close at last", sum(map(abs, unpack(end[one] - end[other]))) <= 4
        yield "same speed", board.agents[one].speed == board.agents[other].speed

    worlds = sample("meeting", 0.5, 1)
    hits = Counter()
    for world in worlds:
        hits.update({clue: seen == (world.answer == "yes") for clue, seen in clues(world)})
    assert all(0.44 <= count / len(worlds) <= 0.56 for count in hits.values()), hits


@pytest.mark.parametrize("kind", ["position", "carrier", "item_location", "distance"])
def test_the_step_asked_about_varies_over_the_later_half(kind):
    steps = Counter(world.question.t for world in sample(kind, 1, 1))
    assert sorted(steps) == [5, 6, 7, 8]
    assert max(steps.values()) <= steps.total() / 2


@pytest.mark.parametrize(("difficulty", "steps"), [(0, 4), (1, 8), (2, 40)])
def test_meetings_fall_in_the_later_half(difficulty, steps):
    answers = {world.answer for world in sample("meeting_time", difficulty, difficulty)}
    assert {"never"} < answers <= {"never", *range(steps // 2 + 1, steps + 1)}


def test_the_pairs_own_moves_say_nothing_of_a_meeting():
    """Not how often they head straight at each other, nor how near they would come alone."""

    def clues(world):
        board = Board(world)
        one, other = (board.number[name] for name in world.question.agents)
        timeline = board.timeline()[world.steps // 2 :]
        track = board.walk(board.timeline(), NO_COLLISIONS)[world.steps // 2 + 1 :]
        gaps = [gap(cells[one] - cells[other]) for cells in track]
        head_on = sum(step[one] == -step[other] != 0 for step in timeline)
        return {"head on": head_on, "nearest": min(gaps), "furthest": max(gaps)}

    for difficulty in (0.5, 1), (2, 2):
        seen = [(clues(world), world.answer == "yes") for world in sample("meeting", *difficulty)]
        for name, limit in product(seen[0][0], range(5)):
            assert 0.43 <= mean((found[name] > limit) == yes for found, yes in seen) <= 0.57


@pytest.mark.parametrize("difficulty", [-1, -0.7, -0.5, -0.2])
@pytest.mark.parametrize("kinds", [None, ["lost_moves"]])
def test_on_the_ramp_a_blind_guess_wins_about_as_seldom_as_stated(kinds, difficulty):
    options = {"min_difficulty": difficulty, "max_difficulty": difficulty, "question_kinds": kinds}
    worlds = [PUZZLE.parse(task.instance) for task in make_tasks(PUZZLE.name, 200, **options)]
    best = max(
        mean(PUZZLE.grade(world, PUZZLE.policies[name](world, rng)).solved for world in worlds)
        for name in PUZZLE.blind_policies
        for rng in [Rng(name)]
    )
    assert best <= 0.35
    assert best == pytest.approx(
        PUZZLE.blind_rate(difficulty, PUZZLE.options.parse(options)), abs=0.08
    )


def test_each_policy_leaves_out_what_it_says():
    def replies(text, *names):
        return [PUZZLE.policies[name](PUZZLE.parse(text), Rng("")) for name in names]

    # The obstacle moves to the cell on which A would end.
    text = relay("position", agent="A", t=2).replace("[3, 2]", "[2, 1]")
    assert replies(text, "ignore_obstacles", "ignore_blocking") == [reply_for((2, 1))] * 2
    assert replies(text, "ignore_collisions", "start_state", "ignore_handoffs") == [
        reply_for((1, 0)),
        reply_for((0, 0)),
        None,
    ]
    assert replies(text, "first_move_only", "drop_last_move") == [reply_for((1, 0))] * 2
    text = relay("carrier", package="package_1", t=2)
    assert replies(text, "ignore_handoffs", "ignore_blocking") == [reply_for("A"), reply_for("B")]
