"""Scores against difficulty, one panel for each environment."""

from certigym.analysis.pictures import encode, new_figure
from certigym.analysis.reports.report import BLIND_FLOOR, Curves
from certigym.puzzle import palette

PANELS_PER_ROW = 2


def draw_curves(curves: Curves, measure: str, kind: str) -> bytes:
    columns = min(len(curves), PANELS_PER_ROW)
    rows = -(-len(curves) // columns)
    with new_figure() as figure:
        figure.set_size_inches(5 * columns, 3.3 * rows)
        for number, (env, players) in enumerate(curves.items(), 1):
            axes = figure.add_subplot(rows, columns, number)
            for index, (player, points) in enumerate(players.items()):
                colour = palette.line_colour(index)
                xs, values, _ = zip(*points, strict=True)
                if player == BLIND_FLOOR:
                    axes.plot(xs, values, "_--", color=palette.INK, linewidth=1, label=player)
                    continue
                axes.plot(xs, values, "o-", color=colour, markersize=3.5, label=player)
                for point in points:
                    if point.interval:
                        axes.vlines(point.difficulty, *point.interval, color=colour, alpha=0.35)
            axes.set(title=env, xlabel="difficulty", ylabel=measure, ylim=(-0.03, 1.03))
            axes.grid(color=palette.SHADE)
            axes.spines[["top", "right"]].set_visible(False)
            axes.legend(fontsize=7, framealpha=0.7)
        return encode(figure, kind)
