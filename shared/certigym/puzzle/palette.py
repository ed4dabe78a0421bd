"""The colours that every picture shares. Red means a violation and nothing else."""

INK = "#22272e"
MUTED = "#6e7781"
RULE = "#d0d7de"
SHADE = "#f3f5f7"
VIOLATION = "#d1242f"
VIOLATION_FILL = "#ffd8d6"

_STRONG = ("#0969da", "#1a7f37", "#bf8700", "#8250df", "#0a8a94", "#bc4c00", "#57606a", "#bf3989")
_LIGHT = (
    *("#c6e0ff", "#c4ebc9", "#fae8a4", "#e2d3fb", "#bdeaec"),
    *("#fbd9b5", "#dde2e7", "#e4efb4", "#f3cdee", "#d9cbb5"),
)


def line_colour(index: int) -> str:
    return _STRONG[index % len(_STRONG)]


def fill_colour(index: int) -> str:
    """Light enough to write on."""
    return _LIGHT[index % len(_LIGHT)]
