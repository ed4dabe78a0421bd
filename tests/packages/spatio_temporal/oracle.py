"""A step-by-step replay of the rules on plain JSON, and small worlds in which they all bite.

Shares no code with the package.
"""

from itertools import product

from hypothesis import strategies as st

COMPASS = {
    "NW": (-1, 1),
    "N": (0, 1),
    "NE": (1, 1),
    "W": (-1, 0),
    "stay": (0, 0),
    "E": (1, 0),
    "SW": (-1, -1),
    "S": (0, -1),
    "SE": (1, -1),
}
# In alphabetical order, which here is neither numeric order nor that of code points.
AGENT_IDS = ["A", "A10", "A2", "b", "C", "d", "F"]


def touching(one, other):
    return max(abs(one[0] - other[0]), abs(one[1] - other[1])) == 1


def history(world):
    """For each step from 0: every agent's cell, and the package of every agent that has one."""
    agents = sorted(world["agents"], key=lambda agent: agent["id"].lower())
    floor = set(product(range(world["size"]), repeat=2)) - set(map(tuple, world["obstacles"]))
    ground = {tuple(each["at"]): each["id"] for each in world["packages"] if "at" in each}
    at = {agent["id"]: tuple(agent["at"]) for agent in agents}
    holds = {each["carrier"]: each["id"] for each in world["packages"] if "carrier" in each}
    states = [(at, holds)]
    for step in range(len(agents[0]["moves"])):
        was_at, held = states[-1]
        at, holds = dict(was_at), dict(held)
        for agent in agents:
            dx, dy = COMPASS[agent["moves"][step]]
            for _ in range(agent["speed"]):
                x, y = at[agent["id"]]
                if (x + dx, y + dy) not in floor or (x + dx, y + dy) in at.values():
                    break
                at[agent["id"]] = (x + dx, y + dy)
        for name, cell in at.items():
            if name not in holds and cell in ground:
                holds[name] = ground.pop(cell)
        for giver in (name for name in at if name in held):
            for name in at:
                newly = touching(at[giver], at[name]) and not touching(was_at[giver], was_at[name])
                if newly and name not in holds:
                    holds[name] = holds.pop(giver)
                    break
        states.append((at, holds))
    return states


def answer(world):
    """The answer to the world's question, as an instance stores it."""
    question, states = world["question"], history(world)
    kind = question["kind"]
    if kind in ("meeting", "meeting_time"):
        a, b = question["agents"]
        steps = [t for t, (at, _) in enumerate(states) if t > 0 and touching(at[a], at[b])]
        if kind == "meeting":
            return "yes" if steps else "no"
        return steps[0] if steps else "never"
    at, holds = states[question["t"]]
    if kind == "position":
        return list(at[question["agent"]])
    if kind == "distance":
        (x1, y1), (x2, y2) = (at[name] for name in question["agents"])
        return abs(x1 - x2) + abs(y1 - y2)
    carrier = {package: name for name, package in holds.items()}.get(question["package"])
    if kind == "carrier":
        return carrier or "no one"
    package = next(each for each in world["packages"] if each["id"] == question["package"])
    return list(at[carrier] if carrier else package["at"])


def near_misses(world):
    """Wrong answers of the right type, one edit away from the right one."""
    right = answer(world)
    match world["question"]["kind"], right:
        case _, [x, y]:
            options = [[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1], [y, x]]
        case "carrier", _:
            options = ["no one", *(agent["id"] for agent in world["agents"])]
        case "meeting", _:
            options = ["yes", "no"]
        case "meeting_time", "never":
            options = [0, 1, len(world["agents"][0]["moves"]) + 1]
        case "meeting_time", _:
            options = [right - 1, right + 1, "never"]
        case "distance", _:
            options = [right - 1, right + 1]
    return [option for option in options if option != right]


def crowded_world(rng):
    """A world without a question. Everything is listed in random order."""
    size, steps = rng.randint(3, 6), rng.choice([0, 1, *range(2, 9), 12])
    cells = rng.sample(list(product(range(size), repeat=2)), size * size)
    obstacles = [list(cells.pop()) for _ in range(rng.randint(0, size - 1))]
    ids = rng.sample(AGENT_IDS, rng.randint(2, len(AGENT_IDS)))
    agents = [
        {
            "id": name,
            "at": list(cell),
            "speed": rng.choice([1, 1, 2, 2, 3, 7]),
            "moves": rng.choices(list(COMPASS), k=steps),
        }
        for name, cell in zip(ids, cells, strict=False)
    ]
    places = [{"carrier": name} for name in rng.sample(ids, rng.randint(0, len(ids) - 1))]
    # Some lie under an agent from the start.
    places += [{"at": list(cell)} for cell in rng.sample(cells, rng.randint(not places, 3))]
    rng.shuffle(places)
    packages = [{"id": f"package_{n}", **place} for n, place in enumerate(places, 1)]
    return {"size": size, "obstacles": obstacles, "agents": agents, "packages": packages}


def with_questions(world, rng):
    """The world once for each kind of question."""
    agents = rng.sample([agent["id"] for agent in world["agents"]], 2)
    package = rng.choice(world["packages"])["id"]
    steps = len(world["agents"][0]["moves"])
    t = rng.choice([steps, rng.randint(0, steps)])
    questions = [
        {"kind": "position", "agent": agents[0], "t": t},
        {"kind": "carrier", "package": package, "t": t},
        {"kind": "item_location", "package": package, "t": t},
        {"kind": "meeting", "agents": agents},
        {"kind": "meeting_time", "agents": agents},
        {"kind": "distance", "agents": agents, "t": t},
    ]
    return [world | {"question": question} for question in questions]


def with_lost_moves(world, rng):
    """The world with at least one step, and one agent's moves asked for."""
    agents = [agent | {"moves": agent["moves"] or ["N"]} for agent in world["agents"]]
    question = {"kind": "lost_moves", "agent": rng.choice(agents)["id"]}
    return world | {"agents": agents, "question": question}


def lost_route(world):
    return next(
        each["moves"] for each in world["agents"] if each["id"] == world["question"]["agent"]
    )


def rerouted(world, moves):
    lost = world["question"]["agent"]
    agents = [each | {"moves": moves} if each["id"] == lost else each for each in world["agents"]]
    return world | {"agents": agents}


# Drawing every move through hypothesis would cost more than the checks themselves.
six_questions = st.randoms(use_true_random=True).map(
    lambda rng: with_questions(crowded_world(rng), rng)
)
