"""The README's picture: one task of each puzzle."""

import io
from pathlib import Path

from matplotlib.image import imread

from certigym.analysis.pictures import draw_task, encode, new_figure
from certigym.puzzle.seeding import Rng
from certigym.tasks import registry
from certigym.testing.samples import make_tasks

GALLERY = Path(__file__).parent.parent / "docs" / "gallery.png"
# The difficulty of each task, and the policy that answers it in place of the solver.
PANELS = {
    "shoot-scheduling": (0.8, "first_fit"),
    "sudoku": (2.3, None),
    "bimanual-chore-scheduling": (0.1, None),
    "spatio-temporal": (0.3, None),
}


def panel(env: str, difficulty: float, policy: str | None) -> bytes:
    puzzle = registry.puzzle(env)
    [task] = make_tasks(env, 1, min_difficulty=difficulty, max_difficulty=difficulty)
    lazy = policy and puzzle.policies[policy](puzzle.parse(task.instance), Rng(task.id))
    return draw_task(task.instance, lazy or puzzle.solve(task.instance).reply, "png")


if __name__ == "__main__":
    with new_figure() as figure:
        figure.set_size_inches(10, 6)
        places = figure.subplots(2, 2, width_ratios=(3, 2)).flat
        for axes, (env, choice) in zip(places, PANELS.items(), strict=True):
            axes.imshow(imread(io.BytesIO(panel(env, *choice))))
            axes.set_axis_off()
        GALLERY.write_bytes(encode(figure, "png"))
