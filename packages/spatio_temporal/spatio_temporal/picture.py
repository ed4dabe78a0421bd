"""A map of the paths, beside a timeline of blocks, pickups and handoffs."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, Any

from certigym.puzzle import palette
from certigym.puzzle.verdict import Violation
from certigym.text import brief
from spatio_temporal.events import Replay, replay
from spatio_temporal.model import Answer, Route, World
from spatio_temporal.prompt import question_text, spell
from spatio_temporal.reading import Claims
from spatio_temporal.simulator import ending

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_TICKS = 25
FADED = 0.18
BLOCK: dict[str, Any] = {"marker": "x", "linestyle": "", "markeredgewidth": 1.5, "markersize": 5}
RING: dict[str, Any] = {"marker": "o", "markersize": 20, "fillstyle": "none", "markeredgewidth": 2}


@dataclass(frozen=True)
class View:
    world: World
    played: Replay
    end: int
    """The last step that bears on the question."""

    def alpha(self, agent: str, t: int) -> float:
        """A move is drawn in full if the question names its agent or the package it carries."""
        question = self.world.question
        named = self.played.held[agent][t - 1] if question.package else agent
        return 1 if named in question.subjects else FADED

    def row(self, agent: str) -> int:
        return list(self.played.paths).index(agent)

    def colour(self, agent: str) -> str:
        return palette.line_colour(self.row(agent))

    def point(self, agent: str, t: int) -> tuple[float, float]:
        """Off the cell's centre, so that paths through one cell stay apart."""
        x, y = self.played.paths[agent][t]
        shift = 0.4 * ((self.row(agent) + 0.5) / len(self.played.paths) - 0.5)
        return x + shift, y + shift / 2


def draw(
    figure: Figure, world: World, said: Claims | Route | None, violations: Sequence[Violation]
) -> None:
    question = world.question
    route = said if isinstance(said, tuple) and len(said) == world.steps else None
    played = replay(_with_route(world, route) if question.lost_agent else world)
    end = world.steps if question.t is None else question.t
    view = View(world, played, end)

    timeline_inches = min(max(0.2 * world.steps, 3), 12)
    figure.set_size_inches(6 + timeline_inches, 6.4)
    ground, timeline = figure.subplots(1, 2, width_ratios=(6, timeline_inches))
    _draw_paths(ground, view)
    _draw_timeline(timeline, view)
    colour = palette.VIOLATION if violations else palette.INK
    if question.lost_agent:
        _mark_ending(ground, view)
        given = f"Moves given: {brief(spell(route), 20)}" if route else "Drawn with no moves"
        timeline.set_title(given, color=colour, fontweight="bold", fontsize=9)
    elif isinstance(said, dict):
        _mark(ground, timeline, view, said[question.kind], colour)
    _draw_grid(ground, world)
    ground.set_title(textwrap.fill(question_text(world), 70), loc="left", fontsize=9)


def _with_route(world: World, route: Route | None) -> World:
    """Without a route the agent stands still, so that a picture does not give its moves away."""
    stay: Route = ("stay",)
    agents = tuple(
        replace(agent, moves=route or stay * world.steps)
        if agent.id == world.question.lost_agent
        else agent
        for agent in world.agents
    )
    return world.model_copy(update={"agents": agents})


def _mark_ending(axes: Axes, view: View) -> None:
    """A square, with a name in its corner, where each agent must end; red if it does not."""
    for agent, (x, y) in ending(view.world).agents.items():
        missed = view.played.paths[agent][-1] != (x, y)
        colour = palette.VIOLATION if missed else view.colour(agent)
        axes.bar(x, 0.88, 0.88, y - 0.44, fill=False, edgecolor=colour, linewidth=1.2)
        axes.text(x - 0.4, y + 0.4, brief(agent, 8), va="top", color=colour, size=7)


def _draw_paths(axes: Axes, view: View) -> None:
    for agent in view.played.paths:
        colour = view.colour(agent)
        points = [view.point(agent, t) for t in range(view.end + 1)]
        for alpha, moves in groupby(range(1, view.end + 1), partial(view.alpha, agent)):
            steps = list(moves)
            stretch = points[steps[0] - 1 : steps[-1] + 1]
            axes.plot(*zip(*stretch, strict=True), ".-", color=colour, alpha=alpha, linewidth=1.4)
        axes.plot(*points[0], "o", color=colour, markerfacecolor="white", markersize=7)
        badge = {"boxstyle": "circle,pad=0.2", "facecolor": colour, "edgecolor": "white"}
        label = brief(agent, 8)
        axes.text(*points[-1], label, ha="center", va="center", color="white", bbox=badge, size=8)
    for t, agent, (x, y) in view.played.blocks:
        if t <= view.end:
            stop, alpha = view.point(agent, t), view.alpha(agent, t)
            border = (x + stop[0]) / 2, (y + stop[1]) / 2
            axes.plot(*border, color=view.colour(agent), alpha=alpha, **BLOCK)
    for package in view.world.packages:
        if package.at:
            axes.plot(*package.at, "D", color=palette.fill_colour(2), mec=palette.MUTED, ms=11)
            name = brief(package.id, 12)
            axes.annotate(name, package.at, (0, 9), textcoords="offset points", ha="center", size=7)
    for t, name, giver, taker in view.played.transfers:
        if giver and t <= view.end and view.world.question.package in (name, None):
            alpha = 1 if view.world.question.package else FADED
            _arrow(axes, view.point(giver, t), view.point(taker, t), alpha)


def _draw_grid(axes: Axes, world: World) -> None:
    """Only the part of the grid on which something is drawn."""
    ranges = []
    for low, high in axes.dataLim.intervalx, axes.dataLim.intervaly:
        ranges.append(range(max(round(low) - 1, 0), min(round(high) + 2, world.size)))
    xs, ys = ranges
    if shown := [(x, y) for x, y in world.obstacles if x in xs and y in ys]:
        left, bottom = [x for x, _ in shown], [y - 0.5 for _, y in shown]
        axes.bar(left, 1, 1, bottom, color=palette.MUTED, alpha=0.45)
    for axis, cells in (axes.xaxis, xs), (axes.yaxis, ys):
        axis.set_ticks(cells[:: 1 + len(cells) // MAX_TICKS])
        if len(cells) <= 4 * MAX_TICKS:
            axis.set_ticks([cell - 0.5 for cell in cells], minor=True)
    axes.set(xlim=(xs[0] - 0.6, xs[-1] + 0.6), ylim=(ys[0] - 0.6, ys[-1] + 0.6), aspect="equal")
    axes.grid(which="minor", color=palette.RULE, linewidth=0.5)
    axes.set_axisbelow(True)
    axes.tick_params(which="both", length=0, labelsize=7)
    legend = "a path starts at its ring"
    if world.question.lost_agent:
        legend += ", and must end in its square"
    axes.set_xlabel(f"on the {world.size} by {world.size} grid; {legend}")


def _draw_timeline(axes: Axes, view: View) -> None:
    world, played = view.world, view.played
    asked = world.question.package
    for agent, held in played.held.items():
        row = view.row(agent)
        axes.axhline(row, color=view.colour(agent), alpha=0.5, linewidth=0.7)
        blocked = [block.t for block in played.blocks if block.agent == agent]
        axes.plot(blocked, [row] * len(blocked), color=view.colour(agent), **BLOCK)
        for wanted, colour in (False, palette.fill_colour(6)), (True, palette.fill_colour(2)):
            spans = [(t, 1) for t, name in enumerate(held) if name and (name == asked) == wanted]
            axes.broken_barh(spans, (row - 0.15, 0.3), color=colour)
    for t, name, giver, taker in played.transfers:
        if giver:
            alpha = 1 if asked in (name, None) else FADED
            _arrow(axes, (t, view.row(giver)), (t, view.row(taker)), alpha)
    axes.axvspan(view.end + 0.5, world.steps + 1, color="white", alpha=0.7, zorder=4)
    axes.set_yticks(range(len(played.paths)), [brief(agent, 12) for agent in played.paths])
    axes.set_xticks(range(0, world.steps + 1, 1 + world.steps // MAX_TICKS))
    axes.set(xlim=(-0.5, world.steps + 0.5), ylim=(len(played.paths) - 0.5, -0.5))
    axes.set_xlabel("step; cross: blocked, bar: holding, arrow: handoff")
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.tick_params(length=0, labelsize=8)


def _mark(ground: Axes, timeline: Axes, view: View, answer: Answer, colour: str) -> None:
    """Ring what the reply names: a cell, an agent, or the pair at a step."""
    world = view.world
    timeline.set_title(f"Answer given: {brief(spell(answer))}", color=colour, fontweight="bold")
    if isinstance(answer, tuple):
        if all(0 <= coordinate < world.size for coordinate in answer):
            ground.plot(*answer, color=colour, **RING)
        return
    t = answer if world.question.kind == "meeting_time" else view.end
    if isinstance(t, int) and 0 <= t <= world.steps:
        for agent in view.played.paths:
            if agent in (world.question.agents or [answer]):
                ground.plot(*view.point(agent, t), color=colour, **RING)
                timeline.plot(t, view.row(agent), color=colour, zorder=5, **RING)


def _arrow(axes: Axes, start: tuple[float, float], end: tuple[float, float], alpha: float) -> None:
    style = {"arrowstyle": "-|>", "color": palette.INK, "alpha": alpha, "linewidth": 1.2}
    axes.annotate("", end, start, arrowprops=style)
