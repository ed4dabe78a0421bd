"""Times every feature through every interface, beside whichever peers are installed."""

import os
import sys
from typing import Annotated

import typer

from calibration.markdown import publish
from calibration.speed import commands, features, generation, grading, peers, resuming, rollouts

SECTIONS = {
    "peers": peers.tables,
    "generation": generation.tables,
    "grading": grading.tables,
    "features": features.tables,
    "rollouts": rollouts.tables,
    "resuming": resuming.tables,
    "commands": commands.tables,
}


def main(
    sections: Annotated[list[str] | None, typer.Argument(help=", ".join(SECTIONS))] = None,
) -> None:
    """Rewrite calibration/results/speed-SECTION.md for each section (default: all)."""
    if unknown := set(sections or ()) - SECTIONS.keys():
        raise typer.BadParameter(f"no section {min(unknown)}")
    sys.dont_write_bytecode = False
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for name in sections or SECTIONS:
        publish(f"speed-{name}", f"uv run python -m calibration.benchmark {name}", SECTIONS[name]())


if __name__ == "__main__":
    typer.run(main)
