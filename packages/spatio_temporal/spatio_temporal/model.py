"""A world: a grid, agents with their attempted moves, packages, and one question."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Final, Literal, NamedTuple, Self, get_args

from pydantic import Field, StringConstraints, model_validator

from certigym.puzzle.instance import Instance, require_distinct
from certigym.text import fold

NAME: Final = "spatio-temporal"
MAX_SIZE = 1000
MAX_AGENTS = 100
MAX_STEPS = 1000
MAX_SPEED = 100
MAX_OBSTACLES = 10_000
MAX_PACKAGES = 100
MAX_TRAVEL = 200_000
"""The sum of all speeds, times the steps. It bounds the cost of a simulation."""

Cell = tuple[int, int]
"""(x, y), each from 0 to size-1. East adds to x and north to y."""
Move = Literal["N", "NE", "E", "SE", "S", "SW", "W", "NW", "stay"]
MOVES: tuple[Move, ...] = get_args(Move)
Route = tuple[Move, ...]
"""One agent's attempted moves, one a step."""

Kind = Literal[
    "position", "carrier", "item_location", "meeting", "meeting_time", "distance", "lost_moves"
]
KINDS: tuple[Kind, ...] = get_args(Kind)
SIMULATION_KINDS: tuple[Kind, ...] = tuple(kind for kind in KINDS if kind != "lost_moves")
"""Those that running the rules forward answers. Lost moves take search."""
PACKAGE_KINDS: tuple[Kind, ...] = ("carrier", "item_location")
MEETING_KINDS: tuple[Kind, ...] = ("meeting", "meeting_time")

Answer = Cell | int | str
"""See `World.answer`."""
YES, NO, NO_ONE, NEVER = "yes", "no", "no one", "never"
NO_ONE_SPELLINGS = (NO_ONE, "no-one", "noone", "nobody", "none", "no agent", "neither")

# Words joined by single spaces or hyphens: LaTeX in a reply leaves these as they are.
Id = Annotated[str, StringConstraints(pattern=r"^\w+([ -]\w+)*$", max_length=40)]

QUESTION_FIELDS: dict[Kind, tuple[str, ...]] = {
    "position": ("agent", "t"),
    "carrier": ("package", "t"),
    "item_location": ("package", "t"),
    "meeting": ("agents",),
    "meeting_time": ("agents",),
    "distance": ("agents", "t"),
    "lost_moves": ("agent",),
}


@dataclass(frozen=True, slots=True)
class Agent:
    id: Id
    at: Cell
    speed: Annotated[int, Field(ge=1, le=MAX_SPEED)] = 1
    moves: Annotated[Route, Field(max_length=MAX_STEPS)] = ()
    """One attempted move a step: `moves[0]` is made in step t=1. All agents have as many."""


@dataclass(frozen=True, slots=True)
class Package:
    """Starts either with a `carrier` or on the ground `at` a cell.

    No two start on one cell and none is ever put down, so a pickup never involves a choice. One
    may lie under an agent at t=0; it is picked up only by an agent that ends a move there, and
    staying or being blocked counts as a move.
    """

    id: Id
    carrier: Id | None = None
    at: Cell | None = None


@dataclass(frozen=True, slots=True)
class Question:
    """Has exactly the fields that `QUESTION_FIELDS` gives for its kind."""

    kind: Kind
    agent: Id | None = None
    package: Id | None = None
    agents: tuple[Id, Id] | None = None
    t: int | None = None
    """The end of this step, after its handoffs; 0 is the start."""

    @property
    def subjects(self) -> tuple[str, ...]:
        """The agents or the package asked about."""
        return self.agents or (self.agent or self.package or "",)

    @property
    def lost_agent(self) -> str | None:
        """The agent whose moves the prompt hides, if any."""
        return self.agent if self.kind == "lost_moves" else None


class Ending(NamedTuple):
    """Where everything is after the last step."""

    agents: dict[str, Cell]
    packages: dict[str, str | Cell]
    """Each one's carrier, or its cell on the ground."""


class World(Instance):
    env: Literal["spatio-temporal"] = NAME
    size: int = Field(ge=1, le=MAX_SIZE)
    obstacles: tuple[Cell, ...] = Field(default=(), max_length=MAX_OBSTACLES)
    agents: tuple[Agent, ...] = Field(min_length=1, max_length=MAX_AGENTS)
    """In any order. Alphabetical order is that of `id.casefold()`, so A10 comes before A2."""
    packages: tuple[Package, ...] = Field(default=(), max_length=MAX_PACKAGES)
    question: Question
    answer: Answer | None = None
    """None until solved. Then, by kind:

    - `position`, `item_location`: the cell, `(x, y)`
    - `carrier`: the agent's id, or `NO_ONE`
    - `meeting`: `YES` or `NO`
    - `meeting_time`: the step as an int, or `NEVER`
    - `distance`: an int
    - `lost_moves`: always None; the agent's own moves are one right answer
    """

    @property
    def steps(self) -> int:
        return len(self.agents[0].moves)

    def __hash__(self) -> int:
        return hash((self.question.kind, *[agent.at for agent in self.agents]))

    def has_truth(self) -> bool:
        return self.answer is not None or self.question.kind == "lost_moves"

    def gradable(self) -> bool:
        return True

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        self._check_agents()
        self._check_packages()
        self._check_cells()
        self._check_question()
        return self

    def _check_agents(self) -> None:
        require_distinct([agent.id for agent in self.agents], "agents.id")
        steps = self.steps
        if steps * sum([agent.speed for agent in self.agents]) > MAX_TRAVEL:
            raise ValueError(f"agents: the sum of speeds times the steps is over {MAX_TRAVEL:,}")
        for agent in self.agents:
            if fold(agent.id) in NO_ONE_SPELLINGS:
                raise ValueError(f"agents.id: {agent.id!r} would read as no one")
            if len(agent.moves) != steps:
                raise ValueError(
                    f"agents.moves: {agent.id} has {len(agent.moves)} "
                    f"but {self.agents[0].id} has {steps}; pad with 'stay'"
                )

    def _check_packages(self) -> None:
        require_distinct([package.id for package in self.packages], "packages.id")
        for package in self.packages:
            if (package.carrier is None) == (package.at is None):
                raise ValueError(f"packages: {package.id} needs exactly one of carrier and at")
        carriers = [package.carrier for package in self.packages if package.carrier]
        self._require_agents(carriers, "packages.carrier")

    def _check_cells(self) -> None:
        size, obstacles = self.size, set(self.obstacles)
        for field, cells, taken in (
            ("obstacles", self.obstacles, set()),
            ("agents.at", [agent.at for agent in self.agents], obstacles.copy()),
            ("packages.at", [each.at for each in self.packages if each.at], obstacles.copy()),
        ):
            for cell in cells:
                if not (0 <= cell[0] < size and 0 <= cell[1] < size):
                    raise ValueError(f"{field}: {cell} is off the {size}x{size} grid")
                if cell in taken:
                    raise ValueError(f"{field}: {cell} is already taken")
                taken.add(cell)

    def _check_question(self) -> None:
        question = self.question
        for field in ("agent", "package", "agents", "t"):
            needed = field in QUESTION_FIELDS[question.kind]
            if needed == (getattr(question, field) is None):
                verb = "needs" if needed else "does not take"
                raise ValueError(f"question.{field}: a {question.kind} question {verb} it")
        if question.agent:
            self._require_agents([question.agent], "question.agent")
        if question.agents:
            self._require_agents(question.agents, "question.agents")
        if question.package and all(each.id != question.package for each in self.packages):
            raise ValueError(f"question.package: there is no package {question.package!r}")
        if question.t is not None and not 0 <= question.t <= self.steps:
            raise ValueError(f"question.t: {question.t} is not in 0 to {self.steps}")
        if question.lost_agent and not self.steps:
            raise ValueError("agents.moves: a lost_moves question needs at least one step")
        if question.lost_agent and self.answer is not None:
            raise ValueError("answer: a lost_moves question does not take it; the moves are kept")

    def _require_agents(self, ids: Sequence[str], field: str) -> None:
        """Each is an agent, and none is named twice."""
        require_distinct(ids, field)
        known = {agent.id for agent in self.agents}
        for name in ids:
            if name not in known:
                raise ValueError(f"{field}: there is no agent {name!r}")
