"""What every kind of source is read into."""

from typing import NamedTuple


class Record(NamedTuple):
    """One puzzle as its file gives it, not yet checked."""

    file: str
    line: int
    question: str
    answer: str = ""
    rating: str = ""
