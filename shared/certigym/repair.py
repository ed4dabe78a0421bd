"""Repair turns: what a model is told about a wrong answer, and what another try costs."""

from certigym.verdict import Grade

RETRY_FACTOR = 0.9
MAX_LISTED = 20


def feedback(grade: Grade) -> str | None:
    """The next user turn, or None when there is nothing to repair."""
    if grade.status not in ("wrong", "unreadable"):
        return None
    lines = [f"- {violation.message}" for violation in grade.violations[:MAX_LISTED]]
    if (more := len(grade.violations) - MAX_LISTED) > 0:
        lines.append(f"- ... and {more} more.")
    problem = "is not valid" if grade.status == "wrong" else "could not be read"
    closing = "Give your whole answer again, in the format asked for."
    return "\n".join([f"That answer {problem}:", *lines, closing])
