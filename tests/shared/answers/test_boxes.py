import pytest

from certigym.answers.boxes import last_box
from certigym.errors import Unreadable


@pytest.mark.parametrize(
    ("text", "content", "boxed"),
    [
        (r"\boxed{1} no, $\boxed{2}$.", "2", True),
        (r"\boxed {\text{Agent }\mathbf{B}}", "Agent B", True),
        (r"\boxed{\left(3,\,0\right)}", "(3, 0)", True),
        (r"\boxed{\begin{array}{|c|c|}\hline 1&2\\[2pt]3&4\end{array}}", "1 2\n3 4", True),
        (r"\boxed{\textcolor{red}{package\_1}}", "package_1", True),
        (r"\boxed{A \lor B}", r"A \lor B", True),
        (r"\boxed{\rightarrow}", r"\rightarrow", True),
        (r"\boxed{1}. Correction: \fbox{2}", "2", True),
        (r"\fbox{1} \boxed{2}", "2", True),
        (r"\boxed{1}. No, that is wrong, and I have nothing for the `\boxed{}`.", "", True),
        (r"\boxed{1} \framebox[2cm][c]{$2$}", "2", True),
        (r"\boxed{1 \fbox{2} 3}", "1 2 3", True),
        ("\\boxed{(3\u30010)\u3002}", "(3,0).", True),
        (r"<answer>\boxed{2}</answer>", "2", True),
        (r"\boxed{1} <answer> 2 </answer>", "2", False),
        (r"<answer>1</answer> then \boxed{2}, in \boxed form", "2", True),
    ],
)
def test_the_box_or_tag_that_starts_last_is_read(text, content, boxed):
    assert last_box(text) == (content, boxed)


@pytest.mark.parametrize(
    "ending",
    [
        r"\boxed{2",
        r"\boxed{\text{2}",
        r"\boxed{2\}",
        r"\fbox{2",
        "<answer>2",
        r"\boxed 2",
        r"\boxed(2)",
        "<answer",
    ],
)
def test_an_unfinished_last_box_never_falls_back(ending):
    with pytest.raises(Unreadable):
        last_box(r"\boxed{1} " + ending)


def test_a_reply_may_have_no_box():
    assert last_box("the answer is 2") is None
