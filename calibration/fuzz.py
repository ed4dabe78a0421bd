"""Coverage-guided fuzzing of the answer extractors and every checker."""

import sys

import atheris

with atheris.instrument_imports(include=["certigym"]):
    from certigym.environment import installed
    from certigym.tasks import registry

    NAMES = [name.replace("-", "_") for name in registry.names()]

with atheris.instrument_imports(include=["certigym", *NAMES]):
    PUZZLES = registry.puzzles()

ROWS = [
    (puzzle, task.instance, puzzle.solve(task.instance).reply)
    for puzzle in PUZZLES
    for task in installed(puzzle.name).tasks(installed(puzzle.name).configure({"num_examples": 8}))
]
# The regular expressions run in C, where coverage cannot guide the fuzzer to these.
TOKENS = [
    *("<think>", "</think>", "<answer>", "</answer>", "\\boxed{", "\\text{", "\\begin{array}{c}"),
    *('{"S1":', '{"schedule":', '"left"', '"D1"', "NaN", "true", "1e", "\\u", "\\\\", "\ud800"),
    *("\u00b2", "\u0663", "\u0130", "9" * 4400, "Agent ", "No one", "t=", "never", "x=", "\u201c"),
]


def grade_one(data: bytes) -> None:
    """The first bytes pick a task and a place in its right reply; the rest is put in there."""
    pick, place, removed = data[:3].ljust(3, b"\0")
    puzzle, instance, right = ROWS[pick % len(ROWS)]
    text = "".join(chr(b) if b < 128 else TOKENS[b % len(TOKENS)] for b in data[3:])
    start = len(right) * place // 255
    grade = puzzle.grade(instance, right[:start] + text + right[start + removed :])
    if not 0 <= grade.reward <= 1:
        raise RuntimeError(f"a reward of {grade.reward}")
    for violation in grade.violations:
        violation.message.encode()  # repair turns send these on


if __name__ == "__main__":
    atheris.Setup(sys.argv, grade_one)
    atheris.Fuzz()
