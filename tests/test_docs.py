"""The docs' code blocks run, and their links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from certigym.analysis.endpoint import serving
from tests.support import ROOT, code_blocks, player

PAGES = [
    *ROOT.glob("*.md"),
    *ROOT.glob("docs/*.md"),
    *ROOT.glob("packages/*/README.md"),
    ROOT / "calibration/README.md",
]
NEEDS_A_TRAINER = re.compile(r"^from (trl|skyrl_gym|inspect_ai)\b", re.MULTILINE)
EXAMPLE_URL = "http://127.0.0.1:8000/v1"


def test_links_lead_to_files_and_headings():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            path = page.parent / target if target else page
            assert path.exists(), f"{page}: {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
                assert anchor in [h.lower().replace(" ", "-") for h in headings], (
                    f"{page}: {anchor}"
                )


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if code_blocks(page, "sh") or code_blocks(page, "python")],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_code_blocks_run(page, tmp_path):
    # Examples for trainers have tests of their own, and the test command is what is running.
    python = [block for block in code_blocks(page, "python") if not NEEDS_A_TRAINER.search(block)]
    shell = "\n".join(code_blocks(page, "sh")).replace("uv run pytest", "true")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with serving(player(lambda _: "No idea.")) as url:
        script = shell.replace("uv run ", "").replace(EXAMPLE_URL, url)
        for command in (["bash", "-ec", script], [sys.executable, "-c", "\n".join(python)]):
            done = subprocess.run(
                command, cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True
            )
            assert done.returncode == 0, done.stderr.decode()
