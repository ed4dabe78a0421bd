"""A shoot played move by move: each move gives some scenes a day."""

from collections import Counter, defaultdict

from certigym import BadInput, Moves, Progress, Rng, Unreadable
from certigym.text import listing
from shoot_scheduling import checker
from shoot_scheduling.answers import read_answer, reply_for
from shoot_scheduling.model import Answer, Claim, Plan, Shoot
from shoot_scheduling.prompt import example_ids
from shoot_scheduling.search.backtracking import Search
from shoot_scheduling.search.network import Network

NO_CLAIMS_IN_MOVES = "a claim is not made piece by piece, and each turn would be a free guess at it"
MOST_BLAMED = 0.8
"""How often the prober moves the scene that most rules name. Always doing so goes in circles."""


def instructions(shoot: Shoot) -> str:
    if shoot.conflict_cap:
        raise BadInput(f"max_turns cannot go with a shoot's conflict_cap: {NO_CLAIMS_IN_MOVES}")
    example, _ = example_ids(shoot)
    return (
        "End each reply with a JSON object of the scenes that you place or move, in the form "
        f"{reply_for({example: 2})}"
    )


def merge(shoot: Shoot, placed: Answer, text: str) -> Plan:
    move = _as_plan(read_answer(shoot, text))
    # Once placed, a made-up scene could never be taken back.
    if unknown := checker.unknown_scenes(shoot, move):
        raise Unreadable(f"There is no scene {listing(unknown)}.")
    return {**_as_plan(placed), **move}


def progress(shoot: Shoot, placed: Answer) -> Progress:
    plan = _as_plan(placed)
    by_day = defaultdict(list)
    for scene in shoot.scenes:
        if scene.id in plan:
            by_day[plan[scene.id]].append(scene.id)
    days = [f"{', '.join(scenes)} on D{day}" for day, scenes in sorted(by_day.items())]
    return Progress(
        placed=f"Placed: {'; '.join(days) or 'nothing'}.",
        left=[scene.id for scene in shoot.scenes if scene.id not in plan],
        violations=tuple(checker.broken_rules(shoot, plan)),
    )


def can_complete(shoot: Shoot, placed: Answer, time_limit: float) -> bool:
    plan = _as_plan(placed)
    if any(checker.broken_rules(shoot, plan)):
        return False
    # The stored plan often completes it, which spares a long search in a large shoot.
    if shoot.solution and not any(checker.violations(shoot, {**shoot.solution, **plan})):
        return True
    network = Network.of(shoot)
    fixed = {number: 1 << plan[id] for number, id in enumerate(network.ids) if id in plan}
    return Search(network.limited(fixed)).run_for(time_limit)


def split(shoot: Shoot, reply: str, most: int) -> list[str]:
    pieces = list(_as_plan(read_answer(shoot, reply)).items())
    return [reply_for(dict(pieces[start::most])) for start in range(min(most, len(pieces)))]


def probe(shoot: Shoot, placed: Answer, progress: Progress, rng: Rng) -> str:
    """Deals out the days in turn, then moves one scene of each broken rule to another day."""
    plan = _as_plan(placed)
    move = {scene: number % shoot.days + 1 for number, scene in enumerate(progress.left)}
    blame = Counter(scene for violation in progress.violations for scene in violation.subjects)
    for violation in progress.violations:
        scenes = rng.shuffled(violation.subjects)
        scene = max(scenes, key=blame.__getitem__) if rng.random() < MOST_BLAMED else scenes[0]
        move[scene] = (plan[scene] + rng.below(shoot.days - 1)) % shoot.days + 1
    return reply_for({**plan, **move})


def _as_plan(answer: Answer) -> Plan:
    assert not isinstance(answer, Claim), "a shoot that takes claims is not played in moves"
    return answer


MOVES: Moves[Shoot, Answer] = Moves(
    instructions=instructions,
    start=lambda shoot: {},
    merge=merge,
    progress=progress,
    can_complete=can_complete,
    split=split,
    probe=probe,
)
