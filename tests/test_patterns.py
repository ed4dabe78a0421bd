"""Before Python 3.11.5, as in Debian 12, `(?:ab)*+` keeps the text of a half-matched last round.

`(?>ab)*+` means the same, and is right in every version.
"""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
TOKEN = re.compile(r"\\.|\[(?:\\.|[^\]\\\n])+\]|\(\?>|\(|\)(?:[*+?]\+)?")


def repeats_a_plain_group_possessively(line):
    opened = []
    for token in TOKEN.findall(line):
        if token.startswith("("):
            opened.append(token)
        elif token.startswith(")"):
            opening = opened.pop() if opened else ""
            if token != ")" and opening != "(?>":
                return True
    return False


@pytest.mark.parametrize(
    ("pattern", "faulty"),
    [("(?:ab)*+", True), ("(?>a(b)++)", True), (r"(?>a[(]\(b)*+", False), ("(?:ab)*", False)],
)
def test_the_faulty_form_is_recognised(pattern, faulty):
    assert repeats_a_plain_group_possessively(pattern) is faulty


def test_no_source_has_the_faulty_form():
    files = [*ROOT.glob("shared/certigym/**/*.py"), *ROOT.glob("packages/*/*/**/*.py")]
    lines = [line for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    assert lines
    assert not list(filter(repeats_a_plain_group_possessively, lines))
