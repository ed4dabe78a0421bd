import json
import random
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from certigym import BadInput, Rng
from certigym.analysis.pictures import draw_task
from spatio_temporal import PUZZLE, crosscheck, grade, solve
from tests.packages.spatio_temporal import oracle
from tests.packages.spatio_temporal.worlds import agent, relay, world
from tests.support import make_tasks, prompt_of

LOST_A = relay("lost_moves", agent="A")


def boxed(moves):
    return f"\\boxed{{{', '.join(moves)}}}"


def frontier(count, difficulty=3):
    return make_tasks(PUZZLE.name, count, min_difficulty=difficulty, max_difficulty=difficulty)


@given(st.randoms(use_true_random=True))
def test_any_moves_to_the_same_end_are_right_and_no_others(rng):
    crowded = oracle.with_lost_moves(oracle.crowded_world(rng), rng)
    instance, planted = json.dumps(crowded), oracle.lost_route(crowded)
    assert solve(instance).reply == boxed(planted)
    step = rng.randrange(len(planted))
    for move in oracle.COMPASS:
        route = [*planted[:step], move, *planted[step + 1 :]]
        other = oracle.rerouted(crowded, route)
        same_end = oracle.history(other)[-1] == oracle.history(crowded)[-1]
        assert grade(instance, boxed(route)).solved == same_end
        # So the prompt shows the whole end, and nothing else of the lost moves.
        prompts = {PUZZLE.prompt(PUZZLE.parse(json.dumps(each))) for each in (crowded, other)}
        assert (len(prompts) == 1) == same_end
        if same_end:
            for form in (PUZZLE.split_key, PUZZLE.skeleton):
                assert len({form(PUZZLE.parse(json.dumps(each))) for each in (crowded, other)}) == 1


def test_the_packages_must_end_right_too():
    agents = [agent("A", (0, 0), "E N")]
    instance = json.dumps(world(agents, "lost_moves", packages=[(1, 0)], agent="A"))
    right = [r for r in product(oracle.COMPASS, repeat=2) if grade(instance, boxed(r)).solved]
    assert right == [("E", "N")]


def test_the_prompt_hides_the_moves_and_shows_the_end():
    lines = PUZZLE.prompt(PUZZLE.parse(LOST_A)).splitlines()
    assert "- t=2: A ?, B SW, C W" in lines
    end = lines.index("At the end of step t=2:")
    assert lines[end + 1 : end + 6] == [
        "- A at (2, 1)",
        "- B at (3, 0)",
        "- C at (8, 9)",
        "- package_1 held by B",
        "- package_2 on the ground at (5, 0)",
    ]


READINGS = {
    "solved": r"E, NE|e,ne|E NE|\text{E}, \text{NE}|[E, NE]|('E', 'NE')|NE, E|E; NE.|E \to NE"
    r"|E -> NE|east, north-east|East, North East|northeast east|t=1: E, t=2: NE|1. E \\ 2. NE"
    r"|A: E, NE|A E, A NE|t=1: A E; t=2: A NE|Step 1: E, Step 2: NE|E,\ NE,",
    "wrong": "N, N|E|E, NE, stay|E, N E|stay, stay",
    "unreadable": r"|E or N, NE|E, ?|E, ...|E, NE or E, N|t=2: E, t=1: NE|B E, B NE|E x2|2E"
    r"|E/N, NE|not E, NE|ENE|(2, 1)|up, right|1, 2|E, \cancel{NE}",
}


@pytest.mark.parametrize(
    ("content", "status"),
    [(content, status) for status, all_of in READINGS.items() for content in all_of.split("|")],
)
def test_a_box_is_read_as_moves(content, status):
    assert grade(LOST_A, f"\\boxed{{{content}}}").status == status


@pytest.mark.parametrize("content", ["E N", "E, N", "E: E, N", "E E, E N", "t=1: E, t=2: E N"])
def test_an_agent_may_be_named_like_a_move(content):
    lost_e = json.dumps(world([agent("E", (0, 0), "E N")], "lost_moves", agent="E"))
    assert grade(lost_e, f"\\boxed{{{content}}}").solved


@pytest.mark.parametrize("content", ["E N, S", "E N\nS", "E E, E N, E S"])
def test_a_first_move_is_not_taken_for_the_agents_name(content):
    lost_e = json.dumps(world([agent("E", (0, 0), "E N S")], "lost_moves", agent="E"))
    assert grade(lost_e, f"\\boxed{{{content}}}").solved


@given(st.text() | st.text("NESWt=12:,; -A"))
def test_any_box_grades_without_raising(content):
    assert grade(LOST_A, f"\\boxed{{{content}}}").reward in (0, 1)


def test_a_violation_reveals_nothing():
    messages = {grade(LOST_A, boxed(r)).violations[0].message for r in (["E", "N"], ["S", "S"])}
    assert messages == {"The moves given do not lead to the end shown."}


@pytest.mark.parametrize(
    ("change", "named"),
    [({"answer": [2, 1]}, "answer"), ({"agents": [agent("A", (0, 0), "")]}, "one step")],
)
def test_a_bad_question_is_refused_by_field(change, named):
    with pytest.raises(BadInput, match=named):
        solve(json.dumps(json.loads(LOST_A) | change))


def test_at_the_top_the_lost_agent_moves_most_others_and_no_lazy_route_works():
    for task in frontier(25):
        crowded = json.loads(task.instance)
        lost, planted = crowded["question"]["agent"], oracle.lost_route(crowded)
        assert len(crowded["agents"]) * len(planted) >= 240
        end, _ = oracle.history(crowded)[-1]
        others = [each for each in crowded["agents"] if each["id"] != lost]
        standing = oracle.rerouted(crowded, ["stay"] * len(planted))
        for without in (standing, crowded | {"agents": others, "packages": []}):
            other_end, _ = oracle.history(without)[-1]
            assert 2 * sum(other_end[a["id"]] != end[a["id"]] for a in others) > len(others)
        for name, policy in PUZZLE.policies.items():
            reply = policy(PUZZLE.parse(task.instance), Rng(name)) or prompt_of(task)
            assert grade(task.instance, reply).reward == 0


def test_each_lazy_route_is_what_it_says():
    # B stands in the way for the first step.
    agents = [agent("A", (0, 0), "N E SE stay"), agent("B", (1, 0), "SW NE NE stay")]
    instance = PUZZLE.parse(json.dumps(world(agents, "lost_moves", agent="A")))
    routes = {
        "stand_still": "stay stay stay stay",
        "walk_straight": "E E stay stay",
        "wait_then_walk": "stay stay E E",
        "home_in": "E E E E",
    }
    for name, route in routes.items():
        assert PUZZLE.policies[name](instance, Rng("")) == boxed(route.split())


def test_the_cross_check_confirms_the_ending_and_catches_a_false_one(monkeypatch):
    rng = random.Random(3)
    worlds = [oracle.with_lost_moves(oracle.crowded_world(rng), rng) for _ in range(15)]
    for instance in [*map(json.dumps, worlds), frontier(1, 2.1)[0].instance]:
        found = crosscheck.cross_check(PUZZLE.parse(instance), 60)
        assert (found.outcome, found.refutations) == ("agreed", 1)
    true = crosscheck.shown_ending(PUZZLE.parse(LOST_A))
    for false in (
        true._replace(agents=true.agents | {"C": (9, 9)}),
        true._replace(packages=true.packages | {"package_1": "A"}),
    ):
        monkeypatch.setattr(crosscheck, "shown_ending", lambda _, false=false: false)
        assert crosscheck.cross_check(PUZZLE.parse(LOST_A), 60).outcome == "disagreed"


def test_a_picture_follows_the_moves_given_and_not_the_planted_ones():
    other_planted = json.dumps(oracle.rerouted(json.loads(LOST_A), ["NE", "E"]))
    assert draw_task(LOST_A, "", "png") == draw_task(other_planted, "", "png")
    assert draw_task(LOST_A, boxed("NN"), "png") != draw_task(LOST_A, boxed("NE"), "png")
